#include "pipeline/settle.h"

#include "base/error.h"
#include "base/parallel.h"
#include "fleet/peers.h"
#include "pipeline/recall.h"
#include "store/rollups.h"

typedef struct {
    FsShelf *shelf;
    const GArray *stale;
    GHashTable *at_hand;
    const FsScanOptions *options;
} Settling;

bool fs_check_not_cancelled(const FsScanOptions *options, GError **error)
{
    return !options->cancelled || !*options->cancelled ||
           fs_fail(error, FS_ERROR_SYSTEM, "the import was cancelled; nothing was stored");
}

/* Appends each FsStoredNode to `nodes`, and those that it had to read to `read`. They have their
 * means, unless there is haste. */
static bool gather(const Settling *settling, const GPtrArray *names, GPtrArray *nodes,
                   GPtrArray *read, GError **error)
{
    g_autofree FsRecall *recalls = g_new(FsRecall, names->len);
    for (size_t i = 0; i < names->len; i++) {
        FsStoredNode *node =
            settling->at_hand ? g_hash_table_lookup(settling->at_hand, names->pdata[i]) : NULL;
        if (!node) {
            if (!(node = fs_stored_node_read(settling->shelf, names->pdata[i], error)))
                return false;
            recalls[read->len] = (FsRecall){node, NULL, node->record};
            g_ptr_array_add(read, node);
        }
        g_ptr_array_add(nodes, node);
    }
    return settling->options->live.is_hasty ||
           fs_recall_profiles(settling->shelf, recalls, read->len, false,
                              &settling->options->scoring, error);
}

static bool settle(size_t index, void *context, GError **error)
{
    const Settling *settling = context;
    FsStale stale = g_array_index(settling->stale, FsStale, index);
    g_autoptr(GPtrArray) nodes = g_ptr_array_new(),
                         read = g_ptr_array_new_with_free_func((GDestroyNotify)fs_stored_node_free);
    if (!fs_check_not_cancelled(settling->options, error) ||
        !gather(settling, stale.names, nodes, read, error))
        return false;
    if (settling->options->live.is_hasty && read->len > 0)
        return fs_partition_write(settling->shelf, stale.partition, nodes, error);
    g_autofree FsNodeRecord **records = g_new(FsNodeRecord *, stale.names->len);
    /* Peers change nothing in a node but its findings. */
    g_autofree bool *was_calm_on_shelf = g_new(bool, stale.names->len);
    for (size_t i = 0, next_read = 0; i < nodes->len; i++) {
        bool was_read = next_read < read->len && read->pdata[next_read] == nodes->pdata[i];
        next_read += was_read;
        records[i] = ((FsStoredNode *)nodes->pdata[i])->record;
        was_calm_on_shelf[i] = was_read && records[i]->findings->len == 0;
    }
    g_autoptr(FsBands) bands = stale.partition->number == 0 ? fs_bands_new() : NULL;
    fs_compare_peers(records, nodes->len,
                     MAX(settling->options->threads / (int)settling->stale->len, 1), bands);
    if (bands && !fs_bands_write(settling->shelf, records[0], bands, error))
        return false;
    for (size_t i = 0; i < nodes->len; i++) {
        fs_record_drop_profiles(records[i]);
        if ((!was_calm_on_shelf[i] || records[i]->findings->len > 0) &&
            !fs_stored_node_write(settling->shelf, nodes->pdata[i], error))
            return false;
    }
    return fs_partition_write(settling->shelf, stale.partition, nodes, error);
}

bool fs_settle_partitions(FsShelf *shelf, const GArray *stale, GHashTable *at_hand,
                          const FsScanOptions *options, GError **error)
{
    return fs_parallel_for(stale->len, options->threads, settle,
                           &(Settling){shelf, stale, at_hand, options}, error);
}
