/* The simulated application's measurements and faults, as CSV. */
#pragma once

#include "hosts/simulated.h"
#include "simulate/csv.h"

/* `start` is the time of the application's second 0. */
bool fs_recording_write(FsSimulatedHosts *simulated, int64_t start, int64_t duration, int64_t step,
                        FsSimSink sink, GError **error);
bool fs_recording_truth(const FsApplication *application, int64_t start, FsSimSink sink,
                        GError **error);
