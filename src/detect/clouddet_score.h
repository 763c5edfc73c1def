/* CloudDet's three scores, each from 0 to 1, and their aggregate. */
#pragma once

#include "detect/clouddet_kernel.h"
#include "detect/detector.h"
#include "detect/period.h"

/* What the periodic score remembers. Part of the saved state. */
typedef struct {
    int32_t settled; /* the period that has held, or 0 */
    int32_t dissent; /* windows in a row that have had another */
    int32_t former;  /* the period that has lately vanished, or 0 */
    int32_t grace;   /* windows until `former` is forgotten */
} FsClouddetRhythm;

/* What the trend score remembers of the previous window. Part of the saved state. */
typedef struct {
    int32_t period;
    float rise;
} FsClouddetSlope;

/* A series' first window sets its rhythm without a score. */
FsClouddetRhythm fs_clouddet_first_rhythm(FsPeriod found);

/* Also brings `rhythm` up to date. */
float fs_clouddet_periodic_score(FsClouddetRhythm *rhythm, FsPeriod found, int count);

/* The spread to expect in the newest residual of a window with `gaps` among its `count` cells. */
double fs_clouddet_noise(const FsClouddetFit *fit, int period, int count, int gaps);

float fs_clouddet_trend_score(FsClouddetSlope before, FsClouddetSlope now, double range,
                              double noise, int count);
float fs_clouddet_spike_score(const FsClouddetFit *fit, double noise);
float fs_clouddet_aggregate(const FsDetectorOptions *options, float periodic, float trend,
                            float spike);
