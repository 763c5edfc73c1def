/* Distances are summed from differences. A matrix product would be less work, but its rounding
 * error exceeds the distances between idle nodes. */
#include "project/panels_kernel.h"

#include <glib.h>

#include "project/lanes.h"

/* A tile's sums stay in registers, and a stretch of both panels in the first-level cache. */
enum { TILE_ROWS = FS_LANES == 16 ? 8 : 4, STRETCH = 48, ACROSS = FS_PANEL / FS_LANES };

FS_INLINE void add_tile(const float *rows, const float *columns, size_t length, float *squares)
{
    FsVec left[TILE_ROWS], right[TILE_ROWS];
#pragma GCC unroll 8
    for (int row = 0; row < TILE_ROWS; row++) {
        left[row] = v_load(squares + row * FS_PANEL);
        right[row] = v_load(squares + row * FS_PANEL + FS_LANES);
    }
    for (size_t at = 0; at < length * FS_PANEL; at += FS_PANEL) {
        FsVec first = v_load(columns + at), second = v_load(columns + at + FS_LANES);
#pragma GCC unroll 8
        for (int row = 0; row < TILE_ROWS; row++) {
            FsVec a = first - rows[at + row], b = second - rows[at + row];
            left[row] = v_fma(a, a, left[row]);
            right[row] = v_fma(b, b, right[row]);
        }
    }
#pragma GCC unroll 8
    for (int row = 0; row < TILE_ROWS; row++) {
        v_store(squares + row * FS_PANEL, left[row]);
        v_store(squares + row * FS_PANEL + FS_LANES, right[row]);
    }
}

static void distances(const float *rows, const float *columns, size_t length, float *squares)
{
    unsigned mode = v_flush_subnormals();
    memset(squares, 0, sizeof(float) * FS_PANEL * FS_PANEL);
    for (size_t at = 0; at < length; at += STRETCH)
        for (int row = 0; row < FS_PANEL; row += TILE_ROWS)
            for (int column = 0; column < FS_PANEL; column += 2 * FS_LANES)
                add_tile(rows + at * FS_PANEL + row, columns + at * FS_PANEL + column,
                         MIN(STRETCH, length - at), squares + row * FS_PANEL + column);
    v_restore_mode(mode);
}

static void project(const float *panel, size_t length, const double *axis, float *scores)
{
    FsVec sums[ACROSS] = {0};
    for (size_t at = 0; at < length; at++, panel += FS_PANEL)
#pragma GCC unroll 16
        for (int i = 0; i < ACROSS; i++)
            sums[i] = v_fma(v_load(panel + i * FS_LANES), v_all((float)axis[at]), sums[i]);
    memcpy(scores, sums, sizeof sums);
}

static void combine(const float *panel, size_t length, const float *scores, double *sum)
{
    for (size_t at = 0; at < length; at++, panel += FS_PANEL) {
        FsVec products = {0};
#pragma GCC unroll 16
        for (int i = 0; i < FS_PANEL; i += FS_LANES)
            products = v_fma(v_load(panel + i), v_load(scores + i), products);
        sum[at] += v_sum(products);
    }
}

const FsPanelsKernel FS_KERNEL(fs_panels_kernel) = {distances, project, combine};
