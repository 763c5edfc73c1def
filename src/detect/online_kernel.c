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
    value = v_select(wild, expected + v_within(value - expected, bound), value);
    /* The very first is often a start-up glitch, and nothing could tell yet. The origin stands in.
     */
    return v_only(state->age > 0, value);
}

FS_INLINE void measure(State *state, const Cell *cell, const Guess *guess, const FsOnlinePace *pace,
                       FsVec now[CHANNELS])
{
    now[JUMP] = cell->one * (cell->value - state->near);
    now[MISS] = cell->one * (cell->value - guess->expected);
    now[RUN] = fading_mean(&state->run, now[MISS], cell, 1.F / 4);
    /* The long means leave out a level that is still on its way home, and any one cell's excess. */
    FsVec outward = v_lesser(now[MISS], now[MISS] + guess->shift);
    outward = v_within(outward, 6 * state->channels[MISS].unit);
    now[HOLD] = fading_mean(&state->hold, outward, cell, 1.F / 7);
    now[LASTING] = fading_mean(&state->lasting, now[MISS], cell, pace->lasting);
    now[DRIFT] = cell->one * guess->shift;
}

FS_INLINE void follow(State *state, const Cell *cell, const FsVec now[CHANNELS])
{
    state->near += cell_weight(cell, 1.F / 3) * v_within(now[JUMP], 3 * state->forecast.reach);
#pragma GCC unroll 2
    for (int i = 0; i < FS_SEASONS; i++)
        season_add(&state->seasons[i], cell, state->forecast.by[BY_DAY + i].level, now[MISS],
                   state->channels[MISS].unit);
}

/* Both are 1 at the bar. */
typedef struct {
    FsVec sudden, gradual;
} Excess;

/* What stays below a bar every day must not add up with other series' doing the same. */
FS_INLINE FsVec sharpened(FsVec excess)
{
    FsVec below = v_min(excess, v_all(1));
    return excess * below * below;
}

FS_INLINE FsVec over_precedent(const State *state, FsVec miss, const FsTuning *tuning)
{
    FsVec unit = state->channels[MISS].unit;
    Sides seen = sides_max(state->seasons[FS_DAILY].precedent, state->seasons[FS_WEEKLY].precedent);
    return (v_abs(miss) + unit) /
           (tuning->over_precedent * (sides_toward(seen, miss > 0) + 1.8F * unit) + TINY);
}

/* However it compares with other hours, a miss is none if this time of the day or week has seen as
 * much, or if it brings the series home. On the first day, a smooth rise may be the morning's. */
FS_INLINE FsVec after_excuses(const State *state, FsVec excess, const FsVec now[CHANNELS],
                              FsVec jump_excess, const FsOnlineRun *run)
{
    FsVec unit = state->channels[MISS].unit;
    FsVec size = v_abs(now[MISS]) + unit, from_home = 2 * v_abs(now[MISS] + now[DRIFT]) + unit;
    excess *= v_min(from_home / (size + TINY), v_all(1));
    excess = v_min(sharpened(over_precedent(state, now[MISS], run->tuning)), excess);
    FsMask first_day = state->age < run->pace->season[FS_DAILY].cells;
    return v_select(first_day, v_min(excess, 1.3F * jump_excess), excess);
}

/* A cycle that follows no clock, such as garbage collection, has its edges a little early or late.
 */
FS_INLINE FsMask is_mistimed_edge(const State *state, const Cell *cell, FsVec miss)
{
    const Forecast *forecast = &state->forecast;
    Sides jumps = state->channels[JUMP].habit;
    FsVec slack = 2 * state->channels[MISS].unit;
    return (forecast->cyclic > 0.3F) & (v_abs(miss) < 1.5F * v_max(jumps.up, jumps.down)) &
           (cell->value > forecast->lowest - slack) & (cell->value < forecast->highest + slack);
}

FS_INLINE Excess judge(State *state, const Cell *cell, const Surprise surprises[CHANNELS],
                       const FsVec now[CHANNELS], const FsOnlineRun *run)
{
    FsVec sudden =
        v_max(v_max(surprises[JUMP].excess, surprises[MISS].excess), surprises[RUN].excess);
    sudden = v_only(~is_mistimed_edge(state, cell, now[MISS]), sudden);
    /* A long run needs more cells to learn what is usual. */
    sudden = v_max(v_only(state->age > 4 * FS_WARM_UP_CELLS, surprises[HOLD].excess), sudden);
    sudden = after_excuses(state, sudden, now, surprises[JUMP].excess, run);
    sudden = v_only(cell->present & (state->age > FS_WARM_UP_CELLS), sudden);

    FsVec lasting =
        v_min(surprises[LASTING].excess, 1.5F * over_precedent(state, now[LASTING], run->tuning));
    FsVec gradual = sharpened(v_max(lasting, surprises[DRIFT].excess));
    gradual = v_only(cell->present & (state->age > run->pace->tempo[FS_GRADUAL].warm_up), gradual);
    FsMask explained = (sudden >= 1) | ((state->settling > 0) & (gradual >= 1));
    state->settling = v_select(explained, v_all(run->pace->settling),
                               v_max(state->settling - cell->one, v_all(0)));
    return (Excess){sudden, v_only(state->settling == 0, gradual)};
}

/* The square of the cell's short surprises, in units. */
FS_INLINE FsVec energy_of(const Surprise surprises[CHANNELS], const FsTuning *tuning)
{
    FsVec jump = surprises[JUMP].units, run = tuning->run_weight * surprises[RUN].units;
    return jump * jump + run * run;
}

/* Energy against the series' own mean energy, so that a node's spiky series do not drown the rest.
 */
FS_INLINE FsVec relative_energy(State *state, const Cell *cell, FsVec energy)
{
    energy = v_only(state->age > FS_WARM_UP_CELLS, v_min(energy, v_all(1e4F)));
    FsVec relative = energy / (state->usual_energy + 5);
    fading_mean(&state->usual_energy, energy, cell, 1.F / 5000);
    return relative;
}

/* The score orders a series' moments by how much they deserve a look. Trouble comes in clusters, so
 * it stays somewhat raised for a while after a surprise. */
FS_INLINE FsVec score_of(State *state, const Cell *cell, FsVec energy,
                         const Surprise surprises[CHANNELS], FsVec away, const FsTuning *tuning)
{
    FsVec maturity = v_only(state->age > FS_WARM_UP_CELLS, state->age / (state->age + 8));
    FsVec lasting = tuning->lasting_weight * surprises[LASTING].units;
    FsVec now = v_sqrt(energy + lasting * lasting) * maturity;
    FsVec distance = v_min(v_abs(away) * state->channels[MISS].per_unit, v_all(1e4F)) * maturity;
    FsVec echo = fading_peak(&state->echo, now, cell, 1 / tuning->echo_cells);
    FsVec linger = fading_peak(&state->linger, v_min(now, v_all(tuning->linger_cap)), cell,
                               1 / tuning->linger_cells);
    FsVec sum = tuning->away_weight * distance + tuning->echo_weight * echo +
                tuning->linger_weight * linger;
    /* Noise comes out near 0.02, and a cell that just raises an alarm near 0.5. */
    FsVec odds = sum * (1 / (1.45F * tuning->linger_weight * tuning->linger_cap));
    odds *= odds;
    odds *= odds;
    return odds / (1 + odds);
}

/* The pattern that explains most of the cell gets the whole score. */
FS_INLINE void share_out(FsBlock *block, size_t at, FsVec score, const Guess *guess,
                         const FsVec now[CHANNELS], const Excess *excess)
{
    FsMask up = now[MISS] > 0;
    FsVec size = v_abs(now[MISS]) + TINY;
    /* The routine's part is where the expected value moved and the series did not. */
    FsVec jump = v_max(v_select(up, now[JUMP], -now[JUMP]), v_all(0));
    FsVec periodic = v_clamp(v_select(up, -guess->routine, guess->routine), v_all(0),
                             v_max(size - jump, v_all(0)));
    FsVec spike = size - periodic;
    FsVec trend = v_max(v_select(up, guess->shift, -guess->shift), v_all(0));
    FsMask gradual = excess->gradual > v_max(excess->sudden, v_all(0.5F));
    trend = v_select(gradual, size + v_abs(guess->shift), trend);
    spike = v_only(~gradual, spike);
    FsVec most = v_max(v_max(periodic, trend), spike), per_share = score / most;
    v_store(block->periodic + at,
            v_select(periodic < most, v_min(periodic * per_share, score), score));
    v_store(block->trend + at, v_select(trend < most, v_min(trend * per_share, score), score));
    v_store(block->spike + at, v_select(spike < most, v_min(spike * per_share, score), score));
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
    Excess excess = judge(state, &cell, surprises, now, run);
    forecast_learn(&state->forecast, &cell, shapes, now[MISS], now[DRIFT], unit, run->pace);
    follow(state, &cell, now);

    /* The odds are the square of the excess, so the bar is at 0.5. */
    FsVec odds = v_min(v_max(excess.sudden, excess.gradual), v_all(1000));
    odds *= odds;
    FsVec energy = energy_of(surprises, run->tuning);
    FsVec score = score_of(state, &cell, energy, surprises, now[MISS] + now[DRIFT], run->tuning);
    v_store(block->expected + at, guess.expected);
    v_store(block->spread + at, unit);
    v_store(block->shift + at, guess.shift);
    v_store(block->energy + at, relative_energy(state, &cell, energy));
    v_store(block->alarm + at, odds / (1 + odds));
    v_store(block->score + at, score);
    share_out(block, at, score, &guess, now, &excess);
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
