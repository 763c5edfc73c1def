/* Sums up rows of a block, for a series in each lane. */
#pragma once

#include "base/cpu.h"
#include "series/block.h"

enum { FS_PRESENT = 1, FS_CHANGED = 2 };

typedef struct {
    float cells[FS_MOST_LANES], sum[FS_MOST_LANES], peak[FS_MOST_LANES];
    float miss[FS_MOST_LANES], score[FS_MOST_LANES];
    float trough[FS_MOST_LANES], spread[FS_MOST_LANES];
    float top_score[FS_MOST_LANES], pattern[FS_MOST_LANES]; /* an FsCellPattern */
    float alarm[FS_MOST_LANES];                             /* the strongest; negative for a fall */
    float last[FS_MOST_LANES];                              /* the latest value */
} FsDigest;

typedef struct {
    /* Adds the rows from `row` and before `end`, of up to FS_MOST_LANES columns from `first`, and
     * sets FS_PRESENT and FS_CHANGED in each row's `signs`. */
    void (*add)(FsDigest *digest, FsColumn first, size_t columns, size_t row, size_t end,
                uint8_t *signs);
} FsDigestKernel;

FS_KERNEL_DECLARE(FsDigestKernel, fs_digest_kernel);
