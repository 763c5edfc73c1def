#include "server/standings.h"

static void add_up(const FsSelection *selection, FsStanding *troubled)
{
    const FsCatalogue *catalogue = selection->catalogue;
    for (size_t i = 0; i < catalogue->troubled->len; i++)
        troubled[i].node = &fs_catalogue_troubled(catalogue, i)->listed;
    for (size_t i = 0; i < catalogue->incidents->len; i++) {
        const FsIncidentEntry *entry = fs_catalogue_incident(catalogue, i);
        if (fs_snapshot_muted_by(selection->snapshot, entry) ||
            !fs_selection_has_incident(selection, entry))
            continue;
        FsStanding *standing = &troubled[entry->node];
        standing->incidents++;
        standing->critical += entry->stored->incident.critical;
        standing->worst = standing->worst ? standing->worst : entry;
        for (size_t j = 0; j < entry->share_count; j++)
            standing->score += fs_selection_weight(selection, entry, j);
    }
}

FsStandings fs_standings_of(const FsSelection *selection, FsShelf *shelf)
{
    const FsCatalogue *catalogue = selection->catalogue;
    FsStandings standings = {.troubled = g_new0(FsStanding, catalogue->troubled->len + 1),
                             .shelf = shelf,
                             .scoring = g_array_new(false, false, sizeof(FsScored)),
                             .order = catalogue->order};
    add_up(selection, standings.troubled);
    for (uint32_t i = 0; i < catalogue->troubled->len; i++)
        if (standings.troubled[i].score > 0 && fs_selection_has_node(selection, i))
            g_array_append_val(standings.scoring,
                               ((FsScored){i, standings.troubled[i].score,
                                           fs_catalogue_troubled(catalogue, i)->mean_score}));
    g_array_sort(standings.scoring, fs_scored_order);
    if (memchr(selection->has_cluster, false, catalogue->clusters->len))
        standings.order = standings.own_order =
            fs_catalogue_order_of(catalogue, selection->datacenter, selection->cluster);
    standings.total = fs_node_order_count(standings.order);
    return standings;
}

void fs_standings_clear(FsStandings *standings)
{
    g_free(standings->troubled);
    g_array_unref(standings->scoring);
    fs_node_order_free(standings->own_order);
}

bool fs_standings_next(FsStandings *standings, FsStanding *standing, GError **error)
{
    if (standings->next_scoring < standings->scoring->len) {
        *standing =
            standings->troubled
                [g_array_index(standings->scoring, FsScored, standings->next_scoring++).index];
        return true;
    }
    while (standings->next_calm < standings->total) {
        const FsListed *node =
            fs_node_order_at(standings->order, standings->shelf, standings->next_calm++, error);
        if (!node)
            return false;
        *standing =
            node->troubled ? standings->troubled[node->troubled - 1] : (FsStanding){.node = node};
        if (!(standing->score > 0))
            return true;
    }
    return fs_shelf_damaged(standings->shelf, "a roster", error);
}
