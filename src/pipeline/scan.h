/* Both stages for a whole input: from its nodes to ranked incidents. */
#pragma once

#include <stdatomic.h>
#include <stdio.h>

#include "fleet/ranking.h"
#include "input/input.h"
#include "pipeline/scoring.h"
#include "store/shelf.h"

/* Appends a text for the block's cells that end after `from`. */
typedef void (*FsBlockWriter)(GString *text, const FsNode *node, const FsGridCursor *cursors,
                              const FsNodeBlock *block, int64_t from);

/* For a server, whose store may be behind what it has received. */
typedef struct {
    /* Both may be NULL. The first comes before each ranking. The second gives the second of a
     * node's last sample if the store lacks that, and else INT64_MIN. */
    bool (*prepare)(FsShelf *shelf, int64_t data_end, void *context, GError **error);
    int64_t (*newest)(const char *datacenter, const char *cluster, const char *node,
                      const FsLife *life, void *context);
    void *context;
    bool is_hasty;         /* nodes are not compared with peers that are not in the input */
    bool scores_unchanged; /* nodes of the input, too */
} FsLiveImport;

typedef struct {
    FsScoringOptions scoring;
    float threshold;
    int64_t from; /* seconds; what ends earlier is learnt from but not reported */
    int threads;
    FsProgress *progress;
    const atomic_bool *cancelled; /* or NULL; once it is set, an import fails soon */
    FsLiveImport live;

    /* If `file` is not NULL, it gets every block's text, node by node. */
    struct {
        FILE *file;
        const char *name;
        FsBlockWriter write;
    } cells;
} FsScanOptions;

/* The result does not depend on the number of threads. */
bool fs_scan(FsInput *input, const FsScanOptions *options, FsRanking *ranking, GError **error);
