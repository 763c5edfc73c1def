/* Divides an input into the loads that one thread takes at a time. */
#pragma once

#include "input/input.h"

typedef struct {
    size_t first, end;  /* entries */
    GPtrArray *results; /* for the job to fill */
} FsLoad;

/* The end of the entries from `first` on whose profiles are in memory together: a few whole
 * clusters, or as much of one as is compared at once. */
size_t fs_wave_end(const FsInput *input, size_t first);

/* FsLoad for the entries from `first` and before `end`. Each has enough series to fill the vector
 * lanes well, unless that would leave some of so many threads idle. */
GArray *fs_plan_loads(const FsInput *input, size_t first, size_t end, int threads);

/* Of FsNode. */
GPtrArray *fs_load_nodes(FsInput *input, const FsLoad *load, GError **error);

/* Moves all loads' results, in order, to one array. */
GPtrArray *fs_gather_results(GArray *loads);
