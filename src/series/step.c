/* Missing samples make some intervals multiples of the step, and repeats make some tiny. So the
 * step is the shortest interval that is common and that covers a fair share of the time. */
#include "series/step.h"

#include <math.h>
#include <stdlib.h>

enum { INTERVALS = FS_STEP_SAMPLES - 1 };

typedef struct {
    size_t count;
    double time;
} Band;

static int by_size(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static Band band(const double *intervals, size_t count, double low, double high)
{
    Band found = {0};
    for (size_t i = 0; i < count && intervals[i] < high; i++)
        if (intervals[i] >= low)
            found = (Band){found.count + 1, found.time + intervals[i]};
    return found;
}

static double typical_interval(double *intervals, size_t count)
{
    qsort(intervals, count, sizeof *intervals, by_size);
    double covered[INTERVALS] = {0}, most = 0;
    for (size_t i = 0; i < count; i++) {
        bool repeated = i > 0 && intervals[i] == intervals[i - 1];
        Band near = repeated ? (Band){0} : band(intervals, count, intervals[i], 1.9 * intervals[i]);
        covered[i] = 6 * near.count >= count ? near.time : 0;
        most = fmax(most, covered[i]);
    }
    if (most == 0)
        return intervals[count / 2];
    size_t first = 0;
    while (4 * covered[first] < most)
        first++;

    /* Jitter spreads the intervals to both sides, so move to their middle. */
    Band near = band(intervals, count, intervals[first], 1.9 * intervals[first]);
    for (int round = 0; round < 3; round++) {
        double middle = near.time / (double)near.count;
        near = band(intervals, count, 0.5 * middle, 1.5 * middle);
    }
    return near.time / (double)near.count;
}

/* Rounds up unless it is close, since two samples in a cell do less harm than an empty cell. */
static int64_t usual_step(double interval)
{
    static const int64_t steps[] = {1,    2,    5,    10,    15,    20,    30,
                                    60,   120,  180,  300,   600,   900,   1200,
                                    1800, 3600, 7200, 10800, 14400, 21600, 43200};
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++)
        if (interval <= 1.15 * (double)steps[i])
            return steps[i];
    return MAX(llround(interval / FS_DAY), 1) * FS_DAY;
}

int64_t fs_series_step(const FsSeries *series)
{
    double intervals[INTERVALS];
    size_t count = 0;
    const FsTime *last = NULL;
    for (size_t i = 0; i < series->count && count < INTERVALS; i++) {
        if (isnan(series->values[i]))
            continue;
        if (last)
            intervals[count++] = (double)((uint64_t)series->times[i] - (uint64_t)*last) / 1e9;
        last = &series->times[i];
    }
    return count ? usual_step(typical_interval(intervals, count)) : 0;
}
