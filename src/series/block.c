#include "series/block.h"

#include <math.h>

#include "base/cpu.h"

FsBlock *fs_block_new(size_t series, int64_t step, size_t most_rows)
{
    FsBlock *block = g_new0(FsBlock, 1);
    block->series = series;
    block->stride = (series + FS_MOST_LANES - 1) / FS_MOST_LANES * FS_MOST_LANES;
    block->step = step;
    block->clock = g_new0(int64_t, most_rows);
    block->origin = g_new0(double, series);
    block->reading = g_new0(double, (block->stride * most_rows));

    float **arrays[] = {&block->value, &block->expected, &block->spread, &block->shift,
                        &block->alarm, &block->energy,   &block->score,  &block->periodic,
                        &block->trend, &block->spike};
    /* The extra line keeps the arrays from competing for the same cache sets. */
    size_t size = block->stride * most_rows + FS_MOST_LANES;
    float *memory =
        g_aligned_alloc0(size * G_N_ELEMENTS(arrays), sizeof(float), FS_MOST_LANES * sizeof(float));
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        *arrays[i] = memory + i * size;
    for (size_t i = 0; i < size; i++)
        block->value[i] = NAN;
    return block;
}

void fs_block_free(FsBlock *block)
{
    if (!block)
        return;
    g_aligned_free(block->value);
    g_free(block->reading);
    g_free(block->origin);
    g_free(block->clock);
    g_free(block);
}

void fs_block_clear(FsBlock *block, int64_t first_cell)
{
    for (size_t row = 0; row < block->rows * block->stride; row += FS_MOST_LANES)
        for (size_t lane = 0; lane < FS_MOST_LANES; lane++)
            block->value[row + lane] = NAN;
    block->rows = 0;
    block->first_cell = first_cell;
}
