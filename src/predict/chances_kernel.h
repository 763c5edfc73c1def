#pragma once

#include "base/cpu.h"
#include "predict/tan.h"

struct FsChancesKernel {
    /* `first` has the chances one step after the bin `current`. */
    void (*advance)(const FsChain *chain, int current, const FsChances *first, size_t steps,
                    FsChances *ahead, size_t stride);

    /* The sum of the mean impacts of the attributes from `first` and before `end`. */
    float (*weigh)(const FsTan *tan, const FsChances *chances, size_t first, size_t end);
};

FS_KERNEL_DECLARE(FsChancesKernel, fs_chances_kernel);

static inline const FsChancesKernel *fs_chances_kernel_pick(void)
{
    int lanes = fs_cpu_lanes();
    return FS_KERNEL_PICK(fs_chances_kernel, lanes);
}
