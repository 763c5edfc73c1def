/* A channel is one signed measure of surprise, such as the jump from the last few cells. It is held
 * against three memories of its own past:
 *
 *   unit    its mean size
 *   habit   a high quantile, for each direction: how far it goes every day or so
 *   record  the furthest that it has gone, fading over weeks
 *
 * Habit and record learn an epoch late, so that an anomaly is not its own precedent. */
#pragma once

#include "detect/online_clock.h"
#include "detect/online_math.h"
#include "detect/tuning.h"

/* A series that is mostly still has at least this share of its record as its unit. */
#define UNIT_FLOOR 0.01F

typedef struct {
    FsVec sum; /* of the open epoch's sizes */
    Sides open, waiting, habit;
    FsVec record, mean;
    FsVec unit; /* the mean, but never 0 */
    FsVec per_unit;
    Sides per_bar;
} Channel;

typedef struct {
    FsVec units;
    FsVec excess; /* 1 at the bar */
} Surprise;

/* `value` is 0 at a gap. */
FS_INLINE Surprise channel_step(Channel *channel, FsVec value)
{
    FsVec size = v_abs(value);
    channel->sum += size;
    sides_extend(&channel->open, value);
    return (Surprise){v_min(size * channel->per_unit, v_all(1e4F)),
                      (size + channel->unit) * sides_toward(channel->per_bar, value > 0)};
}

typedef struct {
    FsMask lanes; /* those that had a cell in it */
    FsMask young; /* too young to wait an epoch */
    FsVec per_cell, weight;
    FsVec rounding; /* the size of the arithmetic's own noise */
    FsVec habit_kept, caution;
    float record_kept;
} Epoch;

/* It moves half way up, in ratio, to what it has seen. */
FS_INLINE FsVec habit_learn(FsVec habit, FsVec seen, FsVec unit, const Epoch *epoch)
{
    habit = v_max(habit, unit);
    FsVec raised = habit * epoch->habit_kept * v_power(v_between(seen / habit, 1, 24), 0.5F);
    return v_max(v_select(epoch->young, v_max(seen, habit), raised), unit);
}

/* A habit of many units means a heavy tail, which needs more room above it. */
FS_INLINE FsVec bar_over(FsVec habit, const Channel *channel, const FsTuning *tuning)
{
    FsVec room = v_power(v_min(habit * channel->per_unit * 0.1F, v_all(1)), 0.25F);
    return v_max(tuning->over_habit * room * habit, tuning->over_unit * channel->unit);
}

/* `bar` raises this channel's bar above the others'. */
FS_INLINE void channel_review(Channel *channel, const Epoch *epoch, const FsTuning *tuning,
                              float bar)
{
    Channel next = {.waiting = channel->open};
    Sides seen = sides_select(epoch->young, channel->open, channel->waiting);
    /* A lively series' record only triples at a time, or one glitch would deafen it for weeks. */
    FsVec furthest = v_max(seen.up, seen.down);
    FsMask lively = ~epoch->young & (channel->mean > epoch->rounding);
    furthest = v_select(lively, v_min(furthest, 3 * channel->record), furthest);
    next.record = v_max(furthest, channel->record * epoch->record_kept);

    FsVec mean = channel->sum * epoch->per_cell;
    FsVec learnt = v_select(epoch->young, mean, v_min(mean, 8 * channel->unit));
    next.mean = channel->mean + epoch->weight * (learnt - channel->mean);
    next.unit = next.mean + UNIT_FLOOR * next.record + epoch->rounding;
    next.per_unit = 1 / next.unit;

    next.habit = (Sides){
        habit_learn(channel->habit.up, seen.up + next.unit, next.unit, epoch),
        habit_learn(channel->habit.down, seen.down + next.unit, next.unit, epoch),
    };
    FsVec lowering = 1 / (bar * epoch->caution);
    next.per_bar = (Sides){lowering / bar_over(next.habit.up, &next, tuning),
                           lowering / bar_over(next.habit.down, &next, tuning)};

    FsVec *to = (FsVec *)channel;
    const FsVec *from = (const FsVec *)&next;
#pragma GCC unroll 16
    for (size_t i = 0; i < sizeof next / sizeof(FsVec); i++)
        to[i] = v_select(epoch->lanes, from[i], to[i]);
}
