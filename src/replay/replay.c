#include "replay/replay.h"

#include <math.h>

enum { CELLS_AT_ONCE = 1 << 17, MOST_ROWS = 256 };

typedef struct {
    FsCast *cast;
    FsPredictor *predictor;
    FsTally *tally;
    double *worst;

    double *latest;      /* for each series */
    int64_t *good_until; /* the cell at which that is stale */
    float *values, *limits;
} Run;

static double value_at(const Run *run, size_t series, int64_t cell)
{
    return cell < run->good_until[series] ? run->latest[series] : NAN;
}

static FsSloState judge(const Run *run, int64_t cell)
{
    FsSloState state = FS_SLO_UNKNOWN;
    for (size_t i = 0; i < run->cast->slos->len; i++) {
        FsCastSlo slo = g_array_index(run->cast->slos, FsCastSlo, i);
        double value = value_at(run, slo.series, cell);
        run->worst[i] = (slo.rule->is_upper ? fmax : fmin)(run->worst[i], value);
        if (!isnan(value))
            state =
                MAX(state, fs_slo_rule_is_broken(slo.rule, value) ? FS_SLO_VIOLATED : FS_SLO_MET);
    }
    return state;
}

static void run_row(Run *run, const FsBlock *block, size_t row)
{
    int64_t cell = block->first_cell + (int64_t)row;
    for (size_t i = 0; i < block->series; i++) {
        if (row >= block->rows || isnan(block->value[row * block->stride + i]))
            continue;
        run->latest[i] = block->reading[row * block->stride + i];
        run->good_until[i] = cell + g_array_index(run->cast->spans, int64_t, i);
    }
    bool has_value = false;
    for (size_t i = 0; i < run->cast->attributes->len; i++) {
        FsCastAttribute attribute = g_array_index(run->cast->attributes, FsCastAttribute, i);
        run->values[i] =
            (float)CLAMP(value_at(run, attribute.series, cell), -FS_LARGEST_CELL, FS_LARGEST_CELL);
        has_value |= !isnan(run->values[i]);
        /* Where a metric holds the limit, 0 stands for none, as it does in cAdvisor's. */
        double limit =
            attribute.limit_series == SIZE_MAX ? NAN : run->latest[attribute.limit_series];
        run->limits[i] = limit > 0 ? (float)MIN(limit, FS_LARGEST_CELL) : attribute.limit;
    }
    FsObservation observation = {cell, run->values, run->limits, judge(run, cell)};
    if (has_value || observation.slo != FS_SLO_UNKNOWN)
        fs_tally_observe(run->tally, run->predictor, &observation);
}

static int64_t next_time(const FsCast *cast)
{
    int64_t time = INT64_MAX;
    for (size_t i = 0; i < cast->cursors->len; i++)
        time = MIN(time, fs_grid_next(fs_cast_cursor(cast, i)));
    return time;
}

void fs_replay(FsCast *cast, int lookahead, double burst, FsTally *tally, double *worst)
{
    size_t series = cast->cursors->len, rows = CLAMP(CELLS_AT_ONCE / series, 1, MOST_ROWS);
    g_autoptr(FsPredictor) predictor =
        fs_predictor_new(&(FsPredictorOptions){(double)cast->step, lookahead, burst},
                         (FsComponentName *)cast->components->data, cast->components->len);
    g_autoptr(FsBlock) block = fs_block_new(series, cast->step, rows);
    g_autofree double *latest = g_new0(double, series);
    g_autofree int64_t *good_until = g_new(int64_t, series);
    g_autofree float *values = g_new(float, series), *limits = g_new(float, series);
    for (size_t i = 0; i < series; i++)
        good_until[i] = INT64_MIN;
    for (size_t i = 0; i < cast->slos->len; i++)
        worst[i] = NAN;
    fs_tally_init(tally, cast->components->len, cast->step, lookahead);
    Run run = {cast, predictor, tally, worst, latest, good_until, values, limits};
    for (int64_t time = next_time(cast); time != INT64_MAX;) {
        fs_block_clear(block, time / cast->step);
        for (size_t i = 0; i < series; i++)
            fs_grid_fill(fs_cast_cursor(cast, i), block, i, block->first_cell + (int64_t)rows);
        time = next_time(cast);
        for (size_t row = 0; row < (time == INT64_MAX ? block->rows : rows); row++)
            run_row(&run, block, row);
        /* A slow series' last sample still stands at the start of the next block. */
        if (time != INT64_MAX && time / cast->step < block->first_cell + 2 * (int64_t)rows)
            time = (block->first_cell + (int64_t)rows) * cast->step;
    }
    fs_tally_finish(tally);
}
