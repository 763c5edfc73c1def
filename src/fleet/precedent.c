#include "fleet/precedent.h"

#include <math.h>

enum { MEMORY = 5 * FS_WEEK, MOST_COMPARED = 64, ORDINARY = 3, BURST_ALARM = 20 };

#define NEARLY 0.6F
#define FULLY 0.9F

/* A fall is routine if it only brings the series back to where it spends most of its time. */
static uint32_t days_like_fall(const float *means, size_t before, float level)
{
    size_t known = 0, as_low = 0;
    for (size_t i = 0; i < before; i++) {
        known += !isnan(means[i]);
        as_low += means[i] <= level;
    }
    return 2 * as_low > known ? ORDINARY : 0;
}

uint32_t fs_days_like(const FsFinding *finding, const FsNodeRecord *record, const float *peaks)
{
    const FsSeriesRecord *series = &record->series[finding->series];
    FsBuckets buckets = record->buckets;
    size_t first = fs_bucket_at(buckets, finding->start),
           last = fs_bucket_at(buckets, finding->end);
    float course = (float)(finding->expected - series->origin);
    float change = (float)(finding->value - finding->expected);
    if (finding->form == FS_OFF_ROUTINE || finding->form == FS_NEW_RHYTHM)
        return 0;
    if (!fs_finding_rises(finding))
        return days_like_fall(series->means, first, course + NEARLY * change);

    /* A new level lifts the daily high too, so the day after it is what other days must match. */
    bool new_level = finding->reach > 0;
    if (new_level)
        last = fs_bucket_at(buckets, finding->end + FS_DAY);
    float top = course;
    for (size_t i = first; i <= last; i++)
        top = fmaxf(top, series->means[i]);
    float near_mean = course + (new_level ? FULLY : NEARLY / 2) * (top - course);
    /* A level that it keeps is not its own precedent. */
    while (last + 1 < buckets.count && !(series->means[last + 1] < near_mean))
        last++;
    while (first > 0 && series->means[first - 1] >= near_mean)
        first--;

    uint32_t days = 0;
    int64_t counted_until = INT64_MIN;
    size_t end = fs_bucket_at(buckets, finding->start + MEMORY) + 1;
    for (size_t i = fs_bucket_at(buckets, finding->start - MEMORY); i < end; i++) {
        /* A burst of about that height counts, but the top of the daily wave only if as high. */
        if (!(series->means[i] >= near_mean) ||
            peaks[i] < course + (series->alarms[i] >= BURST_ALARM ? NEARLY : FULLY) * change)
            continue;
        int64_t time = fs_bucket_start(buckets, i);
        if (time < counted_until || (i >= first && i <= last) ||
            llabs(time - finding->start) < 6 * FS_HOUR)
            continue;
        days++;
        counted_until = time + 20 * FS_HOUR;
    }
    return days;
}

static int by_series_and_time(const void *left, const void *right)
{
    const FsFinding *a = left, *b = right;
    if (a->series != b->series)
        return a->series < b->series ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

static bool is_like(const FsFinding *finding, const FsFinding *other)
{
    if (other->series != finding->series || llabs(other->start - finding->start) > MEMORY ||
        llabs(other->start - finding->start) < 6 * FS_HOUR)
        return false;
    if (fs_form_is_silence(finding->form) || fs_form_is_silence(other->form))
        return other->form == finding->form && 2 * other->cells_away >= finding->cells_away;
    return fs_finding_rises(other) == fs_finding_rises(finding) &&
           other->distance >= NEARLY * finding->distance &&
           3 * other->cells_away >= finding->cells_away;
}

void fs_count_like_findings(FsNodeRecord *record)
{
    g_array_sort(record->findings, by_series_and_time);
    for (size_t i = 0; i < record->findings->len; i++) {
        FsFinding *finding = fs_record_finding(record, i);
        uint32_t alike = 0;
        size_t end = MIN(i + MOST_COMPARED, record->findings->len);
        for (size_t j = i > MOST_COMPARED ? i - MOST_COMPARED : 0; j < end; j++)
            alike += is_like(finding, fs_record_finding(record, j));
        finding->precedents = MAX(finding->precedents, alike);
    }
}
