#include "fleet/ranking.h"

#include "fleet/absence.h"
#include "fleet/commonplace.h"
#include "fleet/events.h"
#include "fleet/impact.h"

/* Both orders are stable, so ties stay in cluster, name and time order. */

static int by_node_score(const void *left, const void *right)
{
    const FsNodeRecord *a = *(FsNodeRecord *const *)left, *b = *(FsNodeRecord *const *)right;
    return (a->score < b->score) - (a->score > b->score);
}

static int by_gravity(const void *left, const void *right)
{
    const FsIncident *a = left, *b = right;
    return (a->score < b->score) - (a->score > b->score);
}

FsRanking fs_rank(GPtrArray *records, int64_t from)
{
    FsNodeRecord **nodes = (FsNodeRecord **)records->pdata;
    FsRanking ranking = {.nodes = records,
                         .incidents = fs_incidents_new(),
                         .blackout = fs_judge_absences(nodes, records->len)};
    fs_weigh_findings(nodes, records->len);
    fs_mark_commonplace(nodes, records->len);
    for (guint i = 0; i < records->len; i++) {
        fs_incidents_gather(nodes[i], from, ranking.incidents);
        /* Mean scores order the calm nodes. */
        nodes[i]->score = fs_record_mean_score(nodes[i]);
    }
    g_array_sort(ranking.incidents, by_gravity);
    ranking.events = fs_link_events(ranking.incidents);
    for (guint i = 0; i < ranking.incidents->len; i++) {
        const FsIncident *incident = &g_array_index(ranking.incidents, FsIncident, i);
        ((FsNodeRecord *)incident->node)->score += fs_incident_weight(incident);
    }
    g_ptr_array_sort(records, by_node_score);
    return ranking;
}

void fs_ranking_clear(FsRanking *ranking)
{
    g_clear_pointer(&ranking->incidents, g_array_unref);
    g_clear_pointer(&ranking->nodes, g_ptr_array_unref);
}
