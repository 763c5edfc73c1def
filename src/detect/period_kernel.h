/* The arithmetic behind period.c. */
#pragma once

#include <stdbool.h>

#include "base/cpu.h"

/* The kernel works on this many vectors at once, to hide the latency of each one's sum. */
enum { FS_PERIOD_CHAINS = 4, FS_PERIOD_PADDING = FS_PERIOD_CHAINS * FS_MOST_LANES };

/* Each array holds 2 * count + FS_PERIOD_PADDING floats, which start as 0. */
typedef struct {
    int count;
    int last_lag, last_bin;

    const float *level, *ramp; /* per point: a constant and a centred line, each of length 1 */
    const float *twice_cosine; /* per bin k: 2 cos(2 pi k / count) */

    float *detrended;
    float energy;       /* the sum of its squares */
    float *correlation; /* per lag, from 1 */
    float *power;       /* per bin, from 1: its share of the energy */

    /* Per lag: sums over the points that are left without the last, or the first, `lag`. */
    float *head_sum, *head_squares, *tail_sum, *tail_squares;
} FsPeriodWindow;

typedef struct {
    /* False if nothing but rounding error is left. The others need it to have been true. */
    bool (*detrend)(FsPeriodWindow *window, const float *values);
    void (*autocorrelation)(FsPeriodWindow *window);
    void (*periodogram)(FsPeriodWindow *window);
} FsPeriodKernel;

FS_KERNEL_DECLARE(FsPeriodKernel, fs_period_kernel);
