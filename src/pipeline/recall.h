/* Brings back stored nodes' profiles: from the shelf, or by scoring a short history again. */
#pragma once

#include "pipeline/scoring.h"
#include "store/nodes.h"

typedef struct {
    const FsStoredNode *node;
    const uint32_t *wanted; /* or NULL for all series */
    FsNodeRecord *record;   /* to get the profile: the node's own, or one like it with `wanted` */
} FsRecall;

/* Several at once are faster than one at a time. */
bool fs_recall_profiles(FsShelf *shelf, const FsRecall *recalls, size_t count, bool with_detail,
                        const FsScoringOptions *options, GError **error);

/* Cursors over all of a node's samples, with the steps and origins of its record. */
FsGridCursor *fs_stored_cursors(const FsNode *node, const FsNodeRecord *record);
