#include "pipeline/upgrade.h"

#include "pipeline/membership.h"
#include "store/format_1.h"

/* Adds the partition's nodes to the census of the fleet. */
static bool write_partition(FsShelf *shelf, FsStale stale, GHashTable *by_name, FsCensus *fleet,
                            GError **error)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new(), records = g_ptr_array_new();
    for (size_t i = 0; i < stale.names->len; i++) {
        FsStoredNode *node = g_hash_table_lookup(by_name, stale.names->pdata[i]);
        g_ptr_array_add(nodes, node);
        g_ptr_array_add(records, node->record);
        if (!fs_stored_node_write(shelf, node, error))
            return false;
    }
    g_autoptr(FsCensus) census = fs_census_of((FsNodeRecord **)records->pdata, records->len);
    fs_census_append(fleet, census);
    return fs_partition_write(shelf, stale.partition, nodes, error);
}

static bool write_nodes(FsShelf *shelf, const GPtrArray *nodes, GError **error)
{
    g_autoptr(FsOverview) overview = fs_overview_new();
    g_autoptr(FsMembership) membership = fs_membership_new(shelf, overview);
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    for (; overview->arrivals < nodes->len; overview->arrivals++) {
        FsStoredNode *node = nodes->pdata[overview->arrivals];
        g_hash_table_insert(by_name, node->record->name, node);
        if (!fs_membership_note(membership, NULL, node->record, error))
            return false;
    }
    g_autoptr(GArray) stale = fs_membership_take_stale(membership, NULL);
    g_autoptr(FsCensus) fleet = fs_census_new();
    for (size_t i = 0; i < stale->len; i++)
        if (!write_partition(shelf, g_array_index(stale, FsStale, i), by_name, fleet, error))
            return false;
    return fs_membership_finish(membership, overview, error) &&
           fs_overview_write(shelf, overview, fleet, error);
}

static bool upgrade_format_1(FsShelf *shelf, GError **error)
{
    g_autoptr(FsFormat1) old = fs_format_1_read(shelf, error);
    if (!old || old->generation == 0)
        return old;
    return fs_format_1_remove(shelf, old, error) && write_nodes(shelf, old->nodes, error) &&
           fs_incidents_write(shelf, old->list->incidents, old->list->last_id, error) &&
           fs_settings_write(shelf, &old->settings, error) &&
           fs_head_revise(shelf, old->generation, error);
}

bool fs_upgrade(FsShelf *shelf, bool *upgraded, GError **error)
{
    /* A look first, so as not to wait for an import into a store that needs nothing. */
    bool done = shelf->to->begin(shelf, false, error);
    shelf->to->abandon(shelf);
    done = done && (shelf->format == FS_STORE_FORMAT || shelf->to->begin(shelf, true, error));
    *upgraded = done && shelf->format < FS_STORE_FORMAT;
    if (*upgraded)
        done = *upgraded = upgrade_format_1(shelf, error) && shelf->to->commit(shelf, error);
    shelf->to->abandon(shelf);
    return done;
}
