/* All that the online detector knows of a series, and what changes in it as the clock turns. */
#pragma once

#include "detect/online_channel.h"
#include "detect/online_forecast.h"
#include "detect/online_season.h"

enum {
    /* Sudden. */
    JUMP, /* from the last few cells */
    MISS, /* from the expected value */
    RUN,  /* that over a few cells */
    HOLD, /* a longer run, with each cell clipped so that heavy tails do not hide it */
    /* Gradual. */
    LASTING, /* misses over hours */
    DRIFT,   /* the level of hours from that of days */
    CHANNELS,
};

/* Slow swings come too seldom to show how far they go, so their bar is higher. */
#define GRADUAL_BAR 1.35F

typedef struct {
    FsVec age; /* cells seen */
    struct {
        FsMask number;
        FsVec opened; /* at this age */
    } epoch[FS_TEMPOS];
    FsVec near, run, hold, lasting;
    FsVec settling; /* cells until a sudden change no longer explains a gradual one */
    FsVec echo, linger, usual_energy;
    Forecast forecast;
    Channel channels[CHANNELS];
    Season seasons[FS_SEASONS];
    Bucket day[FS_DAY_BUCKETS], week[FS_WEEK_BUCKETS];
} State;

static void state_init(State *state)
{
    memset(state, 0, sizeof *state);
    for (int i = 0; i < FS_DAY_BUCKETS; i++)
        state->day[i].shape = v_all(NAN);
    for (int i = 0; i < FS_WEEK_BUCKETS; i++)
        state->week[i].shape = v_all(NAN);
}

/* Misses this small are the rounding of single precision. */
FS_INLINE FsVec state_rounding(const State *state)
{
    return 1e-5F * v_abs(state->forecast.by[FLAT].home) + TINY;
}

static void epoch_turn(State *state, FsTempo tempo, int32_t now, const FsOnlinePace *pace,
                       const FsTuning *tuning)
{
    __auto_type open = &state->epoch[tempo];
    __auto_type beat = &pace->tempo[tempo];
    FsVec cells = state->age - open->opened;
    FsMask lanes = (open->number != now) & (cells > 0);
    open->number = (FsMask){0} + now;
    if (!v_bits(lanes))
        return;
    open->opened = v_select(lanes, state->age, open->opened);

    FsVec age = v_max(state->age, v_all(1)), epochs = age / (float)beat->cells;
    Epoch epoch = {
        .lanes = lanes,
        .young = age < beat->warm_up + (float)beat->cells / 2,
        .per_cell = 1 / v_max(cells, v_all(1)),
        .weight = cells * v_max(1 / age, v_all(pace->usual)),
        .rounding = state_rounding(state),
        /* A young series has a higher bar, and forgets its first surprises sooner. */
        .habit_kept = v_max(
            1 - beat->habit_lost * (1 + (tempo == FS_SUDDEN) * 10.F / (epochs + 10)), v_all(0.5F)),
        .caution = 1 + 2 / epochs,
        .record_kept = beat->record_kept,
    };
    int first = tempo == FS_SUDDEN ? 0 : LASTING, end = tempo == FS_SUDDEN ? LASTING : CHANNELS;
    for (int i = first; i < end; i++)
        channel_review(&state->channels[i], &epoch, tuning, tempo == FS_SUDDEN ? 1 : GRADUAL_BAR);
    if (tempo == FS_SUDDEN)
        forecast_review(&state->forecast, lanes, state->channels[MISS].unit);
}

/* `last` is the moment before, or NULL if it is not known. */
FS_INLINE void state_advance(State *state, const FsOnlinePace *pace, const FsTuning *tuning,
                             const FsOnlineMoment *moment, const FsOnlineMoment *last)
{
    if (!last || last->season[FS_DAILY].turn != moment->season[FS_DAILY].turn)
        season_turn(&state->seasons[FS_DAILY], state->day, FS_DAILY, pace, moment, state->age);
    if (!last || last->season[FS_WEEKLY].turn != moment->season[FS_WEEKLY].turn)
        season_turn(&state->seasons[FS_WEEKLY], state->week, FS_WEEKLY, pace, moment, state->age);
    for (int tempo = 0; tempo < FS_TEMPOS; tempo++)
        if (!last || last->epoch[tempo] != moment->epoch[tempo])
            epoch_turn(state, tempo, moment->epoch[tempo], pace, tuning);
}
