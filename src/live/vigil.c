#include "live/vigil.h"

#include <math.h>

#include "store/incidents.h"

enum { STALE_AGE = 5 * FS_MINUTE, RECALLING_MICROSECONDS = 400000 };

/* However slight an incident was, it is weighed again when its evidence has doubled. */
#define MOST_GROWTH 2.0
#define LEAST_GROWTH 1.02

static bool look_at_due(FsVigil *vigil, FsLooking *looking, int64_t now, GError **error)
{
    FsShelf *shelf = looking->shelf;
    const GPtrArray *nodes = looking->pending->nodes;
    int64_t recalls_until = 0;
    bool done = true;
    vigil->has_more = false;
    for (size_t i = 0; done && i < nodes->len; i++) {
        FsPendingNode *node = nodes->pdata[i];
        if (!node->is_unseen)
            continue;
        int64_t newest = fs_time_seconds(node->newest);
        node->is_stale = newest < now - STALE_AGE;
        bool is_due = !node->is_stale && fs_lookout_is_due(node->lookout, newest);
        if (is_due && fs_lookout_needs_store(node->lookout)) {
            if (!recalls_until) {
                recalls_until = g_get_monotonic_time() + RECALLING_MICROSECONDS;
                done = shelf->to->begin(shelf, false, error);
            } else if (g_get_monotonic_time() > recalls_until) {
                vigil->has_more = true;
                continue;
            }
        }
        done = done && (!is_due || fs_look_at(looking, node, error));
        node->is_unseen = !done;
    }
    fs_looking_finish(looking);
    shelf->to->abandon(shelf);
    return done;
}

static bool may_have_turned_critical(const FsPendingNode *node)
{
    return fs_lookout_growth(node->lookout) >=
           CLAMP(FS_CRITICAL_SCORE / node->open_score, LEAST_GROWTH, MOST_GROWTH);
}

/* Any import lengthens a silence, so one that is critical needs none of its own. */
static bool is_missed_urgently(const FsPendingNode *node)
{
    return node->open_score < FS_CRITICAL_SCORE ? may_have_turned_critical(node)
                                                : isinf(fs_lookout_growth(node->lookout));
}

static bool is_urgent(const FsPendingNode *node, bool wants_warnings)
{
    bool is_followed =
        node->open_score >= FS_NEARLY_CRITICAL_SCORE ||
        (node->open_score > 0 && (wants_warnings || !fs_lookout_is_stirring(node->lookout)));
    return node->is_fresh && (is_followed || may_have_turned_critical(node));
}

bool fs_vigil_keep(FsVigil *vigil, FsLooking *looking, int64_t now, GError **error)
{
    if (!look_at_due(vigil, looking, now, error))
        return false;
    const GPtrArray *nodes = looking->pending->nodes;
    int64_t latest = MIN(fs_time_seconds(looking->pending->newest), now);
    g_autoptr(GHashTable) bereft = g_hash_table_new(NULL, NULL);
    g_autoptr(GPtrArray) newcomers = g_ptr_array_new();
    g_ptr_array_set_size(vigil->urgent, 0);
    g_ptr_array_set_size(vigil->stale, 0);
    for (size_t i = 0; i < nodes->len; i++) {
        FsPendingNode *node = nodes->pdata[i];
        bool is_missed = !node->is_stale && node->lookout &&
                         fs_lookout_miss(node->lookout, latest - fs_time_seconds(node->newest));
        if (node->is_stale) {
            g_ptr_array_add(vigil->stale, node);
        } else if (node->lookout && (is_missed ? is_missed_urgently(node)
                                               : is_urgent(node, looking->wants_warnings))) {
            g_ptr_array_add(vigil->urgent, node);
            if (is_missed)
                g_hash_table_add(bereft, node->cluster);
        } else if (node->stored < 0 && node->is_fresh) {
            g_ptr_array_add(newcomers, node);
        }
    }
    /* A node that stops is no fault if another has taken its place. */
    for (size_t i = 0; g_hash_table_size(bereft) > 0 && i < newcomers->len; i++)
        if (g_hash_table_contains(bereft, ((FsPendingNode *)newcomers->pdata[i])->cluster))
            g_ptr_array_add(vigil->urgent, newcomers->pdata[i]);
    return true;
}

void fs_vigil_catch_up(FsLooking *looking, FsPendingNode *const *nodes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!nodes[i]->is_stale && !fs_lookout_needs_store(nodes[i]->lookout))
            fs_look_at(looking, nodes[i], NULL);
    fs_looking_finish(looking);
}

/* A divergence is found only when all peers are stored, so it says nothing of one node's samples.
 */
static bool read_open_scores(const FsLooking *looking, GError **error)
{
    g_autoptr(FsIncidentList) list = fs_incidents_read(looking->shelf, error);
    const GPtrArray *nodes = looking->pending->nodes;
    for (size_t i = 0; list && i < nodes->len; i++)
        ((FsPendingNode *)nodes->pdata[i])->open_score = 0;
    for (size_t i = 0; list && i < list->incidents->len; i++) {
        const FsIncident *incident = &g_array_index(list->incidents, FsStoredIncident, i).incident;
        const FsFinding *lead = fs_incident_lead(incident);
        if (incident->pattern == FS_DIVERGENT ||
            !fs_incident_is_open_at(incident, incident->node->last + incident->node->step))
            continue;
        FsPendingNode *node = g_hash_table_lookup(looking->pending->by_name, incident->node->name);
        if (node && (node->open_score == 0 || (lead->form == FS_STOP && lead->unfinished)))
            node->open_score = (float)incident->score;
    }
    return list;
}

bool fs_vigil_learn(FsLooking *looking, FsPendingNode *const *nodes, size_t count, bool is_round,
                    GError **error)
{
    for (size_t i = 0; i < count; i++) {
        FsPendingNode *node = nodes[i];
        g_autoptr(FsStoredNode) stored = NULL;
        if (node->lookout && !node->is_stale &&
            !fs_stored_node_find(looking->shelf, node->name, &stored, error))
            return false;
        if (node->lookout)
            fs_lookout_note_stored(node->lookout, stored ? stored->record : NULL);
        node->is_fresh = node->is_stale = false;
        if (is_round)
            fs_pending_release(looking->pending, node,
                               fs_lookout_needs_store(node->lookout)
                                   ? -FS_ALL_TIME
                                   : fs_lookout_place(node->lookout));
    }
    return read_open_scores(looking, error);
}
