/* For this layer's kernels. */
#pragma once

#include "base/simd.h"

FS_INLINE float v_sum(FsVec vector)
{
    typedef float Four __attribute__((vector_size(4 * sizeof(float))));
    Four parts[FS_LANES / 4];
    memcpy(parts, &vector, sizeof vector);
    Four sum = parts[0];
    for (int i = 1; i < FS_LANES / 4; i++)
        sum += parts[i];
    return (sum[0] + sum[2]) + (sum[1] + sum[3]);
}
