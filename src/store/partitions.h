/* A partition is a cluster, or as much of one as is compared at once. It has two rollups of its
 * nodes: a roster, to list them, and a census, to rank them. */
#pragma once

#include "fleet/census.h"
#include "store/nodes.h"

typedef struct {
    char *datacenter, *cluster;
    size_t number; /* within its cluster, from 0 */
    size_t nodes;
    uint64_t samples;
    double top_score; /* the highest mean score of a node */
} FsPartition;

typedef struct {
    char *name;
    size_t arrival, series;
    double mean_score;
    int64_t start, end; /* past its last cell */
} FsMember;

/* Writes both rollups of these FsStoredNode, which are in order of name, and sets the counts. */
bool fs_partition_write(FsShelf *shelf, FsPartition *partition, const GPtrArray *nodes,
                        GError **error);
bool fs_partition_remove(FsShelf *shelf, const FsPartition *partition, GError **error);

/* Of FsMember, in order of name. */
GArray *fs_roster_read(FsShelf *shelf, const FsPartition *partition, GError **error);

/* It has the records of the nodes with findings, which are appended to `records` to own them. */
FsCensus *fs_census_read(FsShelf *shelf, const FsPartition *partition, GPtrArray *records,
                         GError **error);

static inline bool fs_partitions_share_cluster(const FsPartition *a, const FsPartition *b)
{
    return g_str_equal(a->cluster, b->cluster) && g_str_equal(a->datacenter, b->datacenter);
}
