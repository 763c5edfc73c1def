/* The cluster map. */
#include <math.h>
#include <pthread.h>

#include "project/project.h"
#include "report/text.h"
#include "server/answers.h"
#include "server/api.h"
#include "server/node_vectors.h"
#include "server/standings.h"

enum {
    MOST_NODES = 5000,
    WORST_NODES = 1000,
    MOST_METRICS = 40,
    FAN_METRICS = 8,
    FAN_SEGMENTS = 8
};

static int by_arrival(const void *left, const void *right)
{
    size_t a = ((const FsMapped *)left)->node->arrival,
           b = ((const FsMapped *)right)->node->arrival;
    return (a > b) - (a < b);
}

static int by_metric(const void *left, const void *right)
{
    uint32_t a = ((const FsScored *)left)->index, b = ((const FsScored *)right)->index;
    return (a > b) - (a < b);
}

/* FsMapped for those with cells in the range; of too many, the worst and an even sample of the
 * rest. */
static GArray *choose_nodes(const FsReader *reader, const FsSelection *selection, size_t *total,
                            GError **error)
{
    g_auto(FsStandings) standings = fs_standings_of(selection, reader->shelf);
    g_autofree FsStanding *all = g_new(FsStanding, standings.total + 1);
    *total = 0;
    for (size_t i = 0; i < standings.total; i++) {
        if (!fs_standings_next(&standings, &all[*total], error))
            return NULL;
        const FsListed *node = all[*total].node;
        *total += node->start < selection->frame.to && node->end > selection->frame.from;
    }
    g_autoptr(GArray) nodes = g_array_new(false, false, sizeof(FsMapped));
    for (size_t i = 0; i < MIN(*total, MOST_NODES); i++) {
        size_t rank = *total <= MOST_NODES || i < WORST_NODES
                          ? i
                          : WORST_NODES + (i - WORST_NODES) * (*total - WORST_NODES) /
                                              (MOST_NODES - WORST_NODES);
        FsMapped mapped = {fs_reader_node(reader, all[rank].node->name, error), all[rank].score};
        if (!mapped.node)
            return NULL;
        g_array_append_val(nodes, mapped);
    }
    /* In an order that marks do not change, so that they do not shuffle the map. */
    g_array_sort(nodes, by_arrival);
    return g_steal_pointer(&nodes);
}

static void write_fan(yajl_gen json, const FsNodeVectors *vectors, size_t node,
                      const size_t *columns, size_t count)
{
    size_t segments = MIN(vectors->points, FAN_SEGMENTS);
    fs_json_open_array(json, "fan");
    for (size_t i = 0; i < count; i++) {
        size_t series = node * vectors->metrics + columns[i];
        double means[FAN_SEGMENTS];
        for (size_t segment = 0; segment < segments; segment++) {
            size_t first = segment * vectors->points / segments,
                   end = (segment + 1) * vectors->points / segments;
            double sum = vectors->present[series] ? 0 : NAN;
            for (size_t at = first; at < end; at++)
                sum += vectors->values[series * vectors->points + at];
            means[segment] = round(100 * sum / (double)(end - first)) / 100;
        }
        fs_answer_values(json, NULL, means, segments);
    }
    yajl_gen_array_close(json);
}

static void write_density(yajl_gen json, const FsMap *map)
{
    g_autofree double *values = g_new(double, G_N_ELEMENTS(map->density));
    for (size_t i = 0; i < G_N_ELEMENTS(map->density); i++)
        values[i] = round(1000. * map->density[i]) / 1000;
    fs_json_open_object(json, "density");
    fs_json_integer(json, "size", FS_DENSITY_SIZE);
    fs_answer_values(json, "values", values, G_N_ELEMENTS(map->density));
    yajl_gen_map_close(json);
}

static void write_note(yajl_gen json, size_t total)
{
    char count[FS_COUNT_TEXT_SIZE];
    g_autofree char *note = g_strdup_printf(
        "Of %s nodes, this shows the %d with the highest scores and an even sample of %d others.",
        fs_text_count(total, count), WORST_NODES, MOST_NODES - WORST_NODES);
    fs_json_integer(json, "total", (int64_t)total);
    if (total > MOST_NODES)
        fs_json_text(json, "note", note);
    else
        fs_json_null(json, "note");
}

static bool answer(FsCall *call, FsSelection *selection, GError **error)
{
    yajl_gen json = call->json;
    size_t total, fans[FAN_METRICS], fan_count = 0;
    g_autoptr(GArray) nodes = choose_nodes(&call->reader, selection, &total, error);
    if (!nodes)
        return false;
    selection->hidden[0] = true; /* silence has no values */
    g_autoptr(GArray) highest = fs_selection_metrics(selection, MOST_METRICS),
                      metrics = g_array_copy(highest);
    g_array_sort(metrics, by_metric);
    g_auto(FsNodeVectors) vectors = {0};
    if (!fs_node_vectors_read(&vectors, call->reader.shelf, selection, nodes, metrics, error))
        return false;
    g_autofree FsMap *map = g_new0(FsMap, 1);
    fs_map_make(map, vectors.values, vectors.nodes, vectors.metrics * vectors.points);

    write_note(json, total);
    fs_json_open_array(json, "metrics");
    for (; fan_count < MIN(highest->len, FAN_METRICS); fan_count++) {
        const FsScored *metric = &g_array_index(highest, FsScored, fan_count);
        guint column = 0;
        g_array_binary_search(metrics, metric, by_metric, &column);
        fans[fan_count] = column;
        fs_json_exact_text(json, NULL,
                           fs_catalogue_metric(selection->catalogue, metric->index)->shown_name);
    }
    yajl_gen_array_close(json);
    fs_json_open_array(json, "nodes");
    for (size_t i = 0; i < nodes->len; i++) {
        fs_json_open_object(json, NULL);
        fs_json_exact_text(json, "node", g_array_index(nodes, FsMapped, i).node->record->name);
        fs_json_score(json, "x", map->x[i]);
        fs_json_score(json, "y", map->y[i]);
        fs_json_score(json, "lof", map->outlier[i]);
        fs_json_score(json, "score", g_array_index(nodes, FsMapped, i).score);
        write_fan(json, &vectors, i, fans, fan_count);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    write_density(json, map);
    fs_map_clear(map);
    return true;
}

bool fs_api_map(FsCall *call, GError **error)
{
    /* One at a time, so that a dragged brush leaves processors and memory for the other views. */
    static pthread_mutex_t turn = PTHREAD_MUTEX_INITIALIZER;
    g_auto(FsSelection) selection = {0};
    if (!fs_selection_read(&selection, call, error))
        return false;
    pthread_mutex_lock(&turn);
    bool done = fs_call_is_abandoned(call) ? fs_refuse(error, 408, "the connection was closed")
                                           : answer(call, &selection, error);
    pthread_mutex_unlock(&turn);
    return done;
}
