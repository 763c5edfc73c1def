/* A seeded model of a distributed application, with PREPARE's three faults. docs/simulate.md says
 * how it behaves. */
#pragma once

#include <glib.h>
#include <stdint.h>

#include "base/random.h"
#include "hosts/reading.h"

typedef enum { FS_THREE_TIER, FS_STREAM } FsTopology;
#define FS_TOPOLOGY_NAMES "three-tier|stream"

typedef enum { FS_LEAK, FS_HOG, FS_BOTTLENECK, FS_MIXED_FAULTS } FsFaultKind;
#define FS_FAULT_KIND_NAMES "leak|hog|bottleneck|mixed"

enum { FS_MOST_PARTS = 7 };

/* Times are seconds from the application's start. */
typedef struct {
    FsFaultKind kind;
    size_t part;
    int64_t start, end;
    int64_t bite; /* when it would violate the SLO, at the mean load and the first limits */
} FsAppFault;

typedef struct {
    const char *name;
    double limit[FS_RESOURCES], first_limit[FS_RESOURCES];
    double slowdown; /* 1, or more while it is being moved */

    double cores, service_ms;     /* at a load of 1 */
    double resident, working_set; /* bytes: its own, and the files that it keeps reading */
    double network, disk;         /* bytes a second, at a load of 1 */
    double backlog;               /* core-seconds */
    double burst[FS_MEASURES];    /* what the present burst adds */
    int64_t burst_start, burst_end;
    double totals[FS_MEASURES]; /* or gauges, without noise */
} FsAppPart;

typedef struct {
    size_t count;
    FsAppPart parts[FS_MOST_PARTS];
    double slo_ms;
    GArray *faults; /* of FsAppFault, in time order */
    int64_t time;
    double latency_ms; /* of the last second, without noise */

    FsRandom random;
    double wander, periods[2], phases[2];
} FsApplication;

/* The faults follow one another, with calm before each. All of one kind hit the same part. */
FsApplication *fs_application_new(FsTopology topology, uint64_t seed, FsFaultKind kind,
                                  size_t faults);
void fs_application_free(FsApplication *application);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsApplication, fs_application_free)

void fs_application_run_second(FsApplication *application);

/* The end of the calm after the last fault. */
int64_t fs_application_duration(const FsApplication *application);

const char *fs_fault_kind_name(FsFaultKind kind);
