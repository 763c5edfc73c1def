/* A running median, long enough to ignore a harmless burst. It keeps steps and ramps, but late. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { FS_LONGEST_LAG = 31, FS_LONGEST_MEDIAN = 2 * FS_LONGEST_LAG + 1 };

typedef struct {
    float latest[FS_LONGEST_MEDIAN], sorted[FS_LONGEST_MEDIAN];
    int32_t count, next; /* of those, and the place of the next in `latest` */
    int32_t missed;      /* steps since the last value */
    int32_t seen;        /* values, up to the length of the means below */
    float jitter;        /* the mean distance between neighbours, with jumps cut down */
    float wildness;      /* the root mean square distance from the median, bursts included */
} FsSmoother;

/* The median of the last 2 * lag + 1 values. It holds over a few missing ones, and then is NaN.
 * Only usual values count towards the noise. */
float fs_smoother_add(FsSmoother *smoother, int lag, float value, bool is_usual);

/* The value `age` values ago, which is less than `count`. */
float fs_smoother_raw(const FsSmoother *smoother, int lag, int age);

/* The deviation that noise alone gives the mean of the median over that many steps. */
float fs_smoother_error(const FsSmoother *smoother, int lag, float steps);
