/* What a simulated node reports. A sample is a pure function of the seed, the node and the cell,
 * so samples can be drawn in any order, on any thread, with no memory of earlier ones. */
#pragma once

#include "simulate/layout.h"

typedef enum {
    FS_SIM_SPIKE,
    FS_SIM_STEP,
    FS_SIM_SKIPPED_JOB,
    FS_SIM_DRIFT,
    FS_SIM_STOP,
    FS_SIM_LEAK,
    FS_SIM_CHANGED_CYCLE,
    FS_SIM_FREEZE,
    FS_SIM_CLUSTER_EVENT,
    FS_SIM_FAULT_KINDS,
} FsSimFaultKind;

struct FsSimFault {
    FsSimFaultKind kind;
    int64_t first, last; /* cells */
    int64_t ramp;        /* cells until the fault has its full size; at least 1 */
    int metrics[2];      /* those that `shift` moves; they may be the same */
    double shift;        /* in noise units */
    double load_change;  /* as a share of the node's load */
};

/* Writes a value for each metric. False, with nothing written, where the node reports nothing. */
bool fs_sim_sample(const FsSimNode *node, int64_t cell, double *values);

/* The noise unit: the standard deviation of a series around its slowly moving level. */
double fs_sim_noise(const FsSimNode *node, int metric);

/* Seconds since the node's nightly job last began. */
int64_t fs_sim_job_age(const FsSimNode *node, int64_t cell);
