/* Lays samples on the grid. Cells are aligned to the epoch, and hold the mean of their samples or,
 * for a counter, its rate per second. */
#pragma once

#include "series/block.h"
#include "series/counter.h"

/* Cells are scored in single precision. Those further than the largest from their origin are
 * clipped, and a series that starts out there is laid as a constant. Changes below the smallest
 * go unseen. */
#define FS_LARGEST_CELL 1e30F
#define FS_SMALLEST_CELL 1e-28F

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
    bool is_sparse; /* the step was given, and is so fine that most cells are gaps */
    size_t next, end;
    size_t previous; /* for a counter: its last sample before `next` */
    double origin;   /* a typical early reading, which cells are centred on */
} FsGridCursor;

/* A cursor for each of the node's series. Release the array with g_free. */
FsGridCursor *fs_grid_open(const FsNode *node, const FsGridOptions *options);

/* Confines the cursor to the cells that start from `from` and before `to`, in seconds. */
void fs_grid_confine(FsGridCursor *cursor, int64_t from, int64_t to);

/* The start of the next cell that has a sample, in seconds, or INT64_MAX if none is left. */
int64_t fs_grid_next(const FsGridCursor *cursor);

/* Writes the cells before `end_cell` into a column of gaps, and raises the block's `rows` to hold
 * them. The block starts no later than the next cell. */
void fs_grid_fill(FsGridCursor *cursor, FsBlock *block, size_t column, int64_t end_cell);
