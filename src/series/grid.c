#include "series/grid.h"

#include <float.h>
#include <math.h>

#include "series/step.h"

enum { EARLY_SAMPLES = 9 };

static size_t next_sample(const FsGridCursor *cursor, size_t index)
{
    while (index < cursor->end && isnan(cursor->series->values[index]))
        index++;
    return index;
}

/* The first sample is often a start-up glitch, which would cost the rest their precision. */
static double early_median(const FsGridCursor *cursor)
{
    double sorted[EARLY_SAMPLES] = {0};
    size_t count = 0;
    for (size_t i = cursor->next; i < cursor->end && count < EARLY_SAMPLES;
         i = next_sample(cursor, i + 1)) {
        size_t place = count++;
        for (; place > 0 && sorted[place - 1] > cursor->series->values[i]; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = cursor->series->values[i];
    }
    return sorted[count / 2];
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
            .is_sparse = options->step && 2 * options->step <= fs_series_step(series),
        };
        cursor->next = cursor->previous = next_sample(cursor, 0);
        if (cursor->is_counter && cursor->next < cursor->end)
            cursor->next = next_sample(cursor, cursor->next + 1);
        cursor->origin = cursor->is_counter ? 0 : early_median(cursor);
        longest = MAX(longest, cursor->step);
    }
    for (size_t i = 0; i < node->series->len; i++)
        if (!cursors[i].step)
            cursors[i].step = longest ? longest : FS_MINUTE;
    return cursors;
}

static size_t first_of_cells_from(const FsGridCursor *cursor, int64_t time)
{
    return fs_series_find(cursor->series, fs_time_of(time + fs_floor_mod(-time, cursor->step)));
}

void fs_grid_confine(FsGridCursor *cursor, int64_t from, int64_t to)
{
    cursor->end = first_of_cells_from(cursor, to);
    cursor->next = next_sample(cursor, first_of_cells_from(cursor, from));
    if (!cursor->is_counter || cursor->next >= cursor->end)
        return;
    for (cursor->previous = cursor->next; cursor->previous-- > 0;)
        if (!isnan(cursor->series->values[cursor->previous]))
            return;
    cursor->previous = cursor->next;
    cursor->next = next_sample(cursor, cursor->next + 1);
}

int64_t fs_grid_next(const FsGridCursor *cursor)
{
    if (cursor->next >= cursor->end)
        return INT64_MAX;
    int64_t seconds = fs_time_seconds(cursor->series->times[cursor->next]);
    return seconds - fs_floor_mod(seconds, cursor->step);
}

/* What the samples of one cell add up to so far. */
typedef struct {
    double reading; /* NaN until there is one */
    double weight;
} Cell;

/* A running mean keeps equal samples equal, and its halves cannot overflow. */
static inline void add_to_mean(Cell *cell, double value, double weight)
{
    if (G_LIKELY(cell->weight == 0)) {
        *cell = (Cell){value, weight};
        return;
    }
    cell->weight += weight;
    cell->reading += (value / 2 - cell->reading / 2) * (2 * weight / cell->weight);
}

/* How far a counter rose before its reset is unknown, so that interval is left out. */
static inline void add_to_rate(Cell *cell, const FsSeries *series, size_t before, size_t now)
{
    double increase = series->values[now] - series->values[before];
    double seconds = (double)((uint64_t)series->times[now] - (uint64_t)series->times[before]) / 1e9;
    if (increase >= 0)
        add_to_mean(cell, fmin(increase / seconds, DBL_MAX), seconds);
}

/* Times are taken as unsigned distances from the block's start, which cannot overflow. */
static inline __attribute__((always_inline)) void fill(FsGridCursor *shared, FsBlock *block,
                                                       size_t column, size_t rows, bool is_counter)
{
    /* Local copies stay in registers. */
    FsGridCursor cursor = *shared;
    const FsSeries series = *cursor.series;
    double *readings = block->reading + column;
    float *values = block->value + column;
    const uint64_t step = (uint64_t)cursor.step * FS_NANOSECONDS,
                   start = (uint64_t)block->first_cell * step;
    const size_t stride = block->stride;
    const float limit = fabs(cursor.origin) > FS_LARGEST_CELL ? 0 : FS_LARGEST_CELL;
    uint64_t row_end = 0;
    size_t filled = 0;
    Cell cell = {NAN, 0};
    for (; cursor.next < cursor.end; cursor.next++) {
        double value = series.values[cursor.next];
        uint64_t time = (uint64_t)series.times[cursor.next] - start;
        if (isnan(value))
            continue;
        if (G_LIKELY(time >= row_end)) {
            size_t row = G_LIKELY(time - row_end < step) ? filled : time / step;
            if (row >= rows)
                break;
            filled = row + 1;
            row_end = filled * step;
            cell = (Cell){NAN, 0};
        }
        if (is_counter)
            add_to_rate(&cell, &series, cursor.previous, cursor.next);
        else
            add_to_mean(&cell, value, 1);
        cursor.previous = cursor.next;
        float centred = (float)(cell.reading - cursor.origin);
        readings[(filled - 1) * stride] = cell.reading;
        values[(filled - 1) * stride] =
            G_UNLIKELY(fabsf(centred) > limit) ? copysignf(limit, centred) : centred;
    }
    block->rows = MAX(block->rows, filled);
    *shared = cursor;
}

void fs_grid_fill(FsGridCursor *cursor, FsBlock *block, size_t column, int64_t end_cell)
{
    size_t rows = (size_t)(end_cell - block->first_cell);
    block->origin[column] = cursor->origin;
    if (rows == 0)
        return;
    if (cursor->is_counter)
        fill(cursor, block, column, rows, true);
    else
        fill(cursor, block, column, rows, false);
}
