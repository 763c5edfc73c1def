/* Nodes as vectors of their metrics over a range, for the cluster map. */
#pragma once

#include "server/selection.h"

typedef struct {
    size_t nodes, metrics, points;
    /* [node][metric][point]. Each metric is on one scale from 0 to 1 across the nodes, and a gap
     * holds the series' mean. */
    float *values;
    bool *present; /* [node][metric]: whether it has a value in the range */
} FsNodeVectors;

typedef struct {
    const FsStoredNode *node;
    double score;
} FsMapped;

/* `metrics` holds FsScored, and `nodes` FsMapped. */
bool fs_node_vectors_read(FsNodeVectors *vectors, FsShelf *shelf, const FsSelection *selection,
                          const GArray *nodes, const GArray *metrics, GError **error);
void fs_node_vectors_clear(FsNodeVectors *vectors);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsNodeVectors, fs_node_vectors_clear)
