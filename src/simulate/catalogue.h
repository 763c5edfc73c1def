/* The metrics and the cluster roles that simulated fleets are made of. */
#pragma once

#include <stdint.h>

typedef enum {
    FS_SIM_PROCESSOR,
    FS_SIM_MEMORY,
    FS_SIM_DISK,
    FS_SIM_NETWORK,
    FS_SIM_OTHER,
    FS_SIM_RESOURCES,
} FsSimResource;

typedef struct {
    const char *name;
    FsSimResource resource;
    int decimals;
    double level, ceiling;
    double noise, load_gain, job_gain; /* shares of the level */
} FsSimMetric;

typedef struct {
    const char *name;
    double levels[FS_SIM_RESOURCES]; /* factors on the metrics' levels */
    double night_load;               /* the weekday peak is 1 */
    double weekend_share;            /* of a weekday's rise over the night */
    int64_t job_seconds;             /* 0 without a nightly job */
} FsSimRole;

enum {
    FS_SIM_CPU_PERCENT = 0,
    FS_SIM_MEMORY_PERCENT = 1,
    FS_SIM_LATENCY_MS = 4,
    FS_SIM_NAMED_METRICS = 12,
    FS_SIM_ROLES = 5,
    FS_SIM_NAME_SIZE = 32,
};

/* The last entry stands for every metric past the named ones. */
extern const FsSimMetric fs_sim_metrics[FS_SIM_NAMED_METRICS + 1];
extern const FsSimRole fs_sim_roles[FS_SIM_ROLES];

static inline const FsSimMetric *fs_sim_metric(int metric)
{
    return &fs_sim_metrics[metric < FS_SIM_NAMED_METRICS ? metric : FS_SIM_NAMED_METRICS];
}

/* Returns `name`. */
char *fs_sim_metric_name(int metric, char name[FS_SIM_NAME_SIZE]);
