/* The detector of CloudDet (Xu et al., 2019), section 4. Each point is judged from a window of the
 * L cells before it and itself: the window's period is found (period.c), STL splits it into trend,
 * season and residual (stl_kernel.c), and changes in the three are scored (clouddet_score.c).
 *
 * This file slides the window and keeps each series' past. The paper has no gaps. Here a gap keeps
 * its place in the window, so phase is kept, and one of L cells or more starts the series anew. */
#include "detect/clouddet.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "detect/clouddet_score.h"
#include "detect/clouddet_window.h"

enum {
    STATE_VERSION = 1,
    /* A block is scored in tiles, large enough that windows of one period fill the lanes. */
    TILE_ROWS = 256,
    TILE_COLUMNS = 32,
    LEAST_POINTS = 4,
};

/* A series' past. Saved as it is, in the machine's byte order, followed by its last L cells. */
typedef struct {
    int32_t version, window;
    int64_t next_cell;
    int32_t age; /* cells since the first point of this run, up to L */
    int32_t has_rhythm;
    FsClouddetRhythm rhythm;
    FsClouddetSlope slope;
} Past;

G_STATIC_ASSERT(sizeof(Past) == 48); /* no padding, so equal states are equal bytes */

static const FsClouddetSlope NO_SLOPE = {.period = -1};

typedef struct {
    bool scored, patchy;
    int period, gaps;
    float periodic;
    FsClouddetFit fit;
} Point;

typedef struct {
    FsDetectorOptions options;
    Past *pasts;
    float *recent; /* per series: its last L cells */
    FsClouddetWindows *windows;

    /* Per column of a tile: its recent cells and then its new ones, and a Point for each row. */
    float *lines;
    Point *points;
} Scorer;

typedef struct {
    size_t first_row, rows;
} Rows;

/* Three quarters of what one pattern alone can give, or a quarter where all three must agree. */
static float threshold(const FsDetectorOptions *options)
{
    const float *weights = options->weights;
    return options->aggregate == FS_AGGREGATE_MIN ? 0.25F
           : options->aggregate == FS_AGGREGATE_MAX
               ? 0.75F
               : 0.75F * MAX(MAX(weights[0], weights[1]), weights[2]);
}

static int warm_up(const FsDetectorOptions *options)
{
    return options->window + 1;
}

static Past no_past(int window)
{
    return (Past){.version = STATE_VERSION, .window = window, .slope = NO_SLOPE};
}

static float *recent_cells(const Scorer *scorer, size_t column)
{
    return scorer->recent + column * scorer->options.window;
}

static void *open_scorer(const FsDetectorOptions *options, size_t series, int64_t step)
{
    (void)step;
    int window = options->window;
    g_assert(window >= FS_CLOUDDET_LEAST_WINDOW && window <= FS_CLOUDDET_MOST_WINDOW);
    size_t tile_columns = MIN(series, TILE_COLUMNS);
    Scorer *scorer = g_new(Scorer, 1);
    *scorer = (Scorer){.options = *options,
                       .pasts = g_new(Past, series),
                       .recent = g_new(float, window *series),
                       .windows = fs_clouddet_windows_new(window + 1),
                       .lines = g_new(float, (window + TILE_ROWS) * tile_columns),
                       .points = g_new(Point, tile_columns * TILE_ROWS)};
    for (size_t column = 0; column < series; column++)
        scorer->pasts[column] = no_past(window);
    for (size_t i = 0; i < series * window; i++)
        scorer->recent[i] = NAN;
    return scorer;
}

static void close_scorer(void *opaque)
{
    Scorer *scorer = opaque;
    if (!scorer)
        return;
    fs_clouddet_windows_free(scorer->windows);
    g_free(scorer->pasts);
    g_free(scorer->recent);
    g_free(scorer->lines);
    g_free(scorer->points);
    g_free(scorer);
}

/* Lays out a column's recent cells, any that no block held, and its new rows. */
static void extend_line(Scorer *scorer, const FsBlock *block, size_t column, Rows rows, float *line)
{
    Past *past = &scorer->pasts[column];
    float *recent = recent_cells(scorer, column);
    int window = past->window;
    int64_t first_cell = block->first_cell + (int64_t)rows.first_row;
    int skipped = first_cell < past->next_cell ? window : MIN(first_cell - past->next_cell, window);
    for (int i = 0; i < window; i++)
        line[i] = i + skipped < window ? recent[i + skipped] : NAN;
    for (size_t row = 0; row < rows.rows; row++)
        line[window + row] = block->value[(rows.first_row + row) * block->stride + column];

    memcpy(recent, line + rows.rows, window * sizeof *recent);
    past->next_cell = first_cell + (int64_t)rows.rows;
    past->age = MIN(past->age + skipped, window);
    if (skipped > 0)
        past->slope = NO_SLOPE;
}

static int count_gaps(const float *cells, int count)
{
    int gaps = 0;
    for (int i = 0; i < count; i++)
        gaps += isnan(cells[i]) != 0;
    return gaps;
}

/* Just after a gap, the trend at the newest point would be a guess from far away. */
static bool has_near_points(const float *cells, int window, int period)
{
    int near = MIN(fs_stl_spans(period, window + 1).trend / 2, window);
    return 4 * count_gaps(cells + window - near, near) <= 3 * near;
}

static void start_point(Scorer *scorer, Past *past, const float *cells, Point *point)
{
    FsPeriod found = fs_clouddet_find_period(scorer->windows, cells, point->gaps);
    point->period = found.lag;
    /* With this many gaps, period and slope change as the gaps move through the window. */
    point->patchy = 8 * point->gaps > past->window + 1;
    if (point->patchy) {
        point->period = past->rhythm.settled ? past->rhythm.settled : found.lag;
    } else if (past->has_rhythm) {
        point->periodic = fs_clouddet_periodic_score(&past->rhythm, found, past->window + 1);
    } else {
        past->rhythm = fs_clouddet_first_rhythm(found);
        past->has_rhythm = true;
    }
    point->scored = point->gaps == 0 || has_near_points(cells, past->window, point->period);
    if (point->scored)
        fs_clouddet_start_fit(scorer->windows, cells, point->gaps, point->period, &point->fit);
}

static void start_column(Scorer *scorer, Past *past, const float *line, size_t rows, Point *points)
{
    int window = past->window, least_points = MAX(LEAST_POINTS, window / 3);
    int gaps = count_gaps(line, window);
    for (size_t row = 0; row < rows; row++) {
        const float *cells = line + row;
        if (gaps == window) {
            past->age = past->has_rhythm = 0;
            past->rhythm = (FsClouddetRhythm){0};
        }
        bool present = !isnan(cells[window]);
        points[row] = (Point){.gaps = gaps};
        if (present && past->age == window && window + 1 - gaps >= least_points)
            start_point(scorer, past, cells, &points[row]);
        past->age = MIN(past->age + 1, window);
        gaps += !present - (isnan(cells[0]) != 0);
    }
}

static void finish_column(Scorer *scorer, FsBlock *block, size_t column, Rows rows,
                          const Point *points)
{
    Past *past = &scorer->pasts[column];
    int count = past->window + 1;
    for (size_t row = 0; row < rows.rows; row++) {
        const Point *point = &points[row];
        size_t at = (rows.first_row + row) * block->stride + column;
        float expected = isnan(block->value[at]) ? 0 : block->value[at], trend = 0, spike = 0;
        double noise = 0;
        FsClouddetSlope slope = NO_SLOPE;
        if (point->scored) {
            const FsClouddetFit *fit = &point->fit;
            noise = fs_clouddet_noise(fit, point->period, count, point->gaps);
            if (!point->patchy) {
                slope = (FsClouddetSlope){point->period, fit->rise};
                trend = fs_clouddet_trend_score(past->slope, slope, fit->range, noise, count);
            }
            spike = fs_clouddet_spike_score(fit, noise);
            expected = fit->expected;
        }
        past->slope = slope;
        block->expected[at] = expected;
        block->spread[at] = (float)noise;
        block->periodic[at] = point->periodic;
        block->trend[at] = trend;
        block->spike[at] = spike;
        block->score[at] = fs_clouddet_aggregate(&scorer->options, point->periodic, trend, spike);
        block->alarm[at] = block->score[at];
        block->shift[at] = block->energy[at] = 0;
    }
}

static void score_tile(Scorer *scorer, FsBlock *block, size_t first_column, Rows rows)
{
    size_t columns = MIN(block->series - first_column, TILE_COLUMNS);
    for (size_t i = 0; i < columns; i++) {
        float *line = scorer->lines + i * (scorer->options.window + TILE_ROWS);
        extend_line(scorer, block, first_column + i, rows, line);
        start_column(scorer, &scorer->pasts[first_column + i], line, rows.rows,
                     scorer->points + i * TILE_ROWS);
    }
    fs_clouddet_finish_fits(scorer->windows);
    for (size_t i = 0; i < columns; i++)
        finish_column(scorer, block, first_column + i, rows, scorer->points + i * TILE_ROWS);
}

static void score(void *scorer, FsBlock *block)
{
    for (size_t row = 0; row < block->rows; row += TILE_ROWS)
        for (size_t column = 0; column < block->series; column += TILE_COLUMNS)
            score_tile(scorer, block, column, (Rows){row, MIN(block->rows - row, TILE_ROWS)});
}

static size_t state_size(const FsDetectorOptions *options)
{
    return sizeof(Past) + options->window * sizeof(float);
}

static void save(const void *opaque, size_t column, void *state)
{
    const Scorer *scorer = opaque;
    memcpy(state, &scorer->pasts[column], sizeof(Past));
    memcpy((char *)state + sizeof(Past), recent_cells(scorer, column),
           scorer->options.window * sizeof(float));
}

static bool load(void *opaque, size_t column, const void *state)
{
    Scorer *scorer = opaque;
    Past past;
    memcpy(&past, state, sizeof past);
    int window = scorer->options.window, settled = past.rhythm.settled;
    if (past.version != STATE_VERSION || past.window != window)
        return false;
    if (settled != 0 && (settled < FS_PERIOD_SHORTEST || settled > window / 2))
        return false;
    scorer->pasts[column] = past;
    memcpy(recent_cells(scorer, column), (const char *)state + sizeof past, window * sizeof(float));
    return true;
}

const FsDetector fs_clouddet_detector = {
    .name = "clouddet",
    .threshold = threshold,
    .warm_up = warm_up,
    .open = open_scorer,
    .score = score,
    .close = close_scorer,
    .state_size = state_size,
    .save = save,
    .load = load,
};
