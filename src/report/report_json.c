#include "report/json_writer.h"
#include "report/report.h"
#include "report/sentence.h"

static void write_summary(yajl_gen json, const FsReport *report)
{
    fs_json_open_object(json, "summary");
    fs_json_integer(json, "nodes", report->ranking->nodes->len);
    fs_json_integer(json, "series", (int64_t)report->series);
    fs_json_integer(json, "samples", (int64_t)report->totals.samples);
    fs_json_integer(json, "repeats", (int64_t)report->totals.repeats);
    fs_json_integer(json, "step_seconds", report->step);
    if (report->from <= report->to) {
        fs_json_time(json, "from", report->from);
        fs_json_time(json, "to", report->to);
    } else {
        fs_json_null(json, "from");
        fs_json_null(json, "to");
    }
    fs_json_integer(json, "history_seconds", report->history);
    fs_json_text(json, "detector", report->detector);
    fs_json_score(json, "threshold", report->threshold);
    fs_json_integer(json, "incidents", report->ranking->incidents->len);
    fs_json_integer(json, "critical", (int64_t)report->critical);
    fs_json_integer(json, "events", report->ranking->events);
    fs_json_open_array(json, "skipped");
    for (size_t i = 0; i < report->skipped->len; i++) {
        const FsSkipped *skipped = &g_array_index(report->skipped, FsSkipped, i);
        fs_json_open_object(json, NULL);
        fs_json_text(json, "what", skipped->what);
        fs_json_integer(json, "count", (int64_t)skipped->count);
        fs_json_text(json, "first", skipped->first);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

static void write_place(yajl_gen json, const FsNodeRecord *node)
{
    fs_json_text(json, "node", node->name);
    if (*node->datacenter)
        fs_json_text(json, "datacenter", node->datacenter);
    if (*node->cluster)
        fs_json_text(json, "cluster", node->cluster);
}

static void write_metric(yajl_gen json, const FsSeriesRecord *series, const FsFinding *finding)
{
    char number[FS_NUMBER_TEXT_SIZE + 1];
    fs_json_open_object(json, NULL);
    fs_json_text(json, "metric", series->metric);
    fs_json_digits(json, "value", fs_finding_number(finding, finding->value, number));
    fs_json_digits(json, "expected", fs_finding_number(finding, finding->expected, number));
    if (*series->unit)
        fs_json_text(json, "unit", series->unit);
    if (series->is_counter)
        fs_json_boolean(json, "rate", true);
    yajl_gen_map_close(json);
}

static void write_metrics(yajl_gen json, const FsIncident *incident)
{
    const FsSeriesRecord *series = incident->node->series;
    fs_json_open_array(json, "metrics");
    for (size_t i = 0; i < incident->findings->len && incident->pattern != FS_SILENT; i++) {
        const FsFinding *finding = incident->findings->pdata[i];
        write_metric(json, &series[finding->series], finding);
    }
    yajl_gen_array_close(json);
}

void fs_json_verdict(yajl_gen json, const FsIncident *incident)
{
    const FsFinding *lead = fs_incident_lead(incident);
    fs_json_boolean(json, "recovered", !lead->unfinished);
    fs_json_score(json, "score", incident->score);
    fs_json_text(json, "pattern", fs_pattern_name(incident->pattern));
    fs_json_text(json, "severity", fs_severity_name(incident));
    fs_json_integer(json, "peers", lead->peers);
    fs_json_integer(json, "peers_alike", lead->peers_alike);
}

static void write_incident(yajl_gen json, const FsIncident *incident)
{
    g_autofree char *sentence = fs_incident_sentence(incident);
    fs_json_open_object(json, NULL);
    write_place(json, incident->node);
    fs_json_time(json, "start", incident->start);
    fs_json_time(json, "end", incident->end);
    fs_json_verdict(json, incident);
    if (incident->event)
        fs_json_integer(json, "event", incident->event);
    write_metrics(json, incident);
    fs_json_text(json, "summary", sentence);
    yajl_gen_map_close(json);
}

void fs_report_json(const FsReport *report, FILE *out)
{
    yajl_gen json = fs_json_begin(out);
    write_summary(json, report);
    fs_json_open_array(json, "nodes");
    for (size_t i = 0; i < MIN(report->ranking->nodes->len, report->top); i++) {
        const FsNodeRecord *node = report->ranking->nodes->pdata[i];
        fs_json_open_object(json, NULL);
        write_place(json, node);
        fs_json_integer(json, "rank", (int64_t)i + 1);
        fs_json_score(json, "score", node->score);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    fs_json_open_array(json, "incidents");
    for (size_t i = 0; i < MIN(report->ranking->incidents->len, report->top); i++)
        write_incident(json, fs_report_incident(report, i));
    yajl_gen_array_close(json);
    fs_json_end(json);
}
