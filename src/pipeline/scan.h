/* Both stages for a whole input: from its nodes to ranked incidents. */
#pragma once

#include <stdatomic.h>
#include <stdio.h>

#include "fleet/ranking.h"
#include "input/input.h"
#include "pipeline/scoring.h"

/* Appends a text for the block's cells that end after `from`. */
typedef void (*FsBlockWriter)(GString *text, const FsNode *node, const FsGridCursor *cursors,
                              const FsNodeBlock *block, int64_t from);

typedef struct {
    FsScoringOptions scoring;
    float threshold;
    int64_t from; /* seconds; what ends earlier is learnt from but not reported */
    int threads;
    FsProgress *progress;
    const atomic_bool *cancelled; /* or NULL; once it is set, an import fails soon */

    /* If `file` is not NULL, it gets every block's text, node by node. */
    struct {
        FILE *file;
        const char *name;
        FsBlockWriter write;
    } cells;
} FsScanOptions;

/* The result does not depend on the number of threads. */
bool fs_scan(FsInput *input, const FsScanOptions *options, FsRanking *ranking, GError **error);
