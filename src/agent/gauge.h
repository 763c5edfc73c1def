/* Reads an SLO's value: by an HTTP probe, a PromQL expression, or a program. */
#pragma once

#include "agent/config.h"

typedef struct {
    double value; /* NaN if there is none */
    char *fault;  /* why not, or why a probe counts as failed; or NULL */
} FsSloReading;

/* Waits for it. A probe that fails takes its whole timeout, as it does for a user. */
FsSloReading fs_slo_read(const FsSloConfig *slo, FsHttp *http, const atomic_bool *stop);

/* A thread for each SLO, so that a slow source holds up nothing else. */
typedef struct FsGauges FsGauges;

FsGauges *fs_gauges_start(const FsAgentConfig *config);
void fs_gauges_stop(FsGauges *gauges);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsGauges, fs_gauges_stop)

/* Asks for a reading of each, and waits at most that long. One that comes later is given the next
 * time, and none twice. They last until the next call. */
const FsSloReading *fs_gauges_read(FsGauges *gauges, double patience);
