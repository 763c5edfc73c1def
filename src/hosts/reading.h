/* What is measured of a target, from outside. */
#pragma once

#include <stdbool.h>

typedef enum { FS_CPU, FS_MEMORY, FS_RESOURCES, FS_NO_RESOURCE = FS_RESOURCES } FsResource;

/* In a reading, all but the two gauges are running totals. Saved models keep this order. */
typedef enum {
    FS_CPU_USED,        /* seconds */
    FS_CPU_SYSTEM,      /* of those, in the kernel */
    FS_CPU_THROTTLED,   /* seconds held back by the quota */
    FS_CPU_PRESSURE,    /* seconds of waiting for a processor */
    FS_MEMORY_USED,     /* gauge: bytes that cannot simply be dropped */
    FS_MEMORY_CACHE,    /* gauge: bytes that can */
    FS_MEMORY_PRESSURE, /* seconds stalled for memory */
    FS_PAGE_FAULTS,     /* major faults, and pages read again after eviction */
    FS_SWAPPED,         /* bytes, in and out */
    FS_DISK_READ,       /* bytes */
    FS_DISK_WRITTEN,
    FS_DISK_PRESSURE, /* seconds stalled for a disk */
    FS_NETWORK_IN,    /* bytes */
    FS_NETWORK_OUT,
    FS_MEASURES
} FsMeasure;

typedef struct {
    double values[FS_MEASURES]; /* NaN for what is missing or stale. A total may start anew */

    /* Cores and bytes. The limit is what it may use now; the most is how far that can be raised
     * while it runs. A target with no limit of its own has both the same. */
    double limit[FS_RESOURCES], most[FS_RESOURCES];
    const char *host; /* as in its FsHostRoom */
} FsReading;

typedef struct {
    const char *name;    /* of the gauge or the rate */
    FsResource resource; /* which it is short of, if this runs high */
    bool is_gauge;
} FsMeasureKind;

extern const FsMeasureKind fs_measure_kinds[FS_MEASURES];

/* The measure that a resource's limit applies to. */
static inline FsMeasure fs_use_of(FsResource resource)
{
    return resource == FS_CPU ? FS_CPU_USED : FS_MEMORY_USED;
}

/* Gauges as they are, and totals as rates per second: NaN for one that started anew. */
void fs_reading_rates(const FsReading *before, const FsReading *now, double seconds,
                      double rates[FS_MEASURES]);
