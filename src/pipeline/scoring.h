/* The first stage for nodes in memory: samples to cells, cells to scores. */
#pragma once

#include "detect/detector.h"
#include "series/grid.h"

typedef struct {
    const FsDetector *detector;
    FsDetectorOptions detector_options;
    FsGridOptions grid;
    GTimeZone *zone; /* whose days and weeks the series follow */
} FsScoringOptions;

typedef struct {
    const FsNode *node;
    FsGridCursor *cursors; /* fresh from fs_grid_open */
    void *context;         /* for the visitor */
} FsScoringTask;

/* Gets each node's blocks in time order. Different nodes' blocks are interleaved. */
typedef void (*FsBlockVisitor)(const FsNodeBlock *block, void *context);

/* The nodes share vector lanes, which is faster than one at a time and gives the same scores. */
void fs_score_nodes(const FsScoringTask *tasks, size_t count, const FsScoringOptions *options,
                    FsBlockVisitor visit);
