#include "detect/cycle.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

#include "base/time.h"

enum {
    HALF = FS_CYCLE_TICKS / 2,
    LONGEST_PERIOD = FS_CYCLE_TICKS / FS_CYCLE_TURNS - 1,
    LONGEST_TICK = 2 * FS_HOUR,
    LONGEST_GAP = FS_CYCLE_TICKS / 4,
    NEXT_CHECK = 4 * FS_CYCLE_TICKS, /* of a period that was found */
};

#define STRENGTH_TO_ADOPT 0.6F
#define STRENGTH_TO_KEEP 0.3F

static inline float tick_at(const FsCycle *cycle, uint32_t age_order)
{
    return cycle->ticks[(cycle->pushed + age_order) % FS_CYCLE_TICKS];
}

typedef float Turns __attribute__((vector_size(4 * sizeof(float))));
typedef int32_t TurnPlaces __attribute__((vector_size(4 * sizeof(int32_t))));

/* The history one, two and three periods before a position in it. */
static inline Turns periods_before(const FsCycle *cycle, float position)
{
    Turns positions = position - (Turns){1, 2, 3, 3} * cycle->period;
    TurnPlaces at = __builtin_convertvector(positions, TurnPlaces);
    Turns first = {tick_at(cycle, at[0]), tick_at(cycle, at[1]), tick_at(cycle, at[2])};
    Turns second = {tick_at(cycle, at[0] + 1), tick_at(cycle, at[1] + 1),
                    tick_at(cycle, at[2] + 1)};
    return first + (second - first) * (positions - __builtin_convertvector(at, Turns));
}

/* `phase` is from 0 at the open tick's start to 1 at its end. */
static inline float shape_at(const FsCycle *cycle, float phase)
{
    Turns seen = periods_before(cycle, FS_CYCLE_TICKS - 0.5F + phase) -
                 (Turns){cycle->means[0], cycle->means[1], cycle->means[2]};
    float low = MIN(seen[0], seen[1]), high = MAX(seen[0], seen[1]), third = MAX(seen[2], low);
    return MIN(third, high);
}

static void measure_means(FsCycle *cycle)
{
    for (int turn = 0; turn < FS_CYCLE_TURNS; turn++) {
        float end = FS_CYCLE_TICKS - (float)turn * cycle->period, start = end - cycle->period;
        float sum = 0;
        for (uint32_t i = (uint32_t)start; (float)i < end; i++)
            sum += tick_at(cycle, i) * (MIN((float)i + 1, end) - MAX((float)i, start));
        cycle->means[turn] = sum / cycle->period;
    }
}

static inline void push(FsCycle *cycle, float tick)
{
    cycle->ticks[cycle->pushed++ % FS_CYCLE_TICKS] = tick;
    if (cycle->period == 0)
        return;
    Turns leaving = periods_before(cycle, FS_CYCLE_TICKS - 1);
    Turns change = ((Turns){tick, leaving[0], leaving[1]} - leaving) / cycle->period;
    for (int turn = 0; turn < FS_CYCLE_TURNS; turn++)
        cycle->means[turn] += change[turn];
}

static void start_over(FsCycle *cycle)
{
    cycle->period = 0;
    cycle->pushed = 0;
    cycle->doublings = 0;
}

static void search(FsCycle *cycle, FsPeriodFinder *finder, int64_t step)
{
    float history[FS_CYCLE_TICKS];
    for (uint32_t i = 0; i < FS_CYCLE_TICKS; i++)
        history[i] = tick_at(cycle, i);
    FsPeriod found = fs_period_find(finder, history);
    int64_t tick_seconds = step << cycle->doublings;
    bool daily = fabsf(found.exact * (float)tick_seconds / FS_DAY - 1) < 0.05F;
    float needed = cycle->period > 0 ? STRENGTH_TO_KEEP : STRENGTH_TO_ADOPT;

    if (found.lag && found.lag <= LONGEST_PERIOD && found.strength >= needed && !daily) {
        cycle->period = found.exact;
        cycle->pushed = FS_CYCLE_TICKS;
        measure_means(cycle);
    } else if (2 * tick_seconds > LONGEST_TICK) {
        start_over(cycle);
    } else {
        for (size_t i = 0; i < HALF; i++)
            cycle->ticks[i] = (history[2 * i] + history[2 * i + 1]) / 2;
        cycle->period = 0;
        cycle->pushed = HALF;
        cycle->doublings++;
    }
}

/* Closes every tick that ends before the cell. */
static inline void advance(FsCycle *cycle, FsPeriodFinder *finder, int64_t cell, int64_t step)
{
    if (!cycle->started || (cell - cycle->tick_end) >> cycle->doublings > LONGEST_GAP) {
        *cycle = (FsCycle){.tick_end = cell + 1, .started = true};
        return;
    }
    while (cell >= cycle->tick_end) {
        push(cycle, cycle->count > 0    ? cycle->sum / cycle->count
                    : cycle->period > 0 ? cycle->means[0] + shape_at(cycle, 0.5F)
                                        : tick_at(cycle, FS_CYCLE_TICKS - 1));
        cycle->sum = cycle->count = 0;
        if (cycle->pushed == (cycle->period > 0 ? NEXT_CHECK : FS_CYCLE_TICKS))
            search(cycle, finder, step);
        cycle->tick_end += INT64_C(1) << cycle->doublings;
    }
}

void fs_cycle_follow(FsCycle *cycle, FsPeriodFinder *finder, const FsCycleRun *run)
{
    float sum = cycle->sum, count = cycle->count;
    for (size_t row = 0; row < run->rows; row++) {
        float value = run->value[row * run->stride], shape = NAN;
        int64_t cell = run->first_cell + (int64_t)row;
        if (!isnan(value)) {
            if (cell >= cycle->tick_end || !cycle->started) {
                cycle->sum = sum, cycle->count = count;
                advance(cycle, finder, cell, run->step);
                sum = count = 0;
            }
            if (cycle->period > 0) {
                float cells_left = (float)(cycle->tick_end - cell) - 0.5F;
                shape = shape_at(cycle, 1 - cells_left / (float)(1U << cycle->doublings));
            }
            sum += value;
            count++;
        }
        run->shape[row * run->stride] = shape;
    }
    cycle->sum = sum, cycle->count = count;
}
