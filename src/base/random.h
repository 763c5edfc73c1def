/* A small seeded generator (SplitMix64) for simulations and tests. Not for secrets. */
#pragma once

#include <math.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} FsRandom;

static inline uint64_t fs_random_next(FsRandom *random)
{
    uint64_t bits = random->state += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ (bits >> 30)) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ (bits >> 27)) * UINT64_C(0x94d049bb133111eb);
    return bits ^ (bits >> 31);
}

/* Neighbouring seeds give unrelated sequences. */
static inline FsRandom fs_random_new(uint64_t seed)
{
    FsRandom scrambler = {seed};
    return (FsRandom){fs_random_next(&scrambler)};
}

/* An unrelated sequence for each key, so that parts of a job can be drawn in any order. */
static inline FsRandom fs_random_fork(FsRandom parent, uint64_t key)
{
    return fs_random_new(fs_random_next(&parent) ^ key);
}

/* From 0 to count - 1. */
static inline uint64_t fs_random_below(FsRandom *random, uint64_t count)
{
    return (uint64_t)(((unsigned __int128)fs_random_next(random) * count) >> 64);
}

/* In [0, 1). */
static inline double fs_random_uniform(FsRandom *random)
{
    return (double)(int64_t)(fs_random_next(random) >> 11) * 0x1p-53;
}

static inline double fs_random_between(FsRandom *random, double low, double high)
{
    return low + (high - low) * fs_random_uniform(random);
}

/* Mean 0 and deviation 1, by Kinderman and Monahan's ratio of uniforms with Leva's (1992) bounds,
 * which spare the logarithm in 99 draws of 100. */
static inline double fs_random_normal(FsRandom *random)
{
    for (;;) {
        uint64_t bits = fs_random_next(random);
        double u = ((double)(uint32_t)bits + 0.5) * 0x1p-32;
        double v = 1.7156 * (((double)(uint32_t)(bits >> 32) + 0.5) * 0x1p-32 - 0.5);
        double x = u - 0.449871;
        double y = fabs(v) + 0.386595;
        double q = x * x + y * (0.19600 * y - 0.25472 * x);
        if (q < 0.27597 || (q <= 0.27846 && v * v <= -4 * u * u * log(u)))
            return v / u;
    }
}
