#pragma once

#include <stddef.h>
#include <stdint.h>

/* A run of grid cells for a group of series with one step: the unit of scoring.
 *
 * Each float array has a row per cell and a column per series: [row * stride + column]. Rows are
 * aligned to, and padded to a multiple of, FS_MOST_LANES floats. The padding of `value` is NaN. */
typedef struct {
    size_t series, stride, rows;
    int64_t step;       /* seconds */
    int64_t first_cell; /* row r starts at (first_cell + r) * step seconds after the epoch */
    int64_t *clock;     /* per row: that start on the local wall clock, see fs_time_local */

    /* The cell less its series' origin, within +-1e30, or NaN for a gap. */
    float *value;

    /* The detector's results, which are finite but mean nothing at a gap. */
    float *expected; /* centred like `value` */
    float *spread;   /* the usual distance between the two; 0 from a detector that keeps none */
    float *score, *periodic, *trend, *spike; /* from 0 to 1 */
} FsBlock;

/* A block with room for `most_rows`, all gaps, and `rows` set to 0. */
FsBlock *fs_block_new(size_t series, int64_t step, size_t most_rows);
void fs_block_free(FsBlock *block);
