#include "hosts/reading.h"

#include <math.h>

const FsMeasureKind fs_measure_kinds[FS_MEASURES] = {
    [FS_CPU_USED] = {"cpu_used", FS_CPU, false},
    [FS_CPU_SYSTEM] = {"cpu_system", FS_CPU, false},
    [FS_CPU_THROTTLED] = {"cpu_throttled", FS_CPU, false},
    [FS_CPU_PRESSURE] = {"cpu_pressure", FS_CPU, false},
    [FS_MEMORY_USED] = {"mem_used", FS_MEMORY, true},
    [FS_MEMORY_CACHE] = {"mem_cache", FS_MEMORY, true},
    [FS_MEMORY_PRESSURE] = {"mem_pressure", FS_MEMORY, false},
    [FS_PAGE_FAULTS] = {"page_faults", FS_MEMORY, false},
    [FS_SWAPPED] = {"swapped", FS_MEMORY, false},
    [FS_DISK_READ] = {"disk_read", FS_NO_RESOURCE, false},
    [FS_DISK_WRITTEN] = {"disk_written", FS_NO_RESOURCE, false},
    [FS_DISK_PRESSURE] = {"disk_pressure", FS_NO_RESOURCE, false},
    [FS_NETWORK_IN] = {"net_in", FS_NO_RESOURCE, false},
    [FS_NETWORK_OUT] = {"net_out", FS_NO_RESOURCE, false},
};

void fs_reading_rates(const FsReading *before, const FsReading *now, double seconds,
                      double rates[FS_MEASURES])
{
    /* A restart or a move resets all totals, and a small one may already be past its old value. */
    bool started_anew = now->values[FS_CPU_USED] < before->values[FS_CPU_USED];
    for (int i = 0; i < FS_MEASURES; i++) {
        double rise = now->values[i] - before->values[i];
        rates[i] = fs_measure_kinds[i].is_gauge ? now->values[i]
                   : rise >= 0 && !started_anew ? rise / seconds
                                                : NAN;
    }
}
