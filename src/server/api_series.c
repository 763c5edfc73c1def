/* A node's values and scores over time. */
#include <math.h>

#include "base/number.h"
#include "project/project.h"
#include "server/answers.h"
#include "server/api.h"
#include "store/rollups.h"

enum { PERIOD_METRICS = 5, LEAST_ROWS = 4 };

/* Of the node's highest series. */
static FsNodeRecord *read_trace(FsCall *call, const FsSelection *selection,
                                const FsStoredNode *node, size_t most, size_t *total,
                                GError **error)
{
    g_autoptr(GArray) series = fs_selection_series(selection, node, most, total);
    g_autofree uint32_t *wanted = g_new(uint32_t, series->len + 1);
    for (size_t i = 0; i < series->len; i++)
        wanted[i] = g_array_index(series, FsScored, i).index;
    return fs_trace(call->reader.shelf, node, wanted, series->len, selection->frame,
                    &selection->catalogue->options.scoring, error);
}

static void write_calendar(FsCall *call, const FsNodeRecord *trace)
{
    size_t count = trace->buckets.count, period = 0;
    g_autofree double *scores = g_new(double, count);
    for (size_t at = 0; at < count; at++) {
        scores[at] = NAN;
        for (size_t i = 0; i < trace->series_count; i++)
            if (trace->series[i].detail[at].cells > 0)
                scores[at] =
                    fmax(scores[at], 0) + round(trace->series[i].detail[at].score / 2.55) / 100;
    }
    for (size_t i = 0; i < MIN(trace->series_count, PERIOD_METRICS) && !period; i++) {
        g_autofree double *means = fs_trace_means(trace, i);
        period = fs_series_period(means, count, FS_DAY / (double)trace->buckets.width);
        period = LEAST_ROWS * period <= count ? period : 0;
    }
    fs_answer_axis(call->json, trace->buckets);
    fs_answer_values(call->json, "scores", scores, count);
    fs_answer_count(call->json, "period", (int64_t)period);
}

static double cluster_mean(const FsBands *bands, const FsNodeRecord *trace, size_t index)
{
    const FsSeriesRecord *series = &trace->series[index];
    const FsBand *band = fs_bands_find(bands, series->metric);
    size_t first = 0, last = trace->buckets.count - 1;
    if (band) {
        first = fs_bucket_at(bands->buckets, fs_bucket_start(trace->buckets, 0));
        last =
            fs_bucket_at(bands->buckets, fs_bucket_start(trace->buckets, trace->buckets.count) - 1);
    }
    double sum = 0, known = 0;
    for (size_t i = first; i <= last; i++) {
        double mean = band ? band->points[i].mean : series->means[i];
        sum += isnan(mean) ? 0 : mean;
        known += !isnan(mean);
    }
    return (band ? band->origin : series->origin) + sum / known;
}

static void write_component(yajl_gen json, const FsNodeRecord *trace)
{
    size_t count = trace->series_count, length = trace->buckets.count;
    g_autofree double *all = g_new(double, 1 + count * length),
                      *loadings = g_new(double, count + 1);
    g_autofree double *component = g_new(double, length);
    for (size_t i = 0; i < count; i++)
        for (size_t at = 0; at < length; at++)
            all[i * length + at] = trace->series[i].means[at];
    double explained = fs_first_component(all, count, length, component, loadings);
    fs_json_open_object(json, "pca");
    fs_answer_values(json, "values", component, length);
    fs_json_score(json, "explained", explained);
    fs_answer_values(json, "loadings", loadings, count);
    yajl_gen_map_close(json);
}

static bool write_series(FsCall *call, const FsNodeRecord *trace, size_t total, GError **error)
{
    g_autoptr(FsBands) bands = fs_bands_read(call->reader.shelf, trace, error);
    if (!bands)
        return false;
    yajl_gen json = call->json;
    fs_answer_axis(json, trace->buckets);
    fs_json_exact_text(json, "node", trace->name);
    fs_json_integer(json, "metric_count", (int64_t)total);
    fs_json_open_array(json, "metrics");
    for (size_t i = 0; i < trace->series_count; i++) {
        char mean[FS_NUMBER_TEXT_SIZE + 1];
        *fs_number_write(mean, cluster_mean(bands, trace, i), 7) = '\0';
        fs_json_open_object(json, NULL);
        fs_answer_trace(json, trace, i);
        fs_json_digits(json, "cluster_mean", mean);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    write_component(json, trace);
    return true;
}

static FsNodeRecord *read_requested(FsCall *call, size_t most, size_t *total, GError **error)
{
    g_auto(FsSelection) selection = {0};
    const FsStoredNode *node = fs_call_node(call, error);
    return node && fs_selection_read(&selection, call, error)
               ? read_trace(call, &selection, node, most, total, error)
               : NULL;
}

bool fs_api_calendar(FsCall *call, GError **error)
{
    g_autoptr(FsNodeRecord) trace = read_requested(call, FS_SHOWN_METRICS, NULL, error);
    if (trace)
        write_calendar(call, trace);
    return trace;
}

bool fs_api_series(FsCall *call, GError **error)
{
    int64_t limit = FS_SHOWN_METRICS;
    size_t total = 0;
    if (!fs_call_integer(call, "limit", 1, FS_MOST_SHOWN_METRICS, &limit, error))
        return false;
    g_autoptr(FsNodeRecord) trace = read_requested(call, (size_t)limit, &total, error);
    return trace && write_series(call, trace, total, error);
}

bool fs_answer_row(FsCall *call, const FsSelection *selection, const FsStoredNode *node,
                   size_t strips, GError **error)
{
    size_t total = 0;
    g_autoptr(FsNodeRecord) trace =
        read_trace(call, selection, node, FS_SHOWN_METRICS, &total, error);
    if (!trace)
        return false;
    fs_json_open_object(call->json, "calendar");
    write_calendar(call, trace);
    yajl_gen_map_close(call->json);

    FsNodeRecord highest = *trace;
    highest.series_count = MIN(trace->series_count, strips);
    fs_json_open_object(call->json, "series");
    bool done = write_series(call, &highest, total, error);
    yajl_gen_map_close(call->json);
    return done;
}
