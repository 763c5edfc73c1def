/* What the ranking needs to know of some nodes. Of one without findings, that is only when it lived
 * and how high its series run, so a store ranks a fleet without reading its calm nodes. */
#pragma once

#include "fleet/record.h"

/* The ordinary ranges of all series of one metric. */
typedef struct {
    char *metric, *unit; /* the unit and the kind are those of the first */
    bool is_counter;
    double first_low, low; /* NaN while there is no high */
    GArray *highs;         /* of double */
    double width;          /* for fs_weigh_findings to keep; NaN at first */
} FsRange;

typedef struct {
    GArray *lives;     /* of FsLife, for each node in cluster order */
    GPtrArray *nodes;  /* their records, which it does not own; a calm node's may be NULL */
    GPtrArray *ranges; /* of FsRange, as they first occur */
    GHashTable *by_metric;
    GArray *steps; /* of FsStepCount */
} FsCensus;

typedef struct {
    int64_t first, last, step, unusual_gap; /* as in its record */
} FsLife;

typedef struct {
    int64_t step;
    size_t series;
} FsStepCount;

FsCensus *fs_census_new(void);
FsCensus *fs_census_of(FsNodeRecord *const *nodes, size_t count);
void fs_census_free(FsCensus *census);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsCensus, fs_census_free)

/* Adds an empty one if the metric is new. */
FsRange *fs_census_range(FsCensus *census, const char *metric, const char *unit, bool is_counter);

void fs_census_append(FsCensus *census, const FsCensus *more);

/* Of an array of FsCensus. */
FsCensus *fs_census_sum(const GPtrArray *parts);

typedef struct {
    size_t series;
    int64_t step; /* that of most series */
    int64_t first,
        last; /* the starts of the first and last cell; `last` is less if there is none */
} FsExtent;

FsExtent fs_census_extent(const FsCensus *census);

static inline const FsLife *fs_census_life(const FsCensus *census, size_t index)
{
    return &g_array_index(census->lives, FsLife, index);
}

static inline bool fs_life_has_cells(const FsLife *life)
{
    return life->last >= life->first;
}
