#include "pipeline/rerank.h"

#include "fleet/ranking.h"
#include "pipeline/identity.h"

typedef struct {
    FsShelf *shelf;
    const FsOverview *overview;
    const FsLiveImport *live;
    GPtrArray *clusters; /* of FsCensus */
    GArray *starts;      /* of size_t: the place of each cluster's first partition */
    GPtrArray *records;  /* that those point to */
} Counting;

/* A node whose samples are still on their way to the store has not stopped. */
static bool lengthen_lives(const Counting *counting, const FsPartition *partition, FsCensus *census,
                           GError **error)
{
    g_autoptr(GArray) roster = fs_roster_read(counting->shelf, partition, error);
    for (size_t i = 0; roster && i < roster->len; i++) {
        FsLife *life = &g_array_index(census->lives, FsLife, i);
        int64_t newest = counting->live->newest(partition->datacenter, partition->cluster,
                                                g_array_index(roster, FsMember, i).name, life,
                                                counting->live->context);
        if (fs_life_has_cells(life) && newest > life->last)
            life->last = newest - fs_floor_mod(newest, life->step);
    }
    return roster;
}

static bool read_clusters(const Counting *counting, GError **error)
{
    GPtrArray *clusters = counting->clusters;
    for (size_t i = 0; i < counting->overview->partitions->len; i++) {
        const FsPartition *partition = fs_overview_partition(counting->overview, i);
        g_autoptr(FsCensus) census =
            fs_census_read(counting->shelf, partition, counting->records, error);
        if (!census ||
            (counting->live->newest && !lengthen_lives(counting, partition, census, error)))
            return false;
        if (partition->number > 0) {
            fs_census_append(clusters->pdata[clusters->len - 1], census);
        } else {
            g_ptr_array_add(clusters, g_steal_pointer(&census));
            g_array_append_val(counting->starts, i);
        }
    }
    return true;
}

/* A final stop is a finding on a node that may have had none, and so no record in its census. */
static bool read_stopped(const Counting *counting, const GArray *stops, GError **error)
{
    g_autoptr(GArray) roster = NULL;
    const FsPartition *listed = NULL;
    for (size_t i = 0; i < stops->len; i++) {
        FsFinalStop stop = g_array_index(stops, FsFinalStop, i);
        void **record =
            &((FsCensus *)counting->clusters->pdata[stop.cluster])->nodes->pdata[stop.node];
        if (*record)
            continue;
        const FsPartition *partition = fs_overview_partition(
            counting->overview, g_array_index(counting->starts, size_t, stop.cluster));
        for (; stop.node >= partition->nodes; partition++)
            stop.node -= partition->nodes;
        if (!roster || partition != listed) {
            g_clear_pointer(&roster, g_array_unref);
            listed = partition;
            roster = fs_roster_read(counting->shelf, partition, error);
        }
        g_autoptr(FsStoredNode) node =
            roster ? fs_stored_node_read(counting->shelf,
                                         g_array_index(roster, FsMember, stop.node).name, error)
                   : NULL;
        if (!node)
            return false;
        *record = g_steal_pointer(&node->record);
        g_ptr_array_add(counting->records, *record);
    }
    return true;
}

/* Such a node gets its stop when its last samples are stored. */
static void drop_stops_of_lengthened(GArray *stops, const GPtrArray *clusters)
{
    guint kept = 0;
    for (size_t i = 0; i < stops->len; i++) {
        FsFinalStop stop = g_array_index(stops, FsFinalStop, i);
        const FsCensus *census = clusters->pdata[stop.cluster];
        if (((FsNodeRecord *)census->nodes->pdata[stop.node])->last ==
            fs_census_life(census, stop.node)->last)
            g_array_index(stops, FsFinalStop, kept++) = stop;
    }
    g_array_set_size(stops, kept);
}

static bool write_incidents(FsShelf *shelf, const GArray *incidents, GError **error)
{
    g_autoptr(FsIncidentList) stored = fs_incidents_read(shelf, error);
    g_autoptr(GArray) marks = stored ? fs_stored_marks(shelf, error) : NULL;
    if (!marks)
        return false;
    g_autoptr(GArray) identified = fs_identify_incidents(stored, marks, incidents);
    return fs_incidents_write(shelf, identified, stored->last_id, error);
}

bool fs_rerank(FsShelf *shelf, FsOverview *overview, const FsLiveImport *live, GError **error)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)fs_record_free),
                         clusters = g_ptr_array_new_with_free_func((GDestroyNotify)fs_census_free);
    g_autoptr(GArray) starts = g_array_new(false, false, sizeof(size_t));
    Counting counting = {shelf, overview, live, clusters, starts, records};
    if ((live->prepare && !live->prepare(shelf, overview->extent.series ? overview->extent.last : 0,
                                         live->context, error)) ||
        !read_clusters(&counting, error))
        return false;
    g_autoptr(FsCensus) fleet = fs_census_sum(clusters);
    g_autoptr(GArray) stops = fs_find_final_stops(fleet, clusters);
    if (!read_stopped(&counting, stops, error))
        return false;
    drop_stops_of_lengthened(stops, clusters);
    g_auto(FsRanking) ranking = fs_rank_census(fleet, clusters, stops, FS_ALL_TIME);
    return write_incidents(shelf, ranking.incidents, error) &&
           fs_overview_write(shelf, overview, fleet, error);
}
