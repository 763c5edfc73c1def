/* t-SNE's joint probabilities, as a sparse symmetric matrix that sums to 1. */
#pragma once

#include "project/neighbours.h"

/* Point i's links are from start[i] up to start[i + 1]. Links of no weight pad each point's to a
 * multiple of FS_MOST_LANES. */
typedef struct {
    size_t *start;
    uint32_t *other;
    float *weight;
} FsAffinities;

/* The neighbours that each of `count` vectors needs. */
size_t fs_affinity_neighbours(size_t count);

FsAffinities fs_affinities_make(const FsNeighbours *near);
void fs_affinities_clear(FsAffinities *links);
