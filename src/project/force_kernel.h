/* The two halves of t-SNE's gradient. Below, w is 1 / (1 + the squared distance) of two points. */
#pragma once

#include "project/affinity.h"
#include "project/tree.h"

typedef struct {
    /* For each point, the sum of affinity * w * its offset from the other. */
    void (*attract)(const FsAffinities *links, const FsPoint *points, size_t count, FsPoint *pull);
    /* For each point, the sum of w * w * its offset from the other. Returns the sum of every w. */
    double (*repel)(const FsTree *tree, FsPoint *push);
} FsForceKernel;

FS_KERNEL_DECLARE(FsForceKernel, fs_force_kernel);
