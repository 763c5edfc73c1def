/* The ranking of nodes, and each one's scores and values. */
#include <math.h>

#include "base/number.h"
#include "project/project.h"
#include "report/text.h"
#include "server/answers.h"
#include "server/api.h"
#include "server/selection.h"
#include "store/rollups.h"

enum {
    PAGE = 5,
    MOST_PAGE = 100,
    METRICS = 40,
    MOST_METRICS = 100,
    PERIOD_METRICS = 5,
    LEAST_ROWS = 4
};

static void write_standing(yajl_gen json, const FsSelection *selection, FsStanding standing,
                           size_t rank)
{
    const FsNodeRecord *node = standing.node->record;
    fs_json_open_object(json, NULL);
    fs_json_exact_text(json, "node", node->name);
    fs_json_exact_text(json, "datacenter", node->datacenter);
    fs_json_exact_text(json, "cluster", node->cluster);
    fs_json_integer(json, "rank", (int64_t)rank);
    fs_json_score(json, "score", standing.score);
    fs_json_integer(json, "incidents", standing.incidents);
    fs_json_integer(json, "critical", standing.critical);
    if (standing.worst)
        fs_answer_incident(json, "worst", standing.worst);
    else
        fs_json_null(json, "worst");
    g_autoptr(GArray) series = fs_selection_series(selection, standing.node, METRICS, NULL);
    double silence = 0;
    for (const FsIncidentEntry *entry = selection->snapshot->worst_of_node[standing.node->index];
         entry; entry = entry->next_of_node)
        silence += entry->stored->incident.pattern == FS_SILENT
                       ? fs_selection_weight(selection, entry, 0)
                       : 0;
    if (silence > 0)
        g_array_sort(g_array_append_val(series, ((FsScored){UINT32_MAX, silence, 0})),
                     fs_scored_order);
    fs_json_open_array(json, "metrics");
    for (size_t i = 0; i < MIN(series->len, METRICS); i++) {
        uint32_t index = g_array_index(series, FsScored, i).index;
        fs_json_open_object(json, NULL);
        fs_json_exact_text(json, "metric",
                           index == UINT32_MAX ? FS_SILENT_METRIC : node->series[index].metric);
        fs_json_score(json, "score", g_array_index(series, FsScored, i).score);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

bool fs_api_nodes(FsCall *call, GError **error)
{
    g_auto(FsSelection) selection = {0};
    int64_t offset = 0, limit = PAGE;
    if (!fs_selection_read(&selection, call, error) ||
        !fs_call_integer(call, "offset", 0, INT32_MAX, &offset, error) ||
        !fs_call_integer(call, "limit", 1, MOST_PAGE, &limit, error))
        return false;
    g_autofree FsStanding *standings = fs_selection_standings(&selection);
    g_autoptr(GArray) ranking = fs_selection_ranking(&selection, standings);
    g_autofree char *query =
        fs_call_text(call, "q") ? fs_text_folded(fs_call_text(call, "q")) : NULL;
    const char *sought = fs_call_text(call, "node");
    g_autoptr(GArray) places = g_array_new(false, false, sizeof(guint));
    for (guint i = 0; i < ranking->len; i++) {
        const char *name = g_array_index(ranking, FsStanding, i).node->record->name;
        g_autofree char *folded = query ? fs_text_folded(name) : NULL;
        if (query && !strstr(folded, query))
            continue;
        if (sought && g_str_equal(name, sought))
            offset = places->len / limit * limit;
        g_array_append_val(places, i);
    }
    fs_json_integer(call->json, "total", places->len);
    fs_json_integer(call->json, "offset", offset);
    fs_json_open_array(call->json, "nodes");
    for (int64_t i = offset; i < MIN(offset + limit, places->len); i++) {
        guint place = g_array_index(places, guint, i);
        write_standing(call->json, &selection, g_array_index(ranking, FsStanding, place),
                       place + 1);
    }
    yajl_gen_array_close(call->json);
    return true;
}

/* Of the requested node's highest series. */
static FsNodeRecord *read_trace(FsCall *call, size_t most, size_t *total, GError **error)
{
    g_auto(FsSelection) selection = {0};
    const FsStoredNode *node = fs_call_node(call, error);
    if (!node || !fs_selection_read(&selection, call, error))
        return NULL;
    g_autoptr(GArray) series = fs_selection_series(&selection, node, most, total);
    g_autofree uint32_t *wanted = g_new(uint32_t, series->len + 1);
    for (size_t i = 0; i < series->len; i++)
        wanted[i] = g_array_index(series, FsScored, i).index;
    return fs_trace(call->reader.shelf, node, wanted, series->len, selection.frame,
                    &selection.snapshot->options.scoring, error);
}

bool fs_api_calendar(FsCall *call, GError **error)
{
    g_autoptr(FsNodeRecord) trace = read_trace(call, METRICS, NULL, error);
    if (!trace)
        return false;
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
    return true;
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

bool fs_api_series(FsCall *call, GError **error)
{
    int64_t limit = METRICS;
    size_t total = 0;
    if (!fs_call_integer(call, "limit", 1, MOST_METRICS, &limit, error))
        return false;
    g_autoptr(FsNodeRecord) trace = read_trace(call, (size_t)limit, &total, error);
    g_autoptr(FsBands) bands = trace ? fs_bands_read(call->reader.shelf, trace, error) : NULL;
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
