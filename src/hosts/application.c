/* Each part is a queue, whose delay is its service time over the share of its CPU that is idle. */
#include "hosts/application.h"

#include <math.h>

#include "base/time.h"

#define MIB 1048576.0
#define BUSIEST 0.97    /* beyond this, work piles up instead */
#define STALL_GAIN 10.0 /* how much slower it is with none of its files cached */
#define LONGEST_BACKLOG 3.0

enum { FIRST_CALM = 30 * FS_MINUTE, BURST_INTERVAL = 10 * FS_MINUTE, LONGEST_BURST = 30 };

typedef struct {
    const char *name;
    double busy, service_ms, memory_mib;
} Role;

static const struct {
    double slo_ms;
    size_t count;
    Role roles[FS_MOST_PARTS];
} topologies[] = {
    [FS_THREE_TIER] = {200,
                       4,
                       {{"web", .22, 5, 1024},
                        {"app-1", .28, 7, 2048},
                        {"app-2", .28, 7, 2048},
                        {"db", .45, 24, 4096}}},
    [FS_STREAM] = {20,
                   7,
                   {{"source", .2, .3, 512},
                    {"split", .22, .3, 512},
                    {"tax-1", .28, .5, 1024},
                    {"tax-2", .28, .5, 1024},
                    {"join", .3, .6, 1024},
                    {"sum", .2, .3, 512},
                    {"sink", .46, 2.2, 1024}}},
};

const char *fs_fault_kind_name(FsFaultKind kind)
{
    return (const char *[]){"leak", "hog", "bottleneck"}[kind];
}

static int64_t seconds_between(FsRandom *random, int64_t least, int64_t most)
{
    return least + (int64_t)fs_random_below(random, (uint64_t)(most - least + 1));
}

static FsAppPart part_new(Role role, FsRandom *random)
{
    double memory = role.memory_mib * MIB;
    FsAppPart part = {
        .name = role.name, .limit = {1, memory}, .first_limit = {1, memory}, .slowdown = 1};
    part.cores = role.busy * fs_random_between(random, 0.9, 1.1);
    part.service_ms = role.service_ms * fs_random_between(random, 0.75, 1.25);
    part.resident = memory * fs_random_between(random, 0.3, 0.55);
    part.working_set = memory * fs_random_between(random, 0.08, 0.25);
    part.network = MIB * fs_random_between(random, 1, 8);
    part.disk = MIB * fs_random_between(random, 0.05, 2);
    return part;
}

static void plan_faults(FsApplication *application, FsTopology topology, FsFaultKind kind,
                        size_t count, FsRandom random)
{
    size_t busiest = application->count - 1;
    size_t victim = topology == FS_STREAM ? fs_random_below(&random, application->count) : busiest;
    int64_t start = FIRST_CALM;
    for (size_t i = 0; i < count; i++) {
        FsAppFault fault = {.kind = kind == FS_MIXED_FAULTS ? (FsFaultKind)(i % FS_MIXED_FAULTS)
                                                            : kind};
        fault.part = fault.kind == FS_BOTTLENECK ? busiest : victim;
        fault.start = start + seconds_between(&random, 0, 5 * FS_MINUTE);
        int64_t rise = seconds_between(&random, 5 * FS_MINUTE, 30 * FS_MINUTE);
        fault.bite = fault.start + (fault.kind == FS_HOG ? 0 : rise);
        fault.end = fault.bite + seconds_between(&random, 3 * FS_MINUTE, 5 * FS_MINUTE);
        g_array_append_val(application->faults, fault);
        start = fault.end + 15 * FS_MINUTE;
    }
}

FsApplication *fs_application_new(FsTopology topology, uint64_t seed, FsFaultKind kind,
                                  size_t faults)
{
    FsApplication *application = g_new(FsApplication, 1);
    *application = (FsApplication){.count = topologies[topology].count,
                                   .slo_ms = topologies[topology].slo_ms,
                                   .faults = g_array_new(false, false, sizeof(FsAppFault)),
                                   .random = fs_random_new(seed)};
    FsRandom *random = &application->random;
    for (size_t i = 0; i < application->count; i++)
        application->parts[i] = part_new(topologies[topology].roles[i], random);
    for (int i = 0; i < 2; i++) {
        application->periods[i] =
            FS_MINUTE * (i ? fs_random_between(random, 4, 8) : fs_random_between(random, 15, 40));
        application->phases[i] = fs_random_between(random, 0, 2 * G_PI);
    }
    plan_faults(application, topology, kind, faults, fs_random_fork(*random, 1));
    return application;
}

void fs_application_free(FsApplication *application)
{
    if (application)
        g_array_unref(application->faults);
    g_free(application);
}

int64_t fs_application_duration(const FsApplication *application)
{
    const GArray *faults = application->faults;
    return faults->len ? g_array_index(faults, FsAppFault, faults->len - 1).end + 15 * FS_MINUTE
                       : FS_DAY;
}

static double next_load(FsApplication *application)
{
    double turn = 2 * G_PI * (double)application->time;
    application->wander +=
        -application->wander / 60 + 0.0055 * fs_random_normal(&application->random);
    return 1 + application->wander +
           0.12 * sin(turn / application->periods[0] + application->phases[0]) +
           0.05 * sin(turn / application->periods[1] + application->phases[1]);
}

static double stall_of(double missed)
{
    return 1 + STALL_GAIN * missed * missed;
}

static double delay_ms(const FsAppPart *part, double busy, double missed)
{
    return part->service_ms * stall_of(missed) * part->slowdown / (1 - MIN(busy, BUSIEST));
}

/* The load, or the share of its files that the part has lost, at which the SLO is just met. */
static double bearable(const FsApplication *application, FsAppFault fault)
{
    double low = 0, high = 10;
    for (int round = 0; round < 24; round++) {
        double middle = (low + high) / 2, total = 0;
        for (size_t i = 0; i < application->count; i++) {
            FsAppPart part = application->parts[i];
            part.slowdown = 1;
            total += delay_ms(&part, part.cores * (fault.kind == FS_BOTTLENECK ? middle : 1),
                              fault.kind == FS_LEAK && i == fault.part ? middle : 0);
        }
        *(total > application->slo_ms ? &high : &low) = middle;
    }
    return low;
}

typedef struct {
    double load, hog, leaked;
} Strain;

static void follow_bursts(FsAppPart *part, int64_t time, FsRandom *random)
{
    if (time < part->burst_end)
        return;
    part->burst_start = time + seconds_between(random, FS_MINUTE, 2 * BURST_INTERVAL - FS_MINUTE);
    part->burst_end = part->burst_start + seconds_between(random, 5, LONGEST_BURST);
    double *burst = part->burst;
    burst[FS_CPU_USED] = MAX(fs_random_between(random, -0.15, 0.6), 0);
    burst[FS_MEMORY_USED] =
        MAX(fs_random_between(random, -0.2, 0.35), 0) * part->first_limit[FS_MEMORY];
    burst[FS_DISK_READ] = MAX(fs_random_between(random, -10, 20), 0) * part->disk;
    burst[FS_NETWORK_OUT] = MAX(fs_random_between(random, -2, 3), 0) * part->network;
}

/* A burst is work at a low priority, which takes only what is free. Returns the part's delay. */
static double run_part(FsAppPart *part, Strain strain, int64_t time, double *served)
{
    static const double no_burst[FS_MEASURES];
    const double *burst = time >= part->burst_start ? part->burst : no_burst;
    double cores = part->limit[FS_CPU], memory = part->limit[FS_MEMORY];
    double wanted = part->cores * strain.load + strain.hog, busy = wanted / cores;
    part->backlog = CLAMP(part->backlog + wanted - cores, 0, LONGEST_BACKLOG * cores);
    double own = part->resident + strain.leaked;
    double missed = CLAMP(1 - (memory - own) / part->working_set, 0, 4);
    double delay = delay_ms(part, busy, missed) + 30 * part->service_ms * part->backlog / cores;

    double used = part->backlog > 0 ? cores : MIN(wanted + burst[FS_CPU_USED], cores);
    double faults = 2 + 3000 * missed * missed, *totals = part->totals;
    totals[FS_CPU_USED] += used;
    totals[FS_CPU_SYSTEM] += 0.15 * part->cores * *served * strain.load + 0.03 * missed;
    totals[FS_CPU_THROTTLED] += CLAMP(2 * (used / cores - 0.85), 0, 1);
    totals[FS_CPU_PRESSURE] += 0.5 * pow(used / cores, 4);
    totals[FS_MEMORY_USED] = MIN(own + burst[FS_MEMORY_USED], memory);
    totals[FS_MEMORY_CACHE] = MIN(part->working_set, memory - totals[FS_MEMORY_USED]);
    totals[FS_MEMORY_PRESSURE] += 0.6 * (1 - 1 / stall_of(missed));
    totals[FS_PAGE_FAULTS] += faults;
    totals[FS_SWAPPED] += own > memory ? 2048 * faults : 0;
    totals[FS_DISK_READ] += 0.3 * part->disk * strain.load + 4096 * faults + burst[FS_DISK_READ];
    totals[FS_DISK_WRITTEN] += part->disk * *served * strain.load;
    totals[FS_DISK_PRESSURE] += 0.005 + 0.2 * MIN(missed, 1) + burst[FS_DISK_READ] / (200 * MIB);
    totals[FS_NETWORK_IN] += part->network * *served * strain.load;
    *served /= MAX(busy, 1);
    totals[FS_NETWORK_OUT] += 1.4 * part->network * *served * strain.load + burst[FS_NETWORK_OUT];
    return delay;
}

static const FsAppFault *fault_under_way(const FsApplication *application)
{
    for (size_t i = 0; i < application->faults->len; i++) {
        const FsAppFault *fault = &g_array_index(application->faults, FsAppFault, i);
        if (application->time < fault->end)
            return application->time >= fault->start ? fault : NULL;
    }
    return NULL;
}

static Strain strain_of(const FsApplication *application, FsAppFault fault, double load)
{
    if (fault.kind == FS_HOG)
        return (Strain){load, 0.9, 0};
    const FsAppPart *part = &application->parts[fault.part];
    double progress =
        (double)(application->time - fault.start) / (double)(fault.bite - fault.start);
    double limit = bearable(application, fault);
    if (fault.kind == FS_BOTTLENECK)
        return (Strain){load * (1 + progress * (limit - 1)), 0, 0};
    double room = part->first_limit[FS_MEMORY] - part->resident - (1 - limit) * part->working_set;
    return (Strain){load, 0, progress * room};
}

void fs_application_run_second(FsApplication *application)
{
    const FsAppFault *fault = fault_under_way(application);
    Strain strain = {next_load(application), 0, 0};
    if (fault)
        strain = strain_of(application, *fault, strain.load);
    double served = 1;
    application->latency_ms = 0;
    for (size_t i = 0; i < application->count; i++) {
        FsAppPart *part = &application->parts[i];
        follow_bursts(part, application->time, &application->random);
        application->latency_ms +=
            run_part(part, fault && fault->part == i ? strain : (Strain){strain.load, 0, 0},
                     application->time, &served);
    }
    application->time++;
}
