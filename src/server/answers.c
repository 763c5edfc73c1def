#include "server/answers.h"

#include <math.h>

#include "report/report.h"
#include "report/sentence.h"
#include "report/units.h"

void fs_answer_axis(yajl_gen json, FsBuckets axis)
{
    fs_json_integer(json, "start", fs_bucket_start(axis, 0));
    fs_json_integer(json, "width", axis.width);
    fs_json_integer(json, "count", (int64_t)axis.count);
}

static void write_ladder(yajl_gen json, const FsLadder *ladder)
{
    fs_json_open_array(json, "ladder");
    for (const FsUnit *rung = ladder->rungs; rung < ladder->rungs + ladder->count; rung++) {
        g_autofree char *label = g_strconcat(rung->label, ladder->suffix, NULL);
        char factor[G_ASCII_DTOSTR_BUF_SIZE];
        fs_json_open_object(json, NULL);
        fs_json_text(json, "label", label);
        fs_json_digits(json, "factor",
                       g_ascii_formatd(factor, sizeof factor, "%.16g", rung->factor));
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

void fs_answer_metric(yajl_gen json, const char *name, const char *unit, bool is_counter)
{
    fs_json_exact_text(json, "metric", name);
    fs_json_text(json, "unit", unit);
    fs_json_boolean(json, "rate", is_counter);
    g_auto(FsLadder) ladder = fs_ladder_of(name, unit, is_counter);
    write_ladder(json, &ladder);
}

void fs_answer_values(yajl_gen json, const char *name, const double *values, size_t count)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        low = values[i] < low ? values[i] : low;
        high = values[i] > high ? values[i] : high;
    }
    double resolution = (high > low ? high / 2 - low / 2 : fabs(low)) * 2e-5;
    fs_json_open_array(json, name);
    for (size_t i = 0; i < count; i++) {
        char text[FS_NUMBER_TEXT_SIZE + 1] = "";
        /* A small value beside a spike keeps its own digits, down to the noise of a float. */
        if (isfinite(values[i]))
            *fs_number_write_within(
                text, values[i], CLAMP(fabs(values[i]) / 1000, resolution / 20, resolution)) = '\0';
        fs_json_digits(json, NULL, text);
    }
    yajl_gen_array_close(json);
}

double *fs_trace_means(const FsNodeRecord *trace, size_t series)
{
    double *means = g_new(double, trace->buckets.count);
    for (size_t i = 0; i < trace->buckets.count; i++)
        means[i] = trace->series[series].origin + trace->series[series].means[i];
    return means;
}

void fs_answer_trace(yajl_gen json, const FsNodeRecord *trace, size_t index)
{
    const FsSeriesRecord *series = &trace->series[index];
    size_t count = trace->buckets.count;
    g_autofree double *means = fs_trace_means(trace, index), *lows = g_new(double, count);
    g_autofree double *highs = g_new(double, count), *scores = g_new(double, count);
    g_autofree char *patterns = g_new0(char, count + 1);
    for (size_t i = 0; i < count; i++) {
        FsDetail detail = series->detail[i];
        lows[i] = detail.cells ? series->origin + detail.trough : NAN;
        highs[i] = detail.cells ? series->origin + detail.peak : NAN;
        means[i] = detail.cells ? CLAMP(means[i], lows[i], highs[i]) : NAN;
        scores[i] = detail.cells ? round(detail.score / 2.55) / 100 : NAN;
        patterns[i] = detail.cells ? "stp"[MIN(detail.pattern, FS_CELL_PERIODIC)] : '-';
    }
    fs_answer_metric(json, fs_shown_metric(series->metric), series->unit, series->is_counter);
    fs_answer_values(json, "min", lows, count);
    fs_answer_values(json, "mean", means, count);
    fs_answer_values(json, "max", highs, count);
    fs_answer_values(json, "scores", scores, count);
    fs_json_text(json, "patterns", patterns);
}

void fs_answer_count(yajl_gen json, const char *name, int64_t count)
{
    if (count)
        fs_json_integer(json, name, count);
    else
        fs_json_null(json, name);
}

static void write_sketch(yajl_gen json, const FsSketch *sketch)
{
    fs_json_open_object(json, "sketch");
    fs_json_open_array(json, "levels");
    for (size_t i = 0; i < FS_SKETCH_POINTS; i++)
        fs_json_integer(json, NULL, sketch->levels[i]);
    yajl_gen_array_close(json);
    fs_json_integer(json, "first", sketch->first);
    fs_json_integer(json, "last", sketch->last);
    yajl_gen_map_close(json);
}

static void write_findings(yajl_gen json, const FsIncident *incident)
{
    fs_json_open_array(json, "metrics");
    for (size_t i = 0; i < incident->findings->len && incident->pattern != FS_SILENT; i++) {
        const FsFinding *finding = incident->findings->pdata[i];
        const FsSeriesRecord *series = &incident->node->series[finding->series];
        char number[FS_NUMBER_TEXT_SIZE + 1];
        fs_json_open_object(json, NULL);
        fs_answer_metric(json, fs_shown_metric(series->metric), series->unit, series->is_counter);
        fs_json_digits(json, "value", fs_finding_number(finding, finding->value, number));
        fs_json_digits(json, "expected", fs_finding_number(finding, finding->expected, number));
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

void fs_answer_incident(yajl_gen json, const char *name, const FsSnapshot *snapshot,
                        const FsIncidentEntry *entry)
{
    const FsIncident *incident = &entry->stored->incident;
    FsMarking marking = snapshot->markings[entry->index];
    g_autofree char *summary = fs_incident_sentence(incident);
    fs_json_open_object(json, name);
    fs_json_integer(json, "id", entry->stored->id);
    fs_json_exact_text(json, "node", incident->node->name);
    fs_json_exact_text(json, "datacenter", incident->node->datacenter);
    fs_json_exact_text(json, "cluster", incident->node->cluster);
    fs_json_integer(json, "start", entry->start);
    fs_json_integer(json, "end", entry->end);
    fs_json_verdict(json, incident);
    fs_json_text(json, "summary", summary);
    fs_answer_count(json, "event", incident->event);
    fs_json_integer(json, "event_nodes", incident->event_nodes);
    if (marking.mark == FS_UNMARKED)
        fs_json_null(json, "mark");
    else
        fs_json_text(json, "mark", marking.mark == FS_MARKED_REAL ? "real" : "expected");
    fs_answer_count(json, "muted_by", marking.muted_by);
    write_sketch(json, &fs_incident_lead(incident)->sketch);
    write_findings(json, incident);
    yajl_gen_map_close(json);
}
