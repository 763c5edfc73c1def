#pragma once

#include "base/cpu.h"
#include "project/panels.h"

typedef struct {
    /* The squared distances between two panels' vectors, as [row * FS_PANEL + column]. */
    void (*distances)(const float *rows, const float *columns, size_t length, float *squares);
    /* Writes the FS_PANEL vectors' dot products with `axis`. */
    void (*project)(const float *panel, size_t length, const double *axis, float *scores);
    /* Adds the FS_PANEL vectors, each times its score, to `sum`. */
    void (*combine)(const float *panel, size_t length, const float *scores, double *sum);
} FsPanelsKernel;

FS_KERNEL_DECLARE(FsPanelsKernel, fs_panels_kernel);
