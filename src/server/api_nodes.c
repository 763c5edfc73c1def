/* The ranking of nodes. */
#include "report/text.h"
#include "server/answers.h"
#include "server/api.h"

enum { PAGE = 5, MOST_PAGE = 100, MOST_ROWS = 10 };

static void write_standing(yajl_gen json, const FsSelection *selection, FsStanding standing,
                           size_t rank)
{
    const FsNodeRecord *node = standing.node->record;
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
    g_autoptr(GArray) series =
        fs_selection_series(selection, standing.node, FS_SHOWN_METRICS, NULL);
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
    for (size_t i = 0; i < MIN(series->len, FS_SHOWN_METRICS); i++) {
        uint32_t index = g_array_index(series, FsScored, i).index;
        fs_json_open_object(json, NULL);
        fs_json_exact_text(json, "metric",
                           index == UINT32_MAX ? FS_SILENT_METRIC : node->series[index].metric);
        fs_json_score(json, "score", g_array_index(series, FsScored, i).score);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

bool fs_api_nodes(FsCall *call, GError **error)
{
    g_auto(FsSelection) selection = {0};
    int64_t offset = 0, limit = PAGE, strips = 0;
    if (!fs_selection_read(&selection, call, error) ||
        !fs_call_integer(call, "offset", 0, INT32_MAX, &offset, error) ||
        !fs_call_integer(call, "strips", 0, FS_SHOWN_METRICS, &strips, error) ||
        !fs_call_integer(call, "limit", 1, strips ? MOST_ROWS : MOST_PAGE, &limit, error))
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
        FsStanding standing = g_array_index(ranking, FsStanding, place);
        fs_json_open_object(call->json, NULL);
        write_standing(call->json, &selection, standing, place + 1);
        if (strips && !fs_answer_row(call, &selection, standing.node, (size_t)strips, error))
            return false;
        yajl_gen_map_close(call->json);
    }
    yajl_gen_array_close(call->json);
    return true;
}
