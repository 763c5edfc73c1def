/* The part that each series of a recorded application plays: an SLO, a limit, or an attribute. */
#pragma once

#include "input/input.h"
#include "predict/predictor.h"
#include "replay/rules.h"
#include "series/grid.h"

enum { FS_MOST_REPLAYED_SERIES = 50000 };

typedef struct {
    size_t series;       /* a place in `cursors`, like the next */
    size_t limit_series; /* SIZE_MAX if the limit is `limit` */
    float limit;         /* NaN for none */
} FsCastAttribute;

typedef struct {
    size_t series;
    const FsSloRule *rule;
} FsCastSlo;

typedef struct {
    GPtrArray *nodes; /* of FsNode */
    int64_t step;
    GArray *cursors; /* of FsGridCursor at that step, for every series of every node */
    GArray *spans;   /* of int64_t, for each: the steps that one of its samples stands for */

    GArray *components; /* of FsComponentName: the nodes that have an attribute */
    GArray *attributes; /* of FsCastAttribute, and beside it: */
    GArray *names;      /* of FsAttributeName */
    GArray *slos;       /* of FsCastSlo */
} FsCast;

/* Loads the input. `metrics`, if not NULL, are globs of the attributes to keep. */
bool fs_cast_load(FsCast *cast, FsInput *input, const FsRules *rules, const FsGridOptions *grid,
                  const char *const *metrics, GError **error);
void fs_cast_clear(FsCast *cast);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsCast, fs_cast_clear)

static inline FsGridCursor *fs_cast_cursor(const FsCast *cast, size_t series)
{
    return &g_array_index(cast->cursors, FsGridCursor, series);
}
