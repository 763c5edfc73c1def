#include "report/report.h"
#include "report/sentence.h"
#include "report/text.h"

static void append_cell(GString *row, const char *text)
{
    fs_text_append_cell(g_string_append_c(row, ','), text);
}

static void append_metrics(GString *row, const FsIncident *incident)
{
    if (incident->pattern == FS_SILENT) {
        g_string_append(row, ",,,,");
        return;
    }
    const FsSeriesRecord *series = incident->node->series;
    const FsFinding *lead = fs_incident_lead(incident);
    char value[FS_NUMBER_TEXT_SIZE + 1], expected[FS_NUMBER_TEXT_SIZE + 1];
    append_cell(row, series[lead->series].metric);
    g_string_append_printf(row, ",%s,%s", fs_finding_number(lead, lead->value, value),
                           fs_finding_number(lead, lead->expected, expected));
    g_autoptr(GString) others = g_string_new(NULL);
    for (size_t i = 1; i < incident->findings->len; i++)
        g_string_append_printf(
            others, "%s%s", i > 1 ? " | " : "",
            series[((const FsFinding *)incident->findings->pdata[i])->series].metric);
    append_cell(row, others->str);
}

void fs_report_csv(const FsReport *report, FILE *out)
{
    fputs("rank,node,datacenter,cluster,start,end,pattern,severity,score,event,"
          "metric,value,expected,other_metrics,summary\n",
          out);
    g_autoptr(GString) row = g_string_new(NULL);
    for (size_t i = 0; i < MIN(report->ranking->incidents->len, report->top); i++) {
        const FsIncident *incident = fs_report_incident(report, i);
        g_autofree char *sentence = fs_incident_sentence(incident);
        char start[FS_TIME_TEXT_SIZE], end[FS_TIME_TEXT_SIZE];
        g_string_printf(row, "%zu", i + 1);
        append_cell(row, incident->node->name);
        append_cell(row, incident->node->datacenter);
        append_cell(row, incident->node->cluster);
        g_string_append_printf(row, ",%s,%s,%s,%s,%.4f,", fs_time_format(incident->start, start),
                               fs_time_format(incident->end, end),
                               fs_pattern_name(incident->pattern), fs_severity_name(incident),
                               incident->score);
        if (incident->event)
            g_string_append_printf(row, "%u", incident->event);
        append_metrics(row, incident);
        append_cell(row, sentence);
        fprintf(out, "%s\n", row->str);
    }
}
