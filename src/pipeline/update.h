/* Brings stored nodes up to date with new samples.
 *
 * A node is scored again from the last checkpoint before its earliest change. So the next day and a
 * day that was missed take the same path, and both end as a scan of all the samples would. */
#pragma once

#include "pipeline/scan.h"
#include "store/nodes.h"

typedef struct {
    FsShelf *shelf;
    const FsScanOptions *options;
} FsUpdating;

typedef struct {
    FsStoredNode *before; /* NULL for a new node */
    FsStoredNode *now; /* with its means and alarms, yet to meet its peers and be written; NULL if
                          it is gone */
} FsUpdated;

void fs_updated_free(FsUpdated *updated);

/* Writes the samples, checkpoints and profiles of the nodes that change, and appends an FsUpdated
 * for each. Adds to `samples` those that were new or different. */
bool fs_update_nodes(const FsUpdating *updating, const GPtrArray *nodes, GPtrArray *updated,
                     uint64_t *samples, GError **error);

/* The same for the stored nodes of these names, less their samples before that second. */
bool fs_expire_nodes(const FsUpdating *updating, const GPtrArray *names, int64_t before,
                     GPtrArray *updated, GError **error);
