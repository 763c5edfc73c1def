/* Follows one node's scored blocks, and sums them up in its record. */
#pragma once

#include "fleet/record.h"

typedef struct FsWatch FsWatch;

/* The cursors are fresh, and they and the node outlive the watch. `from` is the reported range's
 * start, in seconds. */
FsWatch *fs_watch_new(const FsNode *node, const FsGridCursor *cursors, float threshold,
                      int64_t from);
void fs_watch_block(FsWatch *watch, const FsNodeBlock *block);

/* Frees the watch. */
FsNodeRecord *fs_watch_finish(FsWatch *watch);
