/* The expected value: four forecasts, each a shape plus a level of its own, mixed by how well each
 * has done. A series with no season thus pays nothing for the seasonal ones. */
#pragma once

#include "detect/online_clock.h"
#include "detect/online_math.h"

enum { FLAT, BY_DAY, BY_WEEK, BY_CYCLE, FORECASTS };

typedef struct {
    struct {
        FsVec level, home;       /* over hours, and over days */
        FsVec error, flat_error; /* fading sums over the cells where it had a shape */
        FsVec trust;
    } by[FORECASTS];
    /* The recent size of a miss. Levels move no faster than this, so that they hold through a spike
     * and catch up with a step of any size in the same time. */
    FsVec reach;
    FsVec lowest, highest;
    FsVec cyclic; /* 1 while there is a cycle that beats the calendar, and fading after */
} Forecast;

typedef struct {
    FsVec expected;
    FsVec routine; /* the part of it that the shapes add */
    FsVec shift;   /* of its level from home */
} Guess;

/* `shapes` are NaN where a forecast has none. */
FS_INLINE Guess forecast_guess(const Forecast *forecast, const FsVec shapes[FORECASTS])
{
    FsVec flat = forecast->by[FLAT].level, trust = v_all(1);
    FsVec lift = {0}, shift = flat - forecast->by[FLAT].home;
#pragma GCC unroll 4
    for (int i = BY_DAY; i < FORECASTS; i++) {
        __auto_type by = &forecast->by[i];
        FsMask ready = v_known(shapes[i]);
        lift += v_only(ready, by->trust * (by->level + shapes[i] - flat));
        shift += v_only(ready, by->trust * (by->level - by->home));
        trust += v_only(ready, by->trust);
    }
    FsVec share = 1 / trust;
    FsVec expected = v_clamp(flat + lift * share, forecast->lowest, forecast->highest);
    return (Guess){expected, expected - flat, shift * share};
}

FS_INLINE void forecast_learn(Forecast *forecast, const Cell *cell, const FsVec shapes[FORECASTS],
                              FsVec miss, FsVec shift, FsVec unit, const FsOnlinePace *pace)
{
    FsVec flat_miss = cell->one * (cell->value - forecast->by[FLAT].level);
    FsVec bound = 3 * forecast->reach, cap = 30 * unit;
    FsVec weight = cell_weight(cell, pace->level), flat_error = v_min(v_abs(flat_miss), cap);
    /* Levels are slow to leave home, and quick to return with the series. */
    FsMask returns = (v_abs(miss + shift) < 0.5F * v_abs(shift)) & (v_abs(shift) > 2 * unit);
    weight = v_max(v_only(returns, 0.3F * cell->one), weight);
    bound = v_select(returns, v_max(v_abs(shift), bound), bound);
    forecast->by[FLAT].level += weight * v_within(flat_miss, bound);
#pragma GCC unroll 4
    for (int i = BY_DAY; i < FORECASTS; i++) {
        __auto_type by = &forecast->by[i];
        FsMask ready = v_known(shapes[i]) & cell->present;
        FsVec own_miss = v_only(ready, cell->value - by->level - shapes[i]);
        by->level += weight * v_within(own_miss, bound);
        by->error += v_only(ready, v_min(v_abs(own_miss), cap) - by->error * pace->skill);
        by->flat_error += v_only(ready, flat_error - by->flat_error * pace->skill);
    }
#pragma GCC unroll 4
    for (int i = 0; i < FORECASTS; i++)
        fading_mean(&forecast->by[i].home, forecast->by[i].level, cell, pace->home);

    /* A cycle may be found at any time, and then starts from the series' mean. */
    FsMask no_cycle = cell->present & ~v_known(shapes[BY_CYCLE]);
    __auto_type cycle = &forecast->by[BY_CYCLE];
    FsMask leads = ~no_cycle & (cycle->trust > v_max(forecast->by[BY_DAY].trust, v_all(2)));
    fading_peak(&forecast->cyclic, v_only(leads, v_all(1)), cell, 1.F / 1000);
    cycle->level = v_select(no_cycle, forecast->by[FLAT].level, cycle->level);
    cycle->error = v_only(~no_cycle, cycle->error);
    cycle->flat_error = v_only(~no_cycle, cycle->flat_error);

    fading_mean(&forecast->reach, v_abs(miss), cell, pace->catch_up);
    /* A gap reads 0, the series' origin, which is within the range already. */
    forecast->lowest = v_min(forecast->lowest, cell->value);
    forecast->highest = v_max(forecast->highest, cell->value);
}

/* Trust is relative to the flat forecast's: a tenth less error earns 2.3 times as much. */
FS_INLINE void forecast_review(Forecast *forecast, FsMask lanes, FsVec unit)
{
    FsVec prior = 4 * unit + TINY;
    for (int i = BY_DAY; i < FORECASTS; i++) {
        __auto_type by = &forecast->by[i];
        FsVec skill = v_between((by->flat_error + prior) / (by->error + prior), 0.1F, 4);
        skill *= skill;
        skill *= skill;
        by->trust = v_select(lanes, skill * skill, by->trust);
    }
}
