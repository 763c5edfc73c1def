/* The shape of a simulated fleet: where each node stands and what it is called. */
#pragma once

#include <stdbool.h>

#include "base/random.h"
#include "simulate/catalogue.h"

enum { FS_SIM_MOST_NODES = 100000000, FS_SIM_MOST_METRICS = 10000 };

typedef struct {
    uint64_t seed;
    int64_t nodes;
    int metrics;
    int64_t start, duration, step; /* seconds; the duration is at least one step */
    bool bursty;
    unsigned fault_kinds; /* a bit for each FsSimFaultKind that may be planted; 0 for all */
} FsSimOptions;

typedef struct {
    FsSimOptions options;
    int64_t cells; /* samples per series */
    int64_t clusters, clusters_per_datacenter;
} FsSimLayout;

typedef struct FsSimFault FsSimFault;

typedef struct {
    const FsSimLayout *layout;
    int64_t index, cluster, datacenter;
    const FsSimRole *role;
    int64_t clock_offset; /* of the data centre's working day from UTC */
    int64_t job_start;    /* seconds after local midnight */
    FsRandom own, shared; /* roots of the node's draws and of its cluster's */
    const FsSimFault *fault;
} FsSimNode;

typedef struct {
    char datacenter[FS_SIM_NAME_SIZE], cluster[FS_SIM_NAME_SIZE], node[FS_SIM_NAME_SIZE];
} FsSimNames;

FsSimLayout fs_sim_layout(const FsSimOptions *options);

/* A cluster's nodes are consecutive, and end where those of the next cluster begin. */
int64_t fs_sim_first_node(const FsSimLayout *layout, int64_t cluster);

/* The node points to the layout. */
FsSimNode fs_sim_healthy_node(const FsSimLayout *layout, int64_t index);

/* A node's name is unique in the fleet. */
FsSimNames fs_sim_names(const FsSimNode *node);

static inline int64_t fs_sim_time(const FsSimLayout *layout, int64_t cell)
{
    return layout->options.start + cell * layout->options.step;
}
