#include "simulate/catalogue.h"

#include <math.h>

#include "base/time.h"

const FsSimMetric fs_sim_metrics[] = {
    {"cpu_percent", FS_SIM_PROCESSOR, 2, 42, 100, 0.04, 1, 0.9},
    {"memory_percent", FS_SIM_MEMORY, 2, 52, 100, 0.008, 0.1, 0.12},
    {"disk_write_mb_per_s", FS_SIM_DISK, 2, 14, INFINITY, 0.05, 0.8, 2},
    {"network_in_mb_per_s", FS_SIM_NETWORK, 2, 36, 1250, 0.04, 1, 0.6},
    {"latency_ms", FS_SIM_OTHER, 2, 24, INFINITY, 0.04, 0.4, 0.2},
    {"disk_read_mb_per_s", FS_SIM_DISK, 2, 22, INFINITY, 0.05, 0.8, 3},
    {"network_out_mb_per_s", FS_SIM_NETWORK, 2, 58, 1250, 0.04, 1, 0.9},
    {"requests_per_s", FS_SIM_NETWORK, 1, 850, INFINITY, 0.03, 1, 0},
    {"load_average", FS_SIM_PROCESSOR, 2, 6.5, INFINITY, 0.05, 1, 1.1},
    {"open_connections", FS_SIM_NETWORK, 0, 1400, 65535, 0.02, 0.7, 0},
    {"iowait_percent", FS_SIM_DISK, 2, 2, 100, 0.07, 0.6, 2},
    {"temperature_celsius", FS_SIM_OTHER, 1, 55, 105, 0.008, 0.2, 0.15},
    {"metric", FS_SIM_OTHER, 2, 100, INFINITY, 0.04, 0.6, 0.3},
};

const FsSimRole fs_sim_roles[] = {
    {"web", {1, 0.8, 0.3, 1.5, 1}, 0.3, 0.55, 0},
    {"db", {0.8, 1.2, 3, 0.7, 0.9}, 0.4, 0.6, INT64_C(90) * FS_MINUTE},
    {"batch", {0.8, 0.9, 2, 0.5, 1.1}, 0.7, 0.3, INT64_C(3) * FS_HOUR},
    {"cache", {0.5, 1.3, 0.15, 2.5, 0.8}, 0.35, 0.6, 0},
    {"api", {1.1, 1, 0.5, 1, 1.05}, 0.3, 0.35, 0},
};

char *fs_sim_metric_name(int metric, char name[FS_SIM_NAME_SIZE])
{
    if (metric < FS_SIM_NAMED_METRICS)
        g_strlcpy(name, fs_sim_metric(metric)->name, FS_SIM_NAME_SIZE);
    else
        g_snprintf(name, FS_SIM_NAME_SIZE, "%s_%d", fs_sim_metric(metric)->name, metric + 1);
    return name;
}
