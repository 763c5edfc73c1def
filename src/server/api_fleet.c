/* The fleet as a whole: what there is, where the trouble lies, and when. */
#include "server/answers.h"
#include "server/api.h"
#include "server/standings.h"

enum {
    MOST_METRICS = 200,
    MOST_DATACENTERS = 500,
    MOST_CLUSTERS = 100,
    NODES = 500,
    MOST_NODES = 2000,
    TIMELINE_METRICS = 40,
    MARKED_POINTS = 5
};

static void write_live(yajl_gen json, FsLive *live)
{
    FsLiveHealth health = live ? fs_live_health(live) : (FsLiveHealth){0};
    g_autofree char *problem = health.problem;
    const uint64_t *refused = health.received.refused;
    if (health.servers == 0 && health.received.requests == 0)
        return;
    fs_json_open_object(json, "live");
    fs_json_integer(json, "series", (int64_t)health.received.series);
    fs_json_integer(json, "waiting", (int64_t)health.waiting);
    fs_json_integer(json, "over_cap", (int64_t)refused[FS_OVER_CAP]);
    fs_json_integer(json, "refused", (int64_t)(refused[FS_INVALID] + refused[FS_UNTIMELY]));
    if (problem)
        fs_json_text(json, "problem", problem);
    yajl_gen_map_close(json);
}

bool fs_api_fleet(FsCall *call, GError **error)
{
    const FsSnapshot *snapshot = call->reader.snapshot;
    const FsCatalogue *catalogue = snapshot->catalogue;
    yajl_gen json = call->json;
    g_auto(FsSelection) all = {0};
    if (!fs_selection_read(&all, call, error))
        return false;
    size_t nodes = catalogue->nodes;
    fs_json_text(json, "state", call->is_loading ? "loading" : nodes ? "ready" : "empty");
    fs_json_integer(json, "generation", snapshot->generation);
    fs_json_text(json, "version", FS_VERSION);
    g_autoptr(GArray) agents = fs_agents_list(call->agents);
    fs_json_integer(json, "agents", agents->len);
    write_live(json, call->live);
    fs_json_boolean(json, "temporary", fs_library_is_temporary(call->library));
    fs_json_text(json, "detector", nodes ? catalogue->settings.detector : "");
    fs_json_integer(json, "nodes", (int64_t)nodes);
    fs_json_integer(json, "series", (int64_t)catalogue->overview->extent.series);
    fs_json_integer(json, "samples", (int64_t)catalogue->samples);
    fs_json_integer(json, "datacenters", (int64_t)catalogue->datacenters);
    fs_json_integer(json, "clusters", catalogue->clusters->len);
    fs_json_integer(json, "step", catalogue->overview->extent.step);
    fs_json_integer(json, "from", catalogue->from);
    fs_json_integer(json, "to", catalogue->to);
    fs_json_integer(json, "metric_count", catalogue->metrics->len - 1);
    g_autoptr(GArray) metrics = fs_selection_metrics(&all, MOST_METRICS);
    fs_json_open_array(json, "metrics");
    for (size_t i = 0; i < metrics->len; i++) {
        size_t index = g_array_index(metrics, FsScored, i).index;
        const FsMetricEntry *metric = fs_catalogue_metric(catalogue, index);
        fs_json_open_object(json, NULL);
        fs_answer_metric(json, metric->shown_name, metric->unit, metric->is_counter);
        fs_json_score(json, "score", snapshot->metric_scores[index]);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    return true;
}

typedef struct {
    const char *name;
    double score;
    size_t nodes, critical;
    size_t first, end; /* a data centre's clusters */
} Place;

static int by_falling_score(const void *a, const void *b)
{
    return (((const Place *)a)->score < ((const Place *)b)->score) -
           (((const Place *)a)->score > ((const Place *)b)->score);
}

static void add_to(Place *sum, Place part)
{
    sum->score += part.score;
    sum->nodes += part.nodes;
    sum->critical += part.critical;
}

static Place place_of(FsStanding standing)
{
    return (Place){.name = standing.node->name,
                   .score = standing.score,
                   .nodes = 1,
                   .critical = standing.critical};
}

static void open_place(yajl_gen json, Place place)
{
    fs_json_open_object(json, NULL);
    fs_json_exact_text(json, "name", place.name);
    fs_json_score(json, "score", place.score);
    fs_json_integer(json, "nodes", (int64_t)place.nodes);
    fs_json_integer(json, "critical", (int64_t)place.critical);
}

static void write_hierarchy(yajl_gen json, const FsCatalogue *catalogue, const FsStanding *troubled)
{
    g_autofree Place *clusters = g_new0(Place, catalogue->clusters->len + 1);
    g_autofree Place *centres = g_new0(Place, catalogue->datacenters + 1);
    for (size_t i = 0; i < catalogue->troubled->len; i++)
        add_to(&clusters[fs_catalogue_troubled(catalogue, i)->cluster], place_of(troubled[i]));
    size_t count = 0;
    for (size_t i = 0; i < catalogue->clusters->len; i++) {
        FsClusterEntry cluster = g_array_index(catalogue->clusters, FsClusterEntry, i);
        clusters[i].name = cluster.cluster;
        clusters[i].nodes = cluster.nodes;
        if (count == 0 || !g_str_equal(centres[count - 1].name, cluster.datacenter))
            centres[count++] = (Place){.name = cluster.datacenter, .first = i};
        add_to(&centres[count - 1], clusters[i]);
        centres[count - 1].end = i + 1;
    }
    qsort(centres, count, sizeof *centres, by_falling_score);
    fs_json_open_array(json, "datacenters");
    for (const Place *centre = centres; centre < centres + MIN(count, MOST_DATACENTERS); centre++) {
        qsort(clusters + centre->first, centre->end - centre->first, sizeof *clusters,
              by_falling_score);
        open_place(json, *centre);
        fs_json_open_array(json, "clusters");
        for (size_t i = centre->first; i < MIN(centre->end, centre->first + MOST_CLUSTERS); i++) {
            open_place(json, clusters[i]);
            yajl_gen_map_close(json);
        }
        yajl_gen_array_close(json);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

bool fs_api_places(FsCall *call, GError **error)
{
    g_auto(FsSelection) selection = {0};
    int64_t limit = NODES;
    if (!fs_selection_read(&selection, call, error) ||
        !fs_call_integer(call, "limit", 0, MOST_NODES, &limit, error))
        return false;
    g_auto(FsStandings) standings = fs_standings_of(&selection, call->reader.shelf);
    write_hierarchy(call->json, selection.catalogue, standings.troubled);
    fs_json_integer(call->json, "total", (int64_t)standings.total);
    fs_json_open_array(call->json, "nodes");
    for (size_t i = 0; i < MIN(standings.total, (size_t)limit); i++) {
        FsStanding standing;
        if (!fs_standings_next(&standings, &standing, error))
            return false;
        open_place(call->json, place_of(standing));
        yajl_gen_map_close(call->json);
    }
    yajl_gen_array_close(call->json);
    return true;
}

static void spread(const FsIncidentEntry *entry, double weight, FsFrame frame, FsBuckets axis,
                   double *scores)
{
    int64_t start = MAX(entry->start, frame.from), end = MIN(entry->end, frame.to);
    for (size_t i = fs_bucket_at(axis, start); i <= fs_bucket_at(axis, end - 1); i++)
        scores[i] += weight *
                     (double)(MIN(end, fs_bucket_start(axis, i + 1)) -
                              MAX(start, fs_bucket_start(axis, i))) /
                     (double)(end - start);
}

/* Only peaks, or one long incident would take all the marks. */
static void write_top(yajl_gen json, const double *scores, size_t count)
{
    g_autoptr(GArray) peaks = g_array_new(false, false, sizeof(FsScored));
    for (uint32_t i = 0; i < count; i++)
        if (scores[i] > (i ? scores[i - 1] * (1 + 1e-9) : 0) &&
            (i + 1 == count || scores[i] * (1 + 1e-9) >= scores[i + 1]))
            g_array_append_val(peaks, ((FsScored){i, scores[i], 0}));
    g_array_sort(peaks, fs_scored_order);
    fs_json_open_array(json, "top");
    for (size_t i = 0; i < MIN(peaks->len, MARKED_POINTS); i++)
        fs_json_integer(json, NULL, g_array_index(peaks, FsScored, i).index);
    yajl_gen_array_close(json);
}

bool fs_api_timeline(FsCall *call, GError **error)
{
    g_auto(FsSelection) selection = {0};
    if (!fs_selection_read(&selection, call, error))
        return false;
    const FsCatalogue *catalogue = selection.catalogue;
    FsBuckets axis = fs_frame_axis(selection.frame, MAX(catalogue->overview->extent.step, 1));
    g_autoptr(GArray) metrics = fs_selection_metrics(&selection, TIMELINE_METRICS);
    g_autofree double *scores = g_new0(double, axis.count * metrics->len + 1);
    g_autofree double **rows = g_new0(double *, catalogue->metrics->len);
    for (size_t i = 0; i < metrics->len; i++)
        rows[g_array_index(metrics, FsScored, i).index] = scores + i * axis.count;
    for (size_t i = 0; i < catalogue->incidents->len; i++) {
        const FsIncidentEntry *entry = fs_catalogue_incident(catalogue, i);
        if (!fs_selection_has_incident(&selection, entry) ||
            !fs_selection_has_node(&selection, entry->node))
            continue;
        for (size_t j = 0; j < entry->share_count; j++)
            if (rows[entry->shares[j].metric])
                spread(entry, fs_selection_weight(&selection, entry, j), selection.frame, axis,
                       rows[entry->shares[j].metric]);
    }

    fs_answer_axis(call->json, axis);
    fs_json_open_array(call->json, "metrics");
    for (size_t i = 0; i < metrics->len; i++) {
        fs_json_open_object(call->json, NULL);
        fs_json_exact_text(
            call->json, "metric",
            fs_catalogue_metric(catalogue, g_array_index(metrics, FsScored, i).index)->shown_name);
        fs_answer_values(call->json, "scores", scores + i * axis.count, axis.count);
        write_top(call->json, scores + i * axis.count, axis.count);
        yajl_gen_map_close(call->json);
    }
    yajl_gen_array_close(call->json);
    return true;
}
