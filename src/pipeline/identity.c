#include "pipeline/identity.h"

typedef struct {
    const char *node;
    int64_t start, end; /* past its last cell */
    FsStoredIncident *incident;
} Span;

static int by_node_and_start(const void *left, const void *right)
{
    const Span *a = left, *b = right;
    int order = strcmp(a->node, b->node);
    return order ? order : (a->start > b->start) - (a->start < b->start);
}

static GArray *spans_of(GArray *incidents)
{
    GArray *spans = g_array_sized_new(false, false, sizeof(Span), incidents->len);
    for (size_t i = 0; i < incidents->len; i++) {
        FsStoredIncident *one = &g_array_index(incidents, FsStoredIncident, i);
        int64_t end = one->incident.end + fs_incident_lead(&one->incident)->step;
        g_array_append_val(spans,
                           ((Span){one->incident.node->name, one->incident.start, end, one}));
    }
    g_array_sort(spans, by_node_and_start);
    return spans;
}

typedef struct {
    FsStoredIncident *old, *now;
    bool is_marked;
    int64_t unlikeness;
} Pair;

static void add_pair(GArray *pairs, const Span *old, const Span *now, GHashTable *marked)
{
    const FsIncident *a = &old->incident->incident, *b = &now->incident->incident;
    bool same_metric = fs_incident_lead(a)->series == fs_incident_lead(b)->series;
    if ((a->pattern == FS_SILENT) != (b->pattern == FS_SILENT) ||
        (!same_metric && fs_form_is_gradual(fs_incident_lead(a)->form) !=
                             fs_form_is_gradual(fs_incident_lead(b)->form)))
        return;
    Pair pair = {old->incident, now->incident, g_hash_table_contains(marked, &old->incident->id),
                 4 * llabs(old->start - now->start) + 2 * (a->pattern != b->pattern) +
                     !same_metric};
    g_array_append_val(pairs, pair);
}

/* Goes through both in order of start, and pairs the earlier with all that start within it. */
static GArray *overlapping_pairs(const GArray *olds, const GArray *news, GHashTable *marked)
{
    GArray *pairs = g_array_new(false, false, sizeof(Pair));
    const Span *old = (const Span *)olds->data, *now = (const Span *)news->data;
    for (size_t i = 0, j = 0; i < olds->len && j < news->len;) {
        if (by_node_and_start(&old[i], &now[j]) <= 0) {
            for (size_t k = j; k < news->len && g_str_equal(now[k].node, old[i].node) &&
                               now[k].start < old[i].end;
                 k++)
                add_pair(pairs, &old[i], &now[k], marked);
            i++;
        } else {
            for (size_t k = i; k < olds->len && g_str_equal(old[k].node, now[j].node) &&
                               old[k].start < now[j].end;
                 k++)
                add_pair(pairs, &old[k], &now[j], marked);
            j++;
        }
    }
    return pairs;
}

/* When two incidents become one, the id with a mark lives on. */
static int by_claim(const void *left, const void *right)
{
    const Pair *a = left, *b = right;
    if (a->is_marked != b->is_marked)
        return a->is_marked ? -1 : 1;
    return (a->unlikeness > b->unlikeness) - (a->unlikeness < b->unlikeness);
}

static void inherit_ids(const FsIncidentList *stored, const GArray *marks, GArray *incidents)
{
    g_autoptr(GHashTable) marked = g_hash_table_new(g_int64_hash, g_int64_equal);
    for (size_t i = 0; i < marks->len; i++)
        g_hash_table_add(marked, &g_array_index(marks, FsMark, i).incident);
    g_autoptr(GArray) olds = spans_of(stored->incidents), news = spans_of(incidents);
    g_autoptr(GArray) pairs = overlapping_pairs(olds, news, marked);
    g_autoptr(GHashTable) taken = g_hash_table_new(NULL, NULL);
    g_array_sort(pairs, by_claim);
    for (size_t i = 0; i < pairs->len; i++) {
        const Pair *pair = &g_array_index(pairs, Pair, i);
        if (!pair->now->id && g_hash_table_add(taken, pair->old))
            pair->now->id = pair->old->id;
    }
}

GArray *fs_identify_incidents(FsIncidentList *stored, const GArray *marks, const GArray *incidents)
{
    GArray *identified = g_array_sized_new(false, false, sizeof(FsStoredIncident), incidents->len);
    for (size_t i = 0; i < incidents->len; i++)
        g_array_append_val(
            identified, ((FsStoredIncident){.incident = g_array_index(incidents, FsIncident, i)}));
    inherit_ids(stored, marks, identified);

    FsStoredIncident *all = (FsStoredIncident *)identified->data;
    g_autofree uint32_t *least_ids = g_new0(uint32_t, identified->len + 1);
    for (size_t i = 0; i < identified->len; i++) {
        all[i].id = all[i].id ? all[i].id : ++stored->last_id;
        uint32_t *least = &least_ids[all[i].incident.event];
        *least = *least ? MIN(*least, (uint32_t)all[i].id) : (uint32_t)all[i].id;
    }
    for (size_t i = 0; i < identified->len; i++)
        all[i].incident.event = all[i].incident.event ? least_ids[all[i].incident.event] : 0;
    return identified;
}
