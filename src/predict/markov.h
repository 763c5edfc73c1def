/* PREPARE's value predictor: a Markov chain over an attribute's bins, in which the next bin depends
 * on the last two. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { FS_BINS = 16, FS_BIN_PAIRS = FS_BINS * FS_BINS };

/* The chance of each bin. */
typedef struct {
    float of[FS_BINS];
} FsChances;

typedef struct FsChancesKernel FsChancesKernel;

typedef struct {
    const FsChancesKernel *kernel;
    FsChances after_one[FS_BINS]; /* for a pair that was never seen to go on */

    /* Only the pairs that can be reached, by current bin. Those of bin b end at ends[b]. */
    uint16_t ends[FS_BINS];
    uint8_t previous[FS_BIN_PAIRS];
    FsChances after_two[FS_BIN_PAIRS];
} FsChain;

/* `follows[i]` says that bin i came straight after bin i - 1. With an `order` of 1 it is the simple
 * chain, which looks at the current bin alone. A bin that was never left is taken to stay. */
void fs_chain_train(FsChain *chain, const uint8_t *bins, const bool *follows, size_t count,
                    int order);

/* The chances 1 to `steps` steps on, `stride` apart. */
void fs_chain_forecast(const FsChain *chain, int previous, int current, size_t steps,
                       FsChances *ahead, size_t stride);
