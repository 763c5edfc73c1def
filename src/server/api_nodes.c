/* The ranking of nodes. */
#include "report/text.h"
#include "server/answers.h"
#include "server/api.h"
#include "server/standings.h"

enum { PAGE = 5, MOST_PAGE = 100, MOST_ROWS = 10 };

static void write_standing(yajl_gen json, const FsSelection *selection, FsStanding standing,
                           const FsStoredNode *stored, size_t rank)
{
    const FsNodeRecord *node = stored->record;
    fs_json_exact_text(json, "node", node->name);
    fs_json_exact_text(json, "datacenter", node->datacenter);
    fs_json_exact_text(json, "cluster", node->cluster);
    fs_json_integer(json, "rank", (int64_t)rank);
    fs_json_score(json, "score", standing.score);
    fs_json_integer(json, "incidents", standing.incidents);
    fs_json_integer(json, "critical", standing.critical);
    if (standing.worst)
        fs_answer_incident(json, "worst", selection->snapshot, standing.worst);
    else
        fs_json_null(json, "worst");
    g_autoptr(GArray) series = fs_selection_series(selection, stored, FS_SHOWN_METRICS, NULL);
    double silence = 0;
    for (const FsIncidentEntry *entry = fs_catalogue_worst_of(selection->catalogue, node->name);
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
                           index == UINT32_MAX ? FS_SILENT_METRIC
                                               : fs_shown_metric(node->series[index].metric));
        fs_json_score(json, "score", g_array_index(series, FsScored, i).score);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
}

typedef struct {
    FsStanding standing;
    size_t rank;
} Row;

typedef struct {
    const char *query, *sought; /* or NULL */
    int64_t offset, limit, total;
    Row rows[MOST_PAGE];
    size_t count;
} Page;

/* Goes down the ranking no further than it must. The page of a sought node replaces the one at the
 * offset. */
static bool fill_page(Page *page, FsStandings *standings, GError **error)
{
    Row recent[MOST_PAGE]; /* since the last multiple of the limit */
    int64_t seen = 0;
    for (size_t rank = 1; rank <= standings->total &&
                          (page->query || page->sought || seen < page->offset + page->limit);
         rank++) {
        Row row = {.rank = rank};
        if (!fs_standings_next(standings, &row.standing, error))
            return false;
        if (page->query && !strstr(row.standing.node->folded_name, page->query))
            continue;
        if (page->sought && g_str_equal(row.standing.node->name, page->sought)) {
            page->sought = NULL;
            page->count = (size_t)(seen % page->limit);
            page->offset = seen - (int64_t)page->count;
            memcpy(page->rows, recent, page->count * sizeof row);
        }
        if (page->sought)
            recent[seen % page->limit] = row;
        if (seen >= page->offset && seen < page->offset + page->limit)
            page->rows[page->count++] = row;
        seen++;
    }
    page->total = page->query ? seen : (int64_t)standings->total;
    return true;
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
    g_auto(FsStandings) standings = fs_standings_of(&selection, call->reader.shelf);
    const char *words = fs_call_text(call, "q");
    g_autofree char *query = words && *words ? fs_text_folded(words) : NULL;
    Page page = {
        .query = query, .sought = fs_call_text(call, "node"), .offset = offset, .limit = limit};
    if (!fill_page(&page, &standings, error))
        return false;
    fs_json_integer(call->json, "total", page.total);
    fs_json_integer(call->json, "offset", page.offset);
    fs_json_open_array(call->json, "nodes");
    for (const Row *row = page.rows; row < page.rows + page.count; row++) {
        const FsStoredNode *node = fs_reader_node(&call->reader, row->standing.node->name, error);
        if (!node)
            return false;
        fs_json_open_object(call->json, NULL);
        write_standing(call->json, &selection, row->standing, node, row->rank);
        if (strips && !fs_answer_row(call, &selection, node, (size_t)strips, error))
            return false;
        yajl_gen_map_close(call->json);
    }
    yajl_gen_array_close(call->json);
    return true;
}
