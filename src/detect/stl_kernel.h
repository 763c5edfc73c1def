#pragma once

#include "base/cpu.h"
#include "detect/stl.h"

typedef struct {
    void (*fit)(FsStl *stl, FsStlSpans spans);
} FsStlKernel;

FS_KERNEL_DECLARE(FsStlKernel, fs_stl_kernel);
