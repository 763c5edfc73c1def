/* The table that --scores writes: a row for each cell that has a value. */
#pragma once

#include "series/grid.h"

#define FS_SCORES_HEADER                                                                           \
    "timestamp,node,metric,value,expected,score,periodic,trend,spike,node_score\n"

/* An FsBlockWriter. Rows come in time order, and then in the order of the node's series. */
void fs_scores_append(GString *text, const FsNode *node, const FsGridCursor *cursors,
                      const FsNodeBlock *block, int64_t from);
