/* One cell's way from value to scores, for a series in each lane. */
#include "detect/online_kernel.h"

#include "detect/online_state.h"

static void init(void *group)
{
    state_init(group);
}

/* A wild value, such as a sensor's error code, is surprise enough at this many usual misses, and
 * would otherwise stay in every memory for weeks. A series that has never moved has no such bound.
 */
FS_INLINE FsVec tame(const State *state, FsVec value, FsVec expected)
{
    FsVec unit = state->channels[MISS].unit, bound = 300 * (unit + state->forecast.reach);
    FsMask wild = (v_abs(value - expected) > bound) & (unit > 2 * state_rounding(state));
    return v_select(wild, expected + v_within(value - expected, bound), value);
}

FS_INLINE void measure(State *state, const Cell *cell, const Guess *guess, const FsOnlinePace *pace,
                       FsVec now[CHANNELS])
{
    now[JUMP] = cell->one * (cell->value - state->near);
    now[MISS] = cell->one * (cell->value - guess->expected);
    now[FAR] = cell->one * (cell->value - state->slow);
    now[MISS_RUN] = fading_mean(&state->miss_run, now[MISS], cell, 1.F / 4);
    now[MISS_LONG] = fading_mean(&state->miss_long, now[MISS], cell, pace->lasting);
    now[FAR_RUN] = fading_mean(&state->far_run, now[FAR], cell, 1.F / 10);
    now[ROUGH] = fading_mean(&state->rough, v_abs(now[JUMP]), cell, 1.F / 8) -
                 fading_mean(&state->calm, v_abs(now[JUMP]), cell, 1.F / 500);
    now[DRIFT] = cell->one * guess->shift;
}

FS_INLINE void follow(State *state, const Cell *cell, const FsVec now[CHANNELS],
                      const FsOnlinePace *pace)
{
    FsVec reach = state->forecast.reach;
    state->near += cell_weight(cell, 1.F / 3) * v_within(now[JUMP], 3 * reach);
    state->slow += cell_weight(cell, pace->slow) *
                   v_within(now[FAR], 2 * v_max(state->channels[FAR].unit, reach));
#pragma GCC unroll 2
    for (int i = 0; i < FS_SEASONS; i++)
        season_add(&state->seasons[i], cell, state->forecast.by[BY_DAY + i].level, now[MISS],
                   state->channels[MISS].unit);
}

/* Both are 1 at the bar. */
typedef struct {
    FsVec sudden, gradual;
} Excess;

FS_INLINE Excess judge(State *state, const Cell *cell, const Surprise surprises[CHANNELS],
                       FsVec miss, const FsOnlineRun *run)
{
    FsVec sudden = {0}, unit = state->channels[MISS].unit;
#pragma GCC unroll 8
    for (int i = 0; i < MISS_LONG; i++)
        sudden = v_max(surprises[i].excess, sudden);
    /* However it compares with other hours, a miss that this time of day or week has seen is none.
     */
    Sides seen = sides_max(state->seasons[FS_DAILY].precedent, state->seasons[FS_WEEKLY].precedent);
    FsVec precedent = run->tuning->over_precedent * (sides_toward(seen, miss > 0) + 2 * unit);
    sudden = v_min((v_abs(miss) + unit) / (precedent + TINY), sudden);
    sudden = v_only(cell->present & (state->age > FS_WARM_UP_CELLS), sudden);

    FsVec gradual = v_max(surprises[MISS_LONG].excess, surprises[DRIFT].excess);
    gradual = v_only(cell->present & (state->age > run->pace->tempo[FS_GRADUAL].warm_up), gradual);
    FsMask explained = (sudden >= 1) | ((state->settling > 0) & (gradual >= 1));
    state->settling = v_select(explained, v_all(run->pace->settling),
                               v_max(state->settling - cell->one, v_all(0)));
    return (Excess){sudden, v_only(state->settling == 0, gradual)};
}

/* Orders the cells that raise no alarm: from 0 up to, but not reaching, 1. */
FS_INLINE FsVec unrest(State *state, const Cell *cell, const Surprise surprises[CHANNELS],
                       const FsTuning *tuning)
{
    const float weights[CHANNELS] = {tuning->w_jump,    1,
                                     tuning->w_run,     tuning->w_far,
                                     tuning->w_far_run, tuning->w_rough,
                                     tuning->w_long,    tuning->w_drift};
    FsVec energy = {0}, novelty = {0};
#pragma GCC unroll 8
    for (int i = 0; i < CHANNELS; i++) {
        FsVec size = weights[i] * surprises[i].units;
        energy += size * size;
        if (i <= MISS_RUN)
            novelty =
                v_max(surprises[i].excess + tuning->novel_rec * surprises[i].novelty, novelty);
    }
    FsVec maturity =
        v_only(state->age > FS_WARM_UP_CELLS, state->age / (state->age + tuning->rank_young));
    FsVec now = v_sqrt(energy) * maturity;
    novelty = v_min(novelty, v_all(tuning->novel_cap)) * maturity;
    FsVec sum =
        now + tuning->echo * fading_peak(&state->echo, now, cell, 1 / tuning->echo_cells) +
        tuning->linger * fading_peak(&state->linger, v_min(now, v_all(tuning->linger_cap)), cell,
                                     1 / tuning->linger_cells) +
        tuning->novel * 4 * fading_peak(&state->novel, novelty, cell, 1 / tuning->novel_cells);
    /* Plain noise sums to about 20, and comes out near 0.02. */
    sum *= sum;
    return 0.999F * sum / (sum + 150 * 150);
}

/* The pattern that explains most of the cell gets the whole score. */
FS_INLINE void share_out(FsBlock *block, size_t at, FsVec score, const Guess *guess, FsVec miss,
                         const Excess *excess)
{
    FsMask up = miss > 0;
    FsVec size = v_abs(miss) + TINY;
    FsVec periodic = v_clamp(v_select(up, -guess->routine, guess->routine), v_all(0), size);
    FsVec spike = size - periodic;
    FsVec trend = v_max(v_select(up, guess->shift, -guess->shift), v_all(0));
    FsMask gradual = excess->gradual > v_max(excess->sudden, v_all(0.5F));
    trend = v_select(gradual, spike + v_abs(guess->shift), trend);
    spike = v_only(~gradual, spike);
    FsVec per_share = 1 / v_max(v_max(periodic, trend), spike);
    v_store(block->periodic + at, v_min(periodic * per_share, v_all(1)) * score);
    v_store(block->trend + at, v_min(trend * per_share, v_all(1)) * score);
    v_store(block->spike + at, v_min(spike * per_share, v_all(1)) * score);
}

FS_INLINE void score_cell(State *state, const FsOnlineRun *run, const FsOnlineMoment *moment,
                          size_t at)
{
    FsBlock *block = run->block;
    FsVec shapes[FORECASTS] = {[BY_DAY] = season_shape(state->day, FS_DAILY, moment),
                               [BY_WEEK] = season_shape(state->week, FS_WEEKLY, moment),
                               [BY_CYCLE] = v_load(block->expected + at)};
    Guess guess = forecast_guess(&state->forecast, shapes);

    FsVec value = v_load(block->value + at), unit = state->channels[MISS].unit;
    Cell cell = {.present = v_known(value)};
    cell.value = v_only(cell.present, tame(state, value, guess.expected));
    cell.one = v_only(cell.present, v_all(1));
    state->age += cell.one;
    cell.sample = cell.one / v_max(state->age, v_all(1));

    FsVec now[CHANNELS];
    Surprise surprises[CHANNELS];
    measure(state, &cell, &guess, run->pace, now);
#pragma GCC unroll 8
    for (int i = 0; i < CHANNELS; i++)
        surprises[i] = channel_step(&state->channels[i], now[i]);
    Excess excess = judge(state, &cell, surprises, now[MISS], run);
    forecast_learn(&state->forecast, &cell, shapes, now[MISS], unit, run->pace);
    follow(state, &cell, now, run->pace);

    /* The odds are the square of the excess, so the bar is at 0.5. */
    FsVec odds = v_min(v_max(excess.sudden, excess.gradual), v_all(1000));
    odds *= odds;
    FsVec alarm = odds / (1 + odds);
    FsVec score =
        v_select(alarm >= 0.5F, alarm, 0.5F * unrest(state, &cell, surprises, run->tuning));
    v_store(block->expected + at, guess.expected);
    v_store(block->spread + at, unit);
    v_store(block->shift + at, guess.shift);
    v_store(block->alarm + at, alarm);
    v_store(block->score + at, score);
    share_out(block, at, score, &guess, now[MISS], &excess);
}

static void score(void *group, const FsOnlineRun *run)
{
    unsigned mode = v_flush_subnormals();
    for (size_t row = 0; row < run->block->rows; row++) {
        const FsOnlineMoment *moment = &run->moments[row];
        state_advance(group, run->pace, run->tuning, moment, row ? moment - 1 : NULL);
        score_cell(group, run, moment, row * run->block->stride + run->column);
    }
    v_restore_mode(mode);
}

const FsOnlineKernel FS_KERNEL(fs_online_kernel) = {FS_LANES, sizeof(State) / sizeof(FsVec), init,
                                                    score};
