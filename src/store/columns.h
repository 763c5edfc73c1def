/* Packs arrays of times and values, exactly. */
#pragma once

#include "base/time.h"
#include "base/wire.h"

void fs_times_write(FsWire *wire, const FsTime *times, size_t count);
void fs_times_read(FsWire *wire, FsTime *times, size_t count);

/* NaN stands for no sample. */
void fs_values_write(FsWire *wire, const double *values, size_t count);
void fs_values_read(FsWire *wire, double *values, size_t count);
void fs_values_skip(FsWire *wire);
