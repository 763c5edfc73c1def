#pragma once

#include <glib.h>
#include <stddef.h>
#include <stdint.h>

#include "base/time.h"

/* A run of grid cells for a group of series with one step: the unit of scoring.
 *
 * Each float array has a row per cell and a column per series: [row * stride + column]. Rows are
 * aligned to, and padded to a multiple of, FS_MOST_LANES floats. The padding of `value` is NaN. */
typedef struct {
    size_t series, stride, rows;
    int64_t step;       /* seconds */
    int64_t first_cell; /* row r starts at (first_cell + r) * step seconds after the epoch */
    int64_t *clock;     /* per row: that start on the local wall clock, see fs_time_local */

    double *origin;  /* per column: what its cells are centred on */
    double *reading; /* the cell in the series' own units; means nothing at a gap */
    float *value;    /* that less the series' origin, within +-1e30, or NaN for a gap */

    /* The detector's results, which are finite but mean nothing at a gap. */
    float *expected; /* centred like `value` */
    float *spread;   /* the usual distance between the two */
    float *shift;    /* how far `expected` has followed the series away from its level of days */

    float *energy; /* the squared surprise, about 1 on average; 0 if the detector gives no odds */

    /* From 0 to 1. `alarm` means the same in every series, and opens incidents. `score` orders the
     * moments of one series, and the three patterns explain it. */
    float *alarm, *score, *periodic, *trend, *spike;
} FsBlock;

/* A block with room for `most_rows`, all gaps, and `rows` set to 0. */
FsBlock *fs_block_new(size_t series, int64_t step, size_t most_rows);
void fs_block_free(FsBlock *block);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsBlock, fs_block_free)

/* Empties the block, for a run that starts at that cell. */
void fs_block_clear(FsBlock *block, int64_t first_cell);

/* One series of a block. */
typedef struct {
    const FsBlock *block;
    size_t index;
} FsColumn;

static inline size_t fs_column_place(FsColumn column, size_t row)
{
    return row * column.block->stride + column.index;
}

static inline int64_t fs_block_time(const FsBlock *block, size_t row)
{
    return (block->first_cell + (int64_t)row) * block->step;
}

/* All of a node's series over one stretch of time. The rows are cells of the node's finest step,
 * and a series with a longer step has the cells that start among them. Adjacent series in one
 * block have adjacent columns. */
typedef struct {
    size_t series, rows;
    const FsColumn *columns;
    int64_t step, first_cell;
    float *alarm, *score; /* per row: the series' own, combined */
    float top_alarm;
} FsNodeBlock;

/* How many of the node's series from `first` on, up to `most`, lie side by side in one block. */
static inline size_t fs_node_run(const FsNodeBlock *node, size_t first, size_t most)
{
    size_t count = 1;
    while (count < most && first + count < node->series &&
           node->columns[first + count].block == node->columns[first].block)
        count++;
    return count;
}

/* The node's row in which that row of one of its series starts. */
static inline size_t fs_node_row(const FsNodeBlock *node, const FsBlock *block, size_t row)
{
    return block->step == node->step
               ? row
               : (size_t)(fs_floor_div(fs_block_time(block, row), node->step) - node->first_cell);
}
