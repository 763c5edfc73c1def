/* The time, place and metrics that a request is about, and the scores within them. */
#pragma once

#include "pipeline/trace.h"
#include "server/call.h"

typedef struct {
    const FsSnapshot *snapshot;
    FsCatalogue *catalogue; /* the snapshot's */
    FsFrame frame;
    const char *datacenter, *cluster; /* NULL for any */
    bool *has_cluster;                /* for each of the catalogue's clusters */
    bool *hidden;                     /* for each of the catalogue's metrics */
} FsSelection;

/* `from` and `to` are the range if the request names none. */
bool fs_selection_read_within(FsSelection *selection, const FsCall *call, int64_t from, int64_t to,
                              GError **error);
bool fs_selection_read(FsSelection *selection, const FsCall *call, GError **error);
void fs_selection_clear(FsSelection *selection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsSelection, fs_selection_clear)

/* For a node with incidents, by its place among those. */
bool fs_selection_has_node(const FsSelection *selection, size_t node);

/* Whether it touches the range and has a metric that is not hidden, wherever its node is. */
bool fs_selection_has_incident(const FsSelection *selection, const FsIncidentEntry *entry);

/* An incident's weight is spread evenly over its time. This is a finding's within the selection. */
double fs_selection_weight(const FsSelection *selection, const FsIncidentEntry *entry,
                           size_t finding);

typedef struct {
    uint32_t index;
    double score, tie_break;
} FsScored;

/* For sorting FsScored, the highest first. */
int fs_scored_order(const void *left, const void *right);

/* FsScored for up to `most` of the node's series that are not hidden, the highest first. */
GArray *fs_selection_series(const FsSelection *selection, const FsStoredNode *node, size_t most,
                            size_t *total);

/* The same for the metrics that are not hidden, by their scores in the chosen place. */
GArray *fs_selection_metrics(const FsSelection *selection, size_t most);
