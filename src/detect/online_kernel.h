/* The online detector's vector code, for a group of series with one in each lane. */
#pragma once

#include "base/cpu.h"
#include "detect/online_clock.h"
#include "detect/tuning.h"
#include "series/block.h"

typedef struct {
    const FsOnlinePace *pace;
    const FsTuning *tuning;
    const FsOnlineMoment *moments; /* one for each row */
    FsBlock *block;                /* `expected` comes in as the shape from detect/cycle.h */
    size_t column;                 /* the group's first */
} FsOnlineRun;

typedef struct {
    /* A group's state is so many vectors of 32-bit words. */
    size_t lanes, words;
    void (*init)(void *group);
    void (*score)(void *group, const FsOnlineRun *run);
} FsOnlineKernel;

FS_KERNEL_DECLARE(FsOnlineKernel, fs_online_kernel);
