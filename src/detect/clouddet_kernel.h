/* Reduces windows to the few numbers that CloudDet's scores need. */
#pragma once

#include "base/cpu.h"
#include "detect/stl.h"

/* In the units of the series. */
typedef struct {
    float expected; /* trend + season at the newest point */
    float surprise; /* its residual, less the mean of the earlier ones */
    float sigma;    /* the standard deviation of the earlier ones */
    float rise;     /* of the trend's regression line, across the window */
    float range;    /* of the values */
} FsClouddetFit;

typedef struct {
    /* Gives a fit per lane, from stl->value as it was read and stl->present. A window must not be
     * constant, and its newest point and two others must be present. */
    void (*fit)(FsStl *stl, FsStlSpans spans, FsClouddetFit *fits);
} FsClouddetKernel;

FS_KERNEL_DECLARE(FsClouddetKernel, fs_clouddet_kernel);
