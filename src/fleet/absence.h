#pragma once

#include "fleet/census.h"

/* A node that stopped before the rest. */
typedef struct {
    size_t cluster, node; /* places among the censuses, and within that one */
    int64_t cells;        /* that it has missed */
} FsFinalStop;

/* FsFinalStop for those that no rollout or scale-down explains. `fleet` is the sum of `clusters`,
 * which holds an FsCensus for each. */
GArray *fs_find_final_stops(const FsCensus *fleet, const GPtrArray *clusters);

/* Decides which silences are faults. Adds a finding for each final stop, and removes those that the
 * whole fleet shares. `records` has that of every node that has either. Returns the seconds
 * for which the whole fleet sent nothing. */
int64_t fs_judge_absences(const FsCensus *fleet, const GPtrArray *clusters, const GArray *stops,
                          const GPtrArray *records);
