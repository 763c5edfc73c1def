/* The two steps that CloudDet takes on a window: find its period, then decompose it.
 *
 * A window is `count` cells, oldest first, with NaN for a gap. Its newest cell is not a gap. */
#pragma once

#include <stddef.h>

#include "detect/clouddet_kernel.h"
#include "detect/period.h"

typedef struct FsClouddetWindows FsClouddetWindows;

FsClouddetWindows *fs_clouddet_windows_new(int count);
void fs_clouddet_windows_free(FsClouddetWindows *windows);

FsPeriod fs_clouddet_find_period(FsClouddetWindows *windows, const float *cells, int gaps);

/* A window waits for others of its period to fill the vector's lanes. So `cells` and `fit` must
 * last until fs_clouddet_finish_fits, and only then is `fit` sure to be set. */
void fs_clouddet_start_fit(FsClouddetWindows *windows, const float *cells, int gaps, int period,
                           FsClouddetFit *fit);
void fs_clouddet_finish_fits(FsClouddetWindows *windows);
