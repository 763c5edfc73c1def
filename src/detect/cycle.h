/* Forecasts a series from a period that the calendar does not know, such as a job every 50 minutes.
 *
 * A short history of ticks is searched for a period by CloudDet's method (detect/period.h). While
 * there is none, ticks are merged in pairs, so that one fixed history comes to try every scale from
 * three cells to a few days, and then starts over. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "detect/period.h"

/* The shape is the median of three cycles, so that one anomaly or step has no echo. */
enum { FS_CYCLE_TICKS = 128, FS_CYCLE_TURNS = 3 };

/* All zeros is a series with no past. */
typedef struct {
    float ticks[FS_CYCLE_TICKS]; /* a ring: the oldest is at `pushed`, once it is full */
    int64_t tick_end;            /* the first cell past the open tick */
    float sum, count;            /* of the open tick */
    float period;                /* in ticks; 0 while searching */
    float means[FS_CYCLE_TURNS]; /* of each of the last cycles, newest first */
    uint32_t pushed;
    uint32_t doublings; /* a tick is 1 << doublings cells */
    uint32_t started;
} FsCycle;

/* One column of a block. */
typedef struct {
    const float *value;
    float *shape;
    size_t stride, rows;
    int64_t first_cell, step;
} FsCycleRun;

/* Learns the run, and writes for each cell how far the cycle stands from its mean, judged by the
 * cells before it: NaN without a period. The finder is for FS_CYCLE_TICKS points. */
void fs_cycle_follow(FsCycle *cycle, FsPeriodFinder *finder, const FsCycleRun *run);
