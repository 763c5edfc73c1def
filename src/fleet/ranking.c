#include "fleet/ranking.h"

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

FsRanking fs_rank_census(const FsCensus *fleet, const GPtrArray *clusters, const GArray *stops,
                         int64_t from)
{
    FsRanking ranking = {.nodes = g_ptr_array_new(),
                         .incidents = fs_incidents_new(),
                         .extent = fs_census_extent(fleet)};
    for (guint i = 0; i < clusters->len; i++) {
        const GPtrArray *nodes = ((const FsCensus *)clusters->pdata[i])->nodes;
        for (guint j = 0; j < nodes->len; j++)
            if (nodes->pdata[j])
                g_ptr_array_add(ranking.nodes, nodes->pdata[j]);
    }
    ranking.blackout = fs_judge_absences(fleet, clusters, stops, ranking.nodes);
    for (guint i = 0; i < clusters->len; i++)
        fs_weigh_findings(fleet, clusters->pdata[i]);
    fs_mark_commonplace(fleet, (FsNodeRecord **)ranking.nodes->pdata, ranking.nodes->len);
    for (guint i = 0; i < ranking.nodes->len; i++)
        fs_incidents_gather(ranking.nodes->pdata[i], from, ranking.incidents);
    g_array_sort(ranking.incidents, by_gravity);
    ranking.events = fs_link_events(ranking.incidents);
    return ranking;
}

FsRanking fs_rank(GPtrArray *records, int64_t from)
{
    FsNodeRecord **nodes = (FsNodeRecord **)records->pdata;
    g_autoptr(GPtrArray) clusters = g_ptr_array_new_with_free_func((GDestroyNotify)fs_census_free);
    for (size_t first = 0, size; first < records->len; first += size) {
        size = fs_cluster_size(nodes + first, records->len - first);
        g_ptr_array_add(clusters, fs_census_of(nodes + first, size));
    }
    g_autoptr(FsCensus) fleet = fs_census_sum(clusters);
    g_autoptr(GArray) stops = fs_find_final_stops(fleet, clusters);
    FsRanking ranking = fs_rank_census(fleet, clusters, stops, from);
    g_ptr_array_unref(ranking.nodes);
    ranking.nodes = records;
    /* Mean scores order the calm nodes. */
    for (guint i = 0; i < records->len; i++)
        nodes[i]->score = fs_record_mean_score(nodes[i]);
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
