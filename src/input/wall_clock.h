/* Turns what a zone's wall clocks showed into moments. */
#pragma once

#include "base/time.h"

/* Set `zone` and leave the rest zero. */
typedef struct {
    GTimeZone *zone;
    bool has_day;
    int64_t day, offsets[2]; /* the last day asked about, and the offsets before and after it */
} FsWallClock;

/* How many moments show that time, the earlier first: none in a skipped hour, two in a repeated. */
int fs_wall_clock_moments(FsWallClock *clock, FsTime wall, FsTime moments[2]);

/* Converts one series' times in place, settling a repeated hour by their order. On failure,
 * `doubtful` is a wall time that is skipped or that the order does not settle. */
bool fs_wall_clock_convert(GTimeZone *zone, FsTime *times, size_t count, FsTime *doubtful);
