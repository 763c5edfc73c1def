#pragma once

#include "series/node.h"

/* The usual step, in seconds, that suits the series' first intervals. 0 for a lone sample. */
int64_t fs_series_step(const FsSeries *series);
