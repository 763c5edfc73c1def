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
    FsGridCursor *cursors;
    void *context; /* for the visitor */
    /* Or NULL. Scoring goes on from it unless it is empty, and leaves the new state in it. */
    GByteArray *state;
} FsScoringTask;

/* Gets each node's blocks in time order. Different nodes' blocks are interleaved. */
typedef void (*FsBlockVisitor)(const FsNodeBlock *block, void *context);

/* The nodes share vector lanes, which is faster than one at a time and gives the same scores.
 * With `visit` NULL, only the series' states move on. */
void fs_score_nodes(const FsScoringTask *tasks, size_t count, const FsScoringOptions *options,
                    FsBlockVisitor visit);

/* Whether a saved state is of this release's detector, for a node like that. */
bool fs_scoring_can_resume(const GByteArray *state, const FsScoringOptions *options, size_t series,
                           int64_t first_step);

/* Cuts a node's state down to some of its series. They score as before, but the node starts anew.
 */
void fs_scoring_narrow(GByteArray *state, const FsScoringOptions *options, const uint32_t *wanted,
                       size_t count);
