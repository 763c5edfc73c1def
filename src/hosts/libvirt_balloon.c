#include "hosts/libvirt_balloon.h"

#include <math.h>

#include "hosts/libvirt_error.h"

static const double KIB = 1024, MIB = 1024 * 1024;
static const double TIME_TO_FOLLOW = 30, LATENESS = 3; /* seconds */

static double wall_seconds(void)
{
    return (double)g_get_real_time() / G_USEC_PER_SEC;
}

/* A report that has advanced is fresh even if the host's clock disagrees with ours. */
static bool is_fresh(const FsBalloonReport *report, const FsBalloonReport *last, double now)
{
    bool has_advanced = last->updated > 0 && report->updated > last->updated;
    return report->period > 0 &&
           (has_advanced || fabs(now - report->updated) <= 2 * report->period + LATENESS);
}

/* Use is the size less what is usable. But just after a resize the size is new and the report is
 * old, so that a grant would look like use. The guest's total is as old as the rest. */
void fs_balloon_interpret(FsBalloon *balloon, const FsBalloonReport *report, double now,
                          double values[FS_MEASURES])
{
    FsBalloonReport last = balloon->last;
    balloon->last = *report;
    if (last.size > 0 && report->size != last.size)
        balloon->resized_at = report->updated;
    if (!is_fresh(report, &last, now))
        return;

    bool is_from_before_shrinking = report->total > report->size && !report->deflates_itself;
    bool is_settled =
        !is_from_before_shrinking && !(report->updated <= balloon->resized_at + report->period);
    if (is_settled) {
        balloon->unseen = report->size - report->total;
        balloon->has_settled = true;
    }
    if (is_settled || (balloon->has_settled && !report->deflates_itself))
        values[FS_MEMORY_USED] = report->total + balloon->unseen - report->usable;
    values[FS_MEMORY_CACHE] = report->cache;
    values[FS_PAGE_FAULTS] = report->major_faults;
    values[FS_SWAPPED] = report->swapped;
}

double fs_balloon_limit(FsBalloon *balloon, double size, double now)
{
    bool is_on_the_way = size != balloon->asked &&
                         size >= fmin(balloon->asked, balloon->asked_from) &&
                         size <= fmax(balloon->asked, balloon->asked_from);
    if (is_on_the_way && now < balloon->asked_until)
        return balloon->asked;
    balloon->asked_until = 0;
    return size;
}

bool fs_balloon_allows(double size, double wanted, double used, GError **error)
{
    if (wanted >= size)
        return true;
    if (isnan(used))
        return fs_fail(error, FS_ERROR_SYSTEM,
                       "memory is not taken from a guest whose use of it is unknown");
    return wanted >= used + fmax(16 * MIB, 0.05 * used) ||
           fs_fail(error, FS_ERROR_SYSTEM, "%.0f MiB is too little for a guest that uses %.0f MiB",
                   wanted / MIB, used / MIB);
}

static FsBalloonReport read_report(const FsDomain *domain)
{
    double told[VIR_DOMAIN_MEMORY_STAT_NR];
    for (int tag = 0; tag < VIR_DOMAIN_MEMORY_STAT_NR; tag++)
        told[tag] = NAN;
    virDomainMemoryStatStruct fields[VIR_DOMAIN_MEMORY_STAT_NR];
    int count = virDomainMemoryStats(domain->handle, fields, G_N_ELEMENTS(fields), 0);
    for (int i = 0; i < count; i++)
        if (fields[i].tag >= 0 && fields[i].tag < VIR_DOMAIN_MEMORY_STAT_NR)
            told[fields[i].tag] = fields[i].val;

    double size = told[VIR_DOMAIN_MEMORY_STAT_ACTUAL_BALLOON];
    double usable = told[VIR_DOMAIN_MEMORY_STAT_USABLE];
    return (FsBalloonReport){
        .size = KIB * (isnan(size) ? domain->info.memory : size),
        .total = KIB * told[VIR_DOMAIN_MEMORY_STAT_AVAILABLE],
        .usable = KIB * (isnan(usable) ? told[VIR_DOMAIN_MEMORY_STAT_UNUSED] : usable),
        .cache = KIB * told[VIR_DOMAIN_MEMORY_STAT_DISK_CACHES],
        .major_faults = told[VIR_DOMAIN_MEMORY_STAT_MAJOR_FAULT],
        .swapped =
            KIB * (told[VIR_DOMAIN_MEMORY_STAT_SWAP_IN] + told[VIR_DOMAIN_MEMORY_STAT_SWAP_OUT]),
        .updated = told[VIR_DOMAIN_MEMORY_STAT_LAST_UPDATE],
        .period = domain->statistics_period,
        .deflates_itself = domain->balloon_deflates_itself,
    };
}

void fs_domain_read_memory(const FsDomain *domain, FsBalloon *balloon, FsReading *reading)
{
    FsBalloonReport report = read_report(domain);
    double now = wall_seconds();
    reading->values[FS_MEMORY_USED] = NAN;
    fs_balloon_interpret(balloon, &report, now, reading->values);
    reading->limit[FS_MEMORY] = fs_balloon_limit(balloon, report.size, now);
    reading->most[FS_MEMORY] = domain->has_balloon ? KIB * domain->info.maxMem : report.size;
}

bool fs_domain_set_memory_limit(const FsDomain *domain, FsBalloon *balloon, double bytes,
                                GError **error)
{
    FsReading reading;
    fs_domain_read_memory(domain, balloon, &reading);
    double size = balloon->last.size, most = reading.most[FS_MEMORY];
    double page = 4 * KIB, wanted = round(bytes / page) * page;
    if (!domain->has_balloon)
        return fs_fail(error, FS_ERROR_SYSTEM, "the domain has no memory balloon");
    if (wanted > most + page)
        return fs_fail(error, FS_ERROR_INPUT, "the domain can have at most %.0f MiB", most / MIB);
    wanted = fmin(wanted, most);
    if (!fs_balloon_allows(size, wanted, reading.values[FS_MEMORY_USED], error) ||
        !fs_domain_may_change(domain, error))
        return false;
    if (virDomainSetMemoryFlags(domain->handle, wanted / KIB, VIR_DOMAIN_AFFECT_LIVE) < 0)
        return fs_libvirt_fail(error, "resize the balloon");
    balloon->asked = wanted;
    balloon->asked_from = size;
    balloon->asked_until = wall_seconds() + TIME_TO_FOLLOW;
    return true;
}

bool fs_domain_check_memory(const FsDomain *domain, FsBalloon *balloon, GError **error)
{
    FsReading reading;
    fs_domain_read_memory(domain, balloon, &reading);
    if (!isnan(reading.values[FS_MEMORY_USED]))
        return true;
    const char *reason = "the guest sends no fresh statistics; it needs a virtio balloon driver";
    if (!domain->has_balloon)
        reason = "the domain has no memory balloon";
    else if (!domain->statistics_period)
        reason = "the balloon's statistics are off. Acting switches them on, and so does "
                 "`virsh dommemstat DOMAIN --period 1 --live`";
    return fs_fail(error, FS_ERROR_SYSTEM, "its use of memory is unknown: %s", reason);
}

/* Xen has no such call, and a failure shows as an unknown use of memory. */
void fs_domain_start_statistics(const FsDomain *domain)
{
    if (domain->has_balloon && !domain->statistics_period && fs_domain_may_change(domain, NULL))
        virDomainSetMemoryStatsPeriod(domain->handle, 1, VIR_DOMAIN_AFFECT_LIVE);
}
