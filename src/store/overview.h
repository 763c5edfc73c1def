/* What a store holds, in one entry that grows with the clusters and metrics but not the nodes. */
#pragma once

#include "store/partitions.h"

typedef struct {
    char *name, *unit;
    bool is_counter;
} FsStoredMetric;

typedef struct {
    size_t arrivals; /* the nodes that ever came */
    FsExtent extent;
    GArray *metrics;    /* of FsStoredMetric */
    GArray *partitions; /* of FsPartition, by data centre, cluster and number */
} FsOverview;

/* Its arrays own the texts in them. */
FsOverview *fs_overview_new(void);
void fs_overview_free(FsOverview *overview);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsOverview, fs_overview_free)

/* An empty one for a new store. */
FsOverview *fs_overview_read(FsShelf *shelf, GError **error);

/* Takes the extent and the metrics from the census of all partitions first. */
bool fs_overview_write(FsShelf *shelf, FsOverview *overview, const FsCensus *fleet, GError **error);

static inline FsPartition *fs_overview_partition(const FsOverview *overview, size_t index)
{
    return &g_array_index(overview->partitions, FsPartition, index);
}
