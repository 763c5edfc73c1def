/* Finds the period of one window of evenly spaced values. */
#pragma once

#include <stddef.h>

enum { FS_PERIOD_LEAST_POINTS = 14, FS_PERIOD_SHORTEST = 3 };

typedef struct {
    int lag;        /* 0 for none, or from FS_PERIOD_SHORTEST to (count - 1) / 2 */
    float exact;    /* the lag, refined between samples */
    float strength; /* the window's correlation with itself at the lag: 1 for a perfect repeat */
} FsPeriod;

/* Working memory for windows of one length. Finders share nothing: use one per thread. */
typedef struct FsPeriodFinder FsPeriodFinder;

FsPeriodFinder *fs_period_finder_new(size_t count);
void fs_period_finder_free(FsPeriodFinder *finder);

/* `values` are `count` floats within +-1e37, oldest first. A window that holds a NaN, or is too
 * short, has no period. The result depends on `values` alone, whatever the vector width. */
FsPeriod fs_period_find(FsPeriodFinder *finder, const float *values);
