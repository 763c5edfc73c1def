#include "series/grid.h"

#include <float.h>
#include <math.h>

#include "series/step.h"

#define FLOAT_LIMIT 1e30

static size_t next_sample(const FsGridCursor *cursor, size_t index)
{
    while (index < cursor->end && isnan(cursor->series->values[index]))
        index++;
    return index;
}

FsGridCursor *fs_grid_open(const FsNode *node, const FsGridOptions *options)
{
    FsGridCursor *cursors = g_new(FsGridCursor, node->series->len);
    int64_t longest = 0;
    for (size_t i = 0; i < node->series->len; i++) {
        const FsSeries *series = &g_array_index(node->series, FsSeries, i);
        FsGridCursor *cursor = &cursors[i];
        *cursor = (FsGridCursor){
            .series = series,
            .step = options->step ? options->step : fs_series_step(series),
            .is_counter = fs_series_is_counter(series, &options->kinds),
            .end = fs_series_find(series, options->until),
            .origin = NAN,
        };
        cursor->next = cursor->previous = next_sample(cursor, 0);
        if (cursor->is_counter && cursor->next < cursor->end)
            cursor->next = next_sample(cursor, cursor->next + 1);
        longest = MAX(longest, cursor->step);
    }
    for (size_t i = 0; i < node->series->len; i++)
        if (!cursors[i].step)
            cursors[i].step = longest ? longest : FS_MINUTE;
    return cursors;
}

int64_t fs_grid_next(const FsGridCursor *cursor)
{
    if (cursor->next >= cursor->end)
        return INT64_MAX;
    int64_t seconds = fs_time_seconds(cursor->series->times[cursor->next]);
    return seconds - fs_floor_mod(seconds, cursor->step);
}

/* Both take the samples before `end`, and give NaN if those make no reading. */

static inline double take_mean(FsGridCursor *cursor, FsTime end)
{
    const FsTime *times = cursor->series->times;
    const double *values = cursor->series->values;
    double mean = values[cursor->next], count = 1;
    /* A running mean keeps equal samples equal, and its halves cannot overflow. */
    while ((cursor->next = next_sample(cursor, cursor->next + 1)) < cursor->end &&
           times[cursor->next] < end)
        mean += (values[cursor->next] / 2 - mean / 2) * (2 / ++count);
    return mean;
}

/* How far a counter rose before its reset is unknown, so that interval is left out. */
static inline double take_rate(FsGridCursor *cursor, FsTime end)
{
    const FsTime *times = cursor->series->times;
    const double *values = cursor->series->values;
    double increase = 0, seconds = 0;
    while (cursor->next < cursor->end && times[cursor->next] < end) {
        size_t now = cursor->next, before = cursor->previous;
        if (values[now] >= values[before]) {
            increase += values[now] - values[before];
            seconds += (double)((uint64_t)times[now] - (uint64_t)times[before]) / 1e9;
        }
        cursor->previous = now;
        cursor->next = next_sample(cursor, now + 1);
    }
    return seconds > 0 ? fmin(increase / seconds, DBL_MAX) : NAN;
}

static FsTime cell_start(int64_t cell, int64_t step)
{
    FsTime time;
    return __builtin_mul_overflow(cell * step, FS_NANOSECONDS, &time) ? INT64_MAX : time;
}

void fs_grid_fill(FsGridCursor *shared, FsBlock *block, size_t column, int64_t end_cell)
{
    /* Local copies stay in registers. */
    FsGridCursor cursor = *shared;
    const FsTime *times = cursor.series->times, end = cell_start(end_cell, cursor.step);
    int64_t cell = block->first_cell - 1;
    while (cursor.next < cursor.end && times[cursor.next] < end) {
        FsTime cell_end = cell_start(++cell + 1, cursor.step);
        if (times[cursor.next] >= cell_end) {
            cell = fs_floor_div(fs_time_seconds(times[cursor.next]), cursor.step);
            cell_end = cell_start(cell + 1, cursor.step);
        }
        double reading =
            cursor.is_counter ? take_rate(&cursor, cell_end) : take_mean(&cursor, cell_end);
        if (G_UNLIKELY(isnan(cursor.origin)))
            cursor.origin = reading;
        size_t at = (size_t)(cell - block->first_cell) * block->stride + column;
        block->reading[at] = reading;
        block->value[at] = (float)CLAMP(reading - cursor.origin, -FLOAT_LIMIT, FLOAT_LIMIT);
    }
    block->rows = MAX(block->rows, (size_t)(cell + 1 - block->first_cell));
    *shared = cursor;
}
