#pragma once

#include "series/node.h"

/* Later samples than these do not change a series' step. */
enum { FS_STEP_SAMPLES = 65 };

/* The usual step, in seconds, that suits the series' first intervals. 0 for a lone sample. */
int64_t fs_series_step(const FsSeries *series);
