/* Finds a steady rise or fall, whether it takes minutes or weeks. Each scale keeps the last few
 * means of twice as many steps as the one before. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "predict/smoother.h"

enum { FS_TREND_SCALES = 15, FS_TREND_POINTS = 24 };

typedef struct {
    float points[FS_TREND_POINTS];
    int64_t count;
    int64_t age;        /* the trend's steps when the last point came */
    int64_t fitted;     /* the count that the rest is for */
    float slope, level; /* per step, or 0 unless it is steady; and at the last point */
    float scatter;
} FsTrendScale;

typedef struct {
    FsTrendScale scales[FS_TREND_SCALES];
    int64_t steps;
} FsTrend;

typedef struct {
    float slope; /* per step */
    float level; /* now, with the smoother's lag made up */
    float steps; /* that it was measured over */
} FsCourse;

/* Takes the smoother's next median. */
void fs_trend_add(FsTrend *trend, float level);

/* Forgets the scales on which a gap that long would show. */
void fs_trend_skip(FsTrend *trend, int64_t steps);

/* A climb so steep and even that it shows before the median has caught up with it. Its slope is 0
 * if there is none. */
FsCourse fs_trend_quick_course(const FsTrend *trend, const FsSmoother *smoother, int lag,
                               float sign);

/* The steady courses in that direction (1 or -1) which `level` still follows, the shortest first.
 * Returns how many there are. */
int fs_trend_courses(FsTrend *trend, const FsSmoother *smoother, int lag, float level, float sign,
                     FsCourse courses[FS_TREND_SCALES]);
