/* The list of incidents, and their marks. */
#include <inttypes.h>
#include <yajl/yajl_tree.h>

#include "base/option.h"
#include "report/text.h"
#include "server/answers.h"
#include "server/api.h"
#include "server/selection.h"

enum { PAGE = 50, MOST_PAGE = 1000, ANY = -1 };
enum { ACTIVE, REAL, MUTED, ALL };

typedef struct {
    GStrv words;
    const char *const *texts; /* of the incidents, if there are words */
    const char *node;
    int warning, pattern, status, newest;
    int64_t event, offset, limit;
} Filter;

static void filter_clear(Filter *filter)
{
    g_strfreev(filter->words);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Filter, filter_clear)

static bool read_filter(const FsCall *call, Filter *filter, GError **error)
{
    g_autofree char *query = fs_text_folded(fs_call_text(call, "q") ? fs_call_text(call, "q") : "");
    *filter = (Filter){g_strsplit(query, " ", -1),
                       *query ? fs_catalogue_search_texts(call->reader.snapshot->catalogue) : NULL,
                       fs_call_text(call, "node"),
                       ANY,
                       ANY,
                       ACTIVE,
                       false,
                       0,
                       0,
                       PAGE};
    return (!filter->node || fs_call_node(call, error)) &&
           fs_call_choice(call, "severity", "critical|warning", &filter->warning, error) &&
           fs_call_choice(call, "pattern", "spike|trend|periodic|divergent|silent",
                          &filter->pattern, error) &&
           fs_call_choice(call, "status", "active|real|muted|all", &filter->status, error) &&
           fs_call_choice(call, "order", "worst|newest", &filter->newest, error) &&
           fs_call_integer(call, "event", 1, UINT32_MAX, &filter->event, error) &&
           fs_call_integer(call, "offset", 0, INT32_MAX, &filter->offset, error) &&
           fs_call_integer(call, "limit", 1, MOST_PAGE, &filter->limit, error);
}

static bool passes(const Filter *filter, const FsIncidentEntry *entry)
{
    const FsIncident *incident = &entry->stored->incident;
    if ((filter->node && !g_str_equal(filter->node, incident->node->name)) ||
        (filter->warning != ANY && filter->warning == incident->critical) ||
        (filter->pattern != ANY && filter->pattern != (int)incident->pattern) ||
        (filter->event && filter->event != incident->event))
        return false;
    for (char **word = filter->words; filter->texts && *word; word++)
        if (!strstr(filter->texts[entry->index], *word))
            return false;
    return true;
}

static bool has_status(FsMarking marking, int status)
{
    return status == ALL || (status == REAL ? marking.mark == FS_MARKED_REAL
                                            : (status == MUTED) == (marking.muted_by != 0));
}

static int by_falling_start(const void *left, const void *right)
{
    const FsIncidentEntry *a = *(const FsIncidentEntry *const *)left,
                          *b = *(const FsIncidentEntry *const *)right;
    return (a->start < b->start) - (a->start > b->start);
}

bool fs_api_incidents(FsCall *call, GError **error)
{
    g_auto(FsSelection) selection = {0};
    g_auto(Filter) filter = {0};
    if (!fs_selection_read(&selection, call, error) || !read_filter(call, &filter, error))
        return false;
    g_autoptr(GPtrArray) listed = g_ptr_array_new();
    g_autoptr(GHashTable) events = g_hash_table_new(NULL, NULL);
    int64_t critical = 0, muted = 0;
    for (size_t i = 0; i < selection.catalogue->incidents->len; i++) {
        const FsIncidentEntry *entry = fs_catalogue_incident(selection.catalogue, i);
        const FsIncident *incident = &entry->stored->incident;
        if (!fs_selection_has_incident(&selection, entry) ||
            !fs_selection_has_node(&selection, entry->node) || !passes(&filter, entry))
            continue;
        FsMarking marking = selection.snapshot->markings[i];
        muted += marking.muted_by != 0;
        /* Each mark has to be within reach, to be undone. */
        bool grouped =
            incident->event && !filter.event && !filter.node && marking.mark == FS_UNMARKED;
        if (!has_status(marking, filter.status) ||
            (grouped && !g_hash_table_add(events, GUINT_TO_POINTER(incident->event))))
            continue;
        critical += incident->critical;
        g_ptr_array_add(listed, (void *)entry);
    }
    if (filter.newest)
        g_ptr_array_sort(listed, by_falling_start);
    fs_json_integer(call->json, "total", listed->len);
    fs_json_integer(call->json, "critical", critical);
    fs_json_integer(call->json, "muted", muted);
    fs_json_open_array(call->json, "incidents");
    for (int64_t i = filter.offset; i < MIN(filter.offset + filter.limit, listed->len); i++)
        fs_answer_incident(call->json, NULL, selection.snapshot, listed->pdata[i]);
    yajl_gen_array_close(call->json);
    return true;
}

const FsIncidentEntry *fs_call_incident(const FsCall *call, GError **error)
{
    const FsIncidentEntry *entry =
        g_hash_table_lookup(call->reader.snapshot->catalogue->by_id, &call->id);
    if (!entry)
        fs_refuse(error, 404,
                  "there is no incident %" PRId64 "; newer data may have explained it away",
                  call->id);
    return entry;
}

static bool set_mark(FsCall *call, FsMarkKind kind, GError **error)
{
    if (!fs_call_incident(call, error))
        return false;
    fs_reader_close(&call->reader);
    if (!fs_library_mark(call->library, (FsMark){call->id, kind}, error) ||
        !fs_reader_open(&call->reader, call->library, error))
        return false;
    const FsIncidentEntry *entry = fs_call_incident(call, error);
    if (!entry)
        return false;
    const FsSnapshot *snapshot = call->reader.snapshot;
    int64_t repeats = 0;
    for (const FsIncidentEntry *other =
             fs_catalogue_troubled(snapshot->catalogue, entry->node)->worst;
         other; other = other->next_of_node)
        repeats += other != entry && fs_snapshot_muted_by(snapshot, other) == call->id;
    fs_answer_incident(call->json, "incident", snapshot, entry);
    fs_json_integer(call->json, "repeats", repeats);
    return true;
}

bool fs_api_mark(FsCall *call, GError **error)
{
    yajl_val body = yajl_tree_parse(call->body->str, NULL, 0);
    yajl_val mark = yajl_tree_get(body, (const char *[]){"mark", NULL}, yajl_t_string);
    int real = ANY;
    if (mark)
        fs_option_choice("", mark->u.string, "expected|real", &real, NULL);
    yajl_tree_free(body);
    if (real == ANY)
        return fs_refuse(error, 400,
                         "the body must be {\"mark\": \"expected\"} or {\"mark\": \"real\"}");
    return set_mark(call, real ? FS_MARKED_REAL : FS_MARKED_EXPECTED, error);
}

bool fs_api_unmark(FsCall *call, GError **error)
{
    return set_mark(call, FS_UNMARKED, error);
}
