/* An incident's metrics against what was expected, their peers, and their own parts. */
#include <math.h>

#include "project/project.h"
#include "server/answers.h"
#include "server/api.h"
#include "server/selection.h"
#include "store/rollups.h"

enum { MOST_METRICS = 8, CELLS_BEFORE = 144, CELLS_AFTER = 96, RETURN_CELLS = 24 };

/* The mean miss is 0.8 sigma for Gaussian noise, so this is about 3 sigma. */
#define BAND_SPREADS 4

static void write_expected(yajl_gen json, const FsNodeRecord *trace, size_t index)
{
    const FsSeriesRecord *series = &trace->series[index];
    size_t count = trace->buckets.count;
    g_autofree double *expected = fs_trace_means(trace, index), *low = g_new(double, count),
                      *high = g_new(double, count);
    /* A metric that is never negative gets no band below 0. */
    double floor = 0;
    for (size_t i = 0; i < count; i++)
        floor = series->detail[i].cells &&
                        series->origin + series->detail[i].trough < -1e-6 * fabs(series->origin)
                    ? -INFINITY
                    : floor;
    for (size_t i = 0; i < count; i++) {
        FsDetail detail = series->detail[i];
        expected[i] -= detail.miss / fmax(detail.cells, 1);
        expected[i] = MAX(floor, expected[i]);
        low[i] = MAX(floor, expected[i] - BAND_SPREADS * fs_detail_spread(detail));
        high[i] = expected[i] + BAND_SPREADS * fs_detail_spread(detail);
    }
    fs_answer_values(json, "expected", expected, count);
    fs_answer_values(json, "expected_low", low, count);
    fs_answer_values(json, "expected_high", high, count);
}

static void write_peers(yajl_gen json, const FsBands *bands, const char *metric, FsBuckets axis)
{
    const FsBand *band = fs_bands_find(bands, metric);
    g_autofree double *low = g_new0(double, axis.count), *median = g_new0(double, axis.count),
                      *high = g_new0(double, axis.count);
    int64_t first = fs_bucket_start(bands->buckets, 0),
            end = fs_bucket_start(bands->buckets, bands->buckets.count);
    bool any = false;
    for (size_t i = 0; i < axis.count && band; i++) {
        int64_t from = MAX(fs_bucket_start(axis, i), first),
                to = MIN(fs_bucket_start(axis, i + 1), end);
        double known = 0;
        for (size_t at = fs_bucket_at(bands->buckets, from);
             from < to && at <= fs_bucket_at(bands->buckets, to - 1); at++) {
            FsBandPoint point = band->points[at];
            if (!isnan(point.median))
                low[i] += point.low, median[i] += point.median, high[i] += point.high, known++;
        }
        low[i] = band->origin + low[i] / known;
        median[i] = band->origin + median[i] / known;
        high[i] = band->origin + high[i] / known;
        any |= known > 0;
    }
    if (!any) {
        fs_json_null(json, "peers");
        return;
    }
    fs_json_open_object(json, "peers");
    fs_answer_values(json, "low", low, axis.count);
    fs_answer_values(json, "median", median, axis.count);
    fs_answer_values(json, "high", high, axis.count);
    yajl_gen_map_close(json);
}

static void write_split(yajl_gen json, const FsNodeRecord *trace, size_t index, int64_t start)
{
    size_t count = trace->buckets.count;
    g_autofree double *means = fs_trace_means(trace, index), *parts = g_new(double, 3 * count);
    double day = FS_DAY / (double)trace->buckets.width;
    /* The incident itself can hide the period. */
    size_t period = fs_series_period(means, fs_bucket_at(trace->buckets, start), day);
    period = period ? period : fs_series_period(means, count, day);
    fs_series_split(means, count, period, parts, parts + count, parts + 2 * count);
    fs_json_open_object(json, "split");
    fs_answer_count(json, "period", (int64_t)period);
    fs_answer_values(json, "trend", parts, count);
    fs_answer_values(json, "season", parts + count, count);
    fs_answer_values(json, "residual", parts + 2 * count, count);
    yajl_gen_map_close(json);
}

/* Enough before it to show what is usual: for a routine or a slow change, some days. */
static bool read_range(FsSelection *selection, const FsCall *call, const FsIncidentEntry *entry,
                       GError **error)
{
    const FsIncident *incident = &entry->stored->incident;
    const FsNodeRecord *node = incident->node;
    int64_t length = MAX(entry->end, fs_finding_horizon(fs_incident_lead(incident))) - entry->start;
    int64_t before = MAX(4 * length, CELLS_BEFORE * node->step),
            after = MAX(2 * length, CELLS_AFTER * node->step);
    if (incident->pattern != FS_SILENT && node->step >= FS_MINUTE)
        before = MAX(before, incident->pattern == FS_SPIKE ? FS_DAY + 2 * FS_HOUR
                                                           : 3 * FS_DAY + 2 * FS_HOUR);
    if (incident->pattern == FS_PERIODIC)
        before = MAX(before, 3 * FS_DAY + 2 * FS_HOUR);
    return fs_selection_read_within(
        selection, call, MAX(entry->start - before, node->first),
        MIN(entry->start + length + after, MAX(node->last + node->step, entry->end)), error);
}

static size_t choose_series(const FsIncident *incident, uint32_t wanted[MOST_METRICS])
{
    const FsFinding *lead = fs_incident_lead(incident);
    size_t count = 0;
    for (size_t i = 0; i < incident->findings->len && count < MOST_METRICS; i++)
        wanted[count++] = ((const FsFinding *)incident->findings->pdata[i])->series;
    for (uint32_t series = 0; series < incident->node->series_count && count < MOST_METRICS;
         series++) {
        bool known = false;
        for (size_t i = 0; i < count; i++)
            known |= wanted[i] == series;
        if (!known && (incident->pattern == FS_SILENT ||
                       (lead->form == FS_LEFT_PARTNER && series == lead->partner)))
            wanted[count++] = series;
    }
    return count;
}

bool fs_api_evidence(FsCall *call, GError **error)
{
    g_auto(FsSelection) selection = {0};
    const FsIncidentEntry *entry = fs_call_incident(call, error);
    if (!entry || !read_range(&selection, call, entry, error))
        return false;
    const FsSnapshot *snapshot = selection.snapshot;
    if (entry->stored->incident.pattern != FS_SILENT) {
        selection.frame.hold_from = entry->start;
        selection.frame.hold_to =
            MAX(entry->end, fs_finding_horizon(fs_incident_lead(&entry->stored->incident)));
        /* The detector takes a while to follow a series back. */
        selection.frame.hold_to += fs_incident_lead(&entry->stored->incident)->unfinished
                                       ? 0
                                       : RETURN_CELLS * entry->stored->incident.node->step;
    }
    uint32_t wanted[MOST_METRICS];
    size_t count = choose_series(&entry->stored->incident, wanted);
    const FsStoredNode *node =
        fs_reader_node(&call->reader, entry->stored->incident.node->name, error);
    g_autoptr(FsNodeRecord) trace =
        node ? fs_trace(call->reader.shelf, node, wanted, count, selection.frame,
                        &snapshot->catalogue->options.scoring, error)
             : NULL;
    g_autoptr(FsBands) bands = trace ? fs_bands_read(call->reader.shelf, trace, error) : NULL;
    if (!bands)
        return false;
    fs_answer_axis(call->json, trace->buckets);
    fs_answer_incident(call->json, "incident", snapshot, entry);
    fs_json_open_array(call->json, "evidence");
    for (size_t i = 0; i < count; i++) {
        fs_json_open_object(call->json, NULL);
        fs_answer_trace(call->json, trace, i);
        write_expected(call->json, trace, i);
        write_peers(call->json, bands, trace->series[i].metric, trace->buckets);
        write_split(call->json, trace, i, entry->start);
        yajl_gen_map_close(call->json);
    }
    yajl_gen_array_close(call->json);
    return true;
}
