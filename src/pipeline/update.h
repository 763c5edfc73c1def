/* Brings stored nodes up to date with new samples.
 *
 * A node is scored again from the last checkpoint before its earliest change. So the next day and a
 * day that was missed take the same path, and both end as a scan of all the samples would. */
#pragma once

#include "pipeline/scan.h"
#include "store/stored.h"

typedef struct {
    FsShelf *shelf;
    const FsStored *stored;
    const FsScanOptions *options;
} FsUpdating;

/* Writes the samples, checkpoints and profiles of the nodes that change, and appends each as a new
 * FsStoredNode that is yet to meet its peers. Adds to `samples` those that were new or different.
 */
bool fs_update_nodes(const FsUpdating *updating, const GPtrArray *nodes, GPtrArray *updated,
                     uint64_t *samples, GError **error);

/* Cursors over all of a node's samples, with the steps and origins of its record. */
FsGridCursor *fs_stored_cursors(const FsNode *node, const FsNodeRecord *record);
