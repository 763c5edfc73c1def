/* Sorts several columns at once, one in each lane. */
#pragma once

#include <stddef.h>

#include "base/cpu.h"

typedef struct {
    float at[FS_MOST_LANES];
} FsSortRow;

typedef struct {
    /* Each column comes to rise down the rows. None may hold NaN. */
    void (*sort)(FsSortRow *rows, size_t count);
} FsSortKernel;

FS_KERNEL_DECLARE(FsSortKernel, fs_sort_kernel);
