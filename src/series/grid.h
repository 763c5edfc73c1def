/* Lays samples on the grid. Cells are aligned to the epoch, and hold the mean of their samples or,
 * for a counter, its rate per second. */
#pragma once

#include "series/block.h"
#include "series/counter.h"

typedef struct {
    int64_t step; /* for every series; 0 to infer each one's own */
    FsTime until; /* later samples are left out */
    FsKindRules kinds;
} FsGridOptions;

/* Reads one series, once, in time order. `next` is never a NaN value. */
typedef struct {
    const FsSeries *series;
    int64_t step;
    bool is_counter;
    size_t next, end;
    size_t previous; /* for a counter: its last sample before `next` */
    double origin;   /* a typical early reading, which cells are centred on */
} FsGridCursor;

/* A cursor for each of the node's series. Release the array with g_free. */
FsGridCursor *fs_grid_open(const FsNode *node, const FsGridOptions *options);

/* The start of the next cell that has a sample, in seconds, or INT64_MAX if none is left. */
int64_t fs_grid_next(const FsGridCursor *cursor);

/* Writes the cells before `end_cell` into a column of gaps, and raises the block's `rows` to hold
 * them. The block starts no later than the next cell. */
void fs_grid_fill(FsGridCursor *cursor, FsBlock *block, size_t column, int64_t end_cell);
