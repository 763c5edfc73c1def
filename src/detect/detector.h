/* The first stage of scoring: each series against its own past. No I/O and no clock. */
#pragma once

#include <stdbool.h>

#include "detect/tuning.h"
#include "series/block.h"

typedef enum { FS_AGGREGATE_WEIGHTED, FS_AGGREGATE_MAX, FS_AGGREGATE_MIN } FsAggregate;

typedef struct {
    /* For `clouddet`. */
    int window; /* the paper's L: the points before the one that is scored */
    FsAggregate aggregate;
    float weights[3]; /* periodic, trend, spike; they sum to 1 */

    const FsTuning *tuning;
} FsDetectorOptions;

/* A series' scores depend on its own cells alone: not on the other series of a block, nor on where
 * blocks are cut. Blocks come in time order, and cells left out between two of them are gaps. */
typedef struct {
    const char *name;
    bool gives_odds; /* `alarm` is odds / (1 + odds), so evidence of several series adds up */

    /* The node alarm that opens an incident, by default. */
    float (*threshold)(const FsDetectorOptions *options);

    /* The cells that a series needs before its scores can be other than 0. */
    int (*warm_up)(const FsDetectorOptions *options);

    /* A scorer for blocks of `series` columns, none of which has a past yet. */
    void *(*open)(const FsDetectorOptions *options, size_t series, int64_t step);
    void (*score)(void *scorer, FsBlock *block);
    void (*close)(void *scorer);

    /* One series' state: versioned bytes without pointers, the same for every vector width. A run
     * that loads it goes on exactly as the one that saved it. `load` refuses another version. */
    size_t (*state_size)(const FsDetectorOptions *options);
    void (*save)(const void *scorer, size_t column, void *state);
    bool (*load)(void *scorer, size_t column, const void *state);
} FsDetector;

extern const FsDetector fs_online_detector, fs_clouddet_detector;
