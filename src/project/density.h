#pragma once

#include <stddef.h>

/* Fills the grid that FsMap describes, at the centres of its cells. No points give zeros. */
void fs_density_estimate(const float *x, const float *y, size_t count, float *density);
