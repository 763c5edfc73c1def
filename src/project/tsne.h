#pragma once

#include "project/neighbours.h"

/* Improves a first layout, of any scale, in which x varies. `near` has fs_affinity_neighbours. */
void fs_tsne(const FsNeighbours *near, float *x, float *y);
