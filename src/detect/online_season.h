/* What a series does at each time of the day, or of the week. */
#pragma once

#include <math.h>

#include "detect/online_clock.h"
#include "detect/online_math.h"

typedef struct {
    FsVec shape;        /* the value less its level; NaN until first seen */
    PackedSides misses; /* the fading record of the detector's misses at this time */
} Bucket;

typedef struct {
    FsMask turn, bucket; /* the open one */
    FsVec sum, count, usual;
    Sides misses;
    Sides precedent; /* the record of the open bucket and its neighbours */
} Season;

static const float least_season_weight[FS_SEASONS] = {0.2F, 0.4F};

static const float record_gain[FS_SEASONS] = {1, 0.5F};

/* A record halves each period. With a gain below 1, a miss has to come again before the record
 * takes in all of it. */
FS_INLINE FsVec record_learn(FsVec record, FsVec seen, FsVec slack, float gain)
{
    FsVec base = v_max(record, slack) + TINY;
    return v_max(record / 2,
                 v_min(seen, 1.4F * base * v_power(v_between(seen / base, 1, 1e4F), gain)));
}

/* Learns the open bucket, for lanes that share it. The shape moves no further than the series has
 * missed at this time before, so that a lone anomaly has no echo and a new routine is learnt. */
FS_INLINE void season_learn(Season *season, Bucket *bucket, FsMask lanes, FsVec weight, float gain)
{
    FsVec slack = 2 * season->usual;
    Sides old = sides_unpack(bucket->misses);
    FsVec seen = season->sum / v_max(season->count, v_all(1));
    FsVec change = v_clamp(seen - bucket->shape, -(old.down + slack), old.up + slack);
    FsVec shape = v_select(v_known(bucket->shape), bucket->shape + weight * change, seen);
    Sides misses = {record_learn(old.up, season->misses.up, slack, gain),
                    record_learn(old.down, season->misses.down, slack, gain)};
    /* What has come once is no routine yet, so its absence is excused. */
    Sides absence = {v_min(season->misses.down, -seen), v_min(season->misses.up, seen)};
    misses = sides_select(v_known(bucket->shape), misses, sides_max(absence, misses));
    bucket->shape = v_select(lanes, shape, bucket->shape);
    bucket->misses = sides_pack(sides_select(lanes, misses, old));
}

/* Closes the open bucket of each lane that has moved on, and opens the moment's. */
FS_INLINE void season_turn(Season *season, Bucket *buckets, FsSeason which,
                           const FsOnlinePace *pace, const FsOnlineMoment *moment, FsVec age)
{
    int32_t now = moment->season[which].bucket;
    int32_t before = moment->season[which].before, after = moment->season[which].after;
    FsMask moved = season->turn != moment->season[which].turn;
    FsVec weight = v_clamp(pace->season[which].cells / (age + 1), v_all(least_season_weight[which]),
                           v_all(0.5F));
    /* Read before it is learnt, since a miss may not excuse itself. */
    Sides earlier = sides_unpack(buckets[before].misses);

    /* One pass, unless lanes were loaded from states that stopped at different times. */
    for (FsMask waiting = moved & (season->count > 0); v_bits(waiting);) {
        int32_t open = season->bucket[__builtin_ctz(v_bits(waiting))];
        FsMask lanes = waiting & (season->bucket == open);
        season_learn(season, &buckets[open], lanes, weight, record_gain[which]);
        waiting &= ~lanes;
    }

    FsMask adjacent = season->turn == moment->season[which].turn - 1;
    earlier = sides_select(adjacent, earlier, sides_unpack(buckets[before].misses));
    Sides around =
        sides_max(sides_unpack(buckets[now].misses), sides_unpack(buckets[after].misses));
    season->precedent = sides_select(moved, sides_max(earlier, around), season->precedent);
    season->misses = sides_select(moved, (Sides){0}, season->misses);
    season->sum = v_only(~moved, season->sum);
    season->count = v_only(~moved, season->count);
    season->turn = (FsMask){0} + moment->season[which].turn;
    season->bucket = (FsMask){0} + now;
}

/* NaN where this time has not been seen yet. The slope within a bucket is the lesser of those to
 * its neighbours, so that a wave is smooth and the start of a job stays sharp. */
FS_INLINE FsVec season_shape(const Bucket *buckets, FsSeason which, const FsOnlineMoment *moment)
{
    __auto_type place = &moment->season[which];
    FsVec own = buckets[place->bucket].shape;
    FsVec in = own - buckets[place->before].shape, out = buckets[place->after].shape - own;
    return own + v_only(v_known(in + out), v_lesser(in, out)) * place->offset;
}

FS_INLINE void season_add(Season *season, const Cell *cell, FsVec level, FsVec miss, FsVec usual)
{
    season->usual = v_select(cell->present, usual, season->usual);
    season->sum += cell->one * (cell->value - level);
    season->count += cell->one;
    sides_extend(&season->misses, miss);
}
