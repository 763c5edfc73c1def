#pragma once

#include <stddef.h>

/* The value that would stand at `rank` once sorted. Moves it there, with no larger value before it
 * and no smaller one after. None may be NaN. */
float fs_select(float *values, size_t count, size_t rank);

/* The value nearest to that share, from 0 to 1, of the way up. Reorders them. */
static inline float fs_quantile(float *values, size_t count, double share)
{
    return fs_select(values, count, (size_t)(share * (double)(count - 1) + 0.5));
}
