#include "prevent/ward.h"

#include <math.h>
#include <string.h>

#include "base/quantile.h"

enum { THIRD = FS_WARD_HISTORY / 3, USUAL_READINGS = 256, MANY_FAULTS = 20, FAULTS_OVER_USUAL = 5 };

/* Shares of a limit, and of the time. */
#define SATURATED 0.92
#define BUSY 0.7
#define HALF_BUSY 0.4
#define NOTABLE_GROWTH 0.01
#define STALLED 0.03
#define WAITING 0.25
#define STIFLED 0.5

void fs_ward_init(FsWard *ward, const FsWardBounds *bounds)
{
    *ward = (FsWard){.bounds = bounds, .usual_faults = NAN};
    for (int resource = 0; resource < FS_RESOURCES; resource++)
        for (int age = 0; age < FS_WARD_HISTORY; age++)
            ward->uses[resource][age] = NAN;
}

void fs_ward_clear(FsWard *ward)
{
    g_free(ward->record.destination);
}

void fs_ward_measure(FsWard *ward, const FsReading *reading, const double rates[FS_MEASURES])
{
    ward->is_measured = reading;
    for (int i = 0; i < FS_MEASURES; i++)
        ward->rates[i] = reading ? rates[i] : NAN;
    for (int resource = 0; resource < FS_RESOURCES; resource++) {
        double *uses = ward->uses[resource];
        memmove(uses + 1, uses, (FS_WARD_HISTORY - 1) * sizeof *uses);
        uses[0] = ward->rates[fs_use_of(resource)];
    }
    if (!reading)
        return;
    memcpy(ward->limit, reading->limit, sizeof ward->limit);
    memcpy(ward->most, reading->most, sizeof ward->most);
    ward->host = reading->host;
    double faults = rates[FS_PAGE_FAULTS],
           usual = isnan(ward->usual_faults) ? faults : ward->usual_faults;
    /* A squeeze must not become the usual while it lasts, but a new habit has to in the end. */
    if (!isnan(faults))
        ward->usual_faults =
            usual + (MIN(faults, FAULTS_OVER_USUAL * usual + MANY_FAULTS) - usual) / USUAL_READINGS;
}

/* The peak since its use fell from a plateau to under half of that, or NaN. */
static double peak_since_fall(const double *uses)
{
    double peak = 0;
    for (int age = 0; age + 2 + THIRD <= FS_WARD_HISTORY && !isnan(uses[age]); age++) {
        peak = MAX(peak, uses[age]);
        /* The reading in between has a part of each. */
        int older = age + 2;
        while (older < FS_WARD_HISTORY && uses[older] > 2 * peak)
            older++;
        if (age + 1 >= THIRD && older == FS_WARD_HISTORY)
            return peak;
    }
    return NAN;
}

double fs_ward_peak(const FsWard *ward, FsResource resource)
{
    /* Too little CPU is only slow, and is mended at once. */
    double peak = resource == FS_CPU ? peak_since_fall(ward->uses[resource]) : NAN;
    if (!isnan(peak))
        return peak;
    peak = 0;
    int known = 0;
    for (int age = 0; age < FS_WARD_HISTORY; age++) {
        peak = fmax(peak, ward->uses[resource][age]);
        known += !isnan(ward->uses[resource][age]);
    }
    return known >= 2 * THIRD && !isnan(fs_ward_use(ward, resource)) ? peak : NAN;
}

static double median_of_third(const double *uses)
{
    float known[THIRD];
    size_t count = 0;
    for (int age = 0; age < THIRD; age++)
        if (!isnan(uses[age]))
            known[count++] = (float)uses[age];
    return count ? fs_quantile(known, count, 0.5) : NAN;
}

double fs_ward_growth(const FsWard *ward, FsResource resource)
{
    const double *uses = ward->uses[resource];
    double last = median_of_third(uses), middle = median_of_third(uses + THIRD),
           first = median_of_third(uses + 2 * THIRD);
    return last > middle && middle > first ? MIN(last - middle, (last - first) / 2) / THIRD : 0;
}

double fs_ward_ceiling(const FsWard *ward, FsResource resource)
{
    return MIN(ward->bounds->most[resource], ward->most[resource]);
}

static bool is_stifled(const FsWard *ward)
{
    return fs_ward_use(ward, FS_CPU) >= BUSY * ward->limit[FS_CPU] &&
           ward->rates[FS_CPU_THROTTLED] >= MAX(STIFLED, ward->limit[FS_CPU]);
}

bool fs_ward_is_newly_stifled(const FsWard *ward)
{
    return is_stifled(ward) && median_of_third(ward->uses[FS_CPU] + 1) < BUSY * ward->limit[FS_CPU];
}

bool fs_ward_has_swallowed_grant(const FsWard *ward)
{
    return fs_ward_has_extra(ward, FS_CPU) &&
           median_of_third(ward->uses[FS_CPU] + 1) >= SATURATED * ward->limit[FS_CPU];
}

bool fs_ward_is_saturated(const FsWard *ward, FsResource resource)
{
    double limit = ward->limit[resource], use = fs_ward_use(ward, resource);
    if (use >= SATURATED * limit || (resource == FS_CPU && is_stifled(ward)))
        return true;
    /* The cache fills whatever is left, so only stalls show that it is too small. */
    return resource == FS_MEMORY && use >= HALF_BUSY * limit &&
           use + ward->rates[FS_MEMORY_CACHE] >= SATURATED * limit &&
           ward->rates[FS_MEMORY_PRESSURE] >= STALLED;
}

bool fs_ward_is_squeezed(const FsWard *ward)
{
    return fs_ward_use(ward, FS_MEMORY) + ward->rates[FS_MEMORY_CACHE] >=
               SATURATED * ward->limit[FS_MEMORY] &&
           ward->rates[FS_PAGE_FAULTS] >= FAULTS_OVER_USUAL * ward->usual_faults + MANY_FAULTS &&
           fs_ward_growth(ward, FS_MEMORY) * FS_WARD_HISTORY >=
               NOTABLE_GROWTH * ward->limit[FS_MEMORY];
}

bool fs_ward_is_short(const FsWard *ward, FsResource resource)
{
    double share = fs_ward_use(ward, resource) / ward->limit[resource];
    if (share >= BUSY || fs_ward_is_saturated(ward, resource))
        return true;
    if (resource == FS_CPU)
        return share >= HALF_BUSY && ward->rates[FS_CPU_THROTTLED] >= STALLED / 3;
    return fs_ward_is_squeezed(ward) ||
           (share >= HALF_BUSY &&
            share + ward->rates[FS_MEMORY_CACHE] / ward->limit[resource] >= SATURATED &&
            ward->rates[FS_PAGE_FAULTS] > 0);
}

/* A VM does not tell waits for its quota from those for a processor. */
bool fs_ward_is_crowded(const FsWard *ward)
{
    return ward->rates[FS_CPU_PRESSURE] >= WAITING && !(ward->rates[FS_CPU_THROTTLED] >= STALLED) &&
           fs_ward_use(ward, FS_CPU) < BUSY * ward->limit[FS_CPU];
}
