#include "fleet/precedent.h"

#include <math.h>

enum {
    MEMORY = 5 * FS_WEEK,
    MOST_COMPARED = 64,
    ORDINARY = 3,
    PLENTY = 10,
    LEAST_BUCKETS = 12,
    LEEWAY = 3 * FS_HOUR,
    LONGEST_BURST = 6
};

#define NEARLY 0.6F
#define FULLY 0.8F

/* A fall is routine if it only brings the series back to where it spends much of its time. */
static uint32_t days_like_fall(const float *means, size_t before, float level)
{
    size_t known = 0, as_low = 0;
    for (size_t i = 0; i < before; i++) {
        known += !isnan(means[i]);
        as_low += means[i] <= level;
    }
    return 5 * as_low > known ? ORDINARY : 0;
}

/* The sum of the misses in a run of buckets. */
static float excess_from(const FsDetail *detail, size_t first, size_t length, size_t count)
{
    float sum = 0;
    for (size_t i = first; i < MIN(first + length, count); i++)
        sum += detail[i].miss;
    return sum;
}

/* A job that runs a little early or late is missed at one time and made up for at another. */
static bool was_rescheduled(const FsFinding *finding, float level, FsBuckets buckets,
                            const FsDetail *detail)
{
    if (fs_finding_seconds(finding) > LEEWAY)
        return false;
    size_t first = fs_bucket_at(buckets, finding->start - LEEWAY);
    float made_up = 0, due = (float)fabs(finding->value - finding->expected);
    for (size_t i = first; i <= fs_bucket_at(buckets, finding->end + LEEWAY); i++)
        if (detail[i].miss > 0 && detail[i].peak - level >= NEARLY * due)
            made_up += detail[i].miss;
    return finding->form == FS_NEW_RHYTHM ||
           (!fs_finding_rises(finding) &&
            3 * made_up > finding->distance * (float)finding->cells_away);
}

/* A first quiet weekend breaks the daily routine, and only other weeks show that it is one too. In
 * the first week, with none to compare, it gets the benefit of the doubt. */
static uint32_t weeks_like(const FsFinding *finding, const FsNodeRecord *record)
{
    const float *means = record->series[finding->series].means;
    FsBuckets buckets = record->buckets;
    int64_t first = (int64_t)fs_bucket_at(buckets, finding->start),
            last = (int64_t)fs_bucket_at(buckets, finding->end);
    if (fs_finding_seconds(finding) < 2 * buckets.width || FS_WEEK % buckets.width != 0)
        return 0;
    int64_t week = FS_WEEK / buckets.width, compared = 0, alike = 0;
    for (int64_t shift = -2 * week; shift <= 2 * week; shift += week) {
        if (shift == 0 || first + shift < 0 || last + shift >= (int64_t)buckets.count)
            continue;
        float difference = 0;
        for (int64_t i = first; i <= last; i++)
            difference += fabsf(means[i + shift] - means[i]);
        compared += !isnan(difference);
        alike += difference < 0.4F * finding->distance * (float)(last + 1 - first);
    }
    return 2 * alike > compared ? ORDINARY
                                : compared == 0 && finding->start < record->first + FS_WEEK;
}

/* Another day is like it if it got as high for as long, expected or not, or if it had a burst of
 * nearly the height and bulk. */
uint32_t fs_days_like(const FsFinding *finding, const FsNodeRecord *record)
{
    const FsSeriesRecord *series = &record->series[finding->series];
    const FsDetail *detail = series->detail;
    FsBuckets buckets = record->buckets;
    size_t first = fs_bucket_at(buckets, finding->start),
           last = fs_bucket_at(buckets, finding->end);
    float course = (float)(finding->expected - series->origin);
    float change = (float)(finding->value - finding->expected);
    if (finding->form == FS_NEW_RHYTHM || finding->form == FS_OFF_ROUTINE)
        return was_rescheduled(finding, course + change, buckets, detail)
                   ? ORDINARY
                   : weeks_like(finding, record);
    if (finding->against_routine && change < 0)
        return weeks_like(finding, record);
    if (!fs_finding_rises(finding)) {
        size_t first_days = fs_bucket_at(buckets, record->first + 2 * FS_DAY);
        return days_like_fall(series->means, MAX(first, MIN(first_days, buckets.count / 4)),
                              course + FULLY * change);
    }

    /* A new level lifts the daily high too, so the day after it is what other days must match. */
    bool new_level = finding->reach > 0;
    if (new_level)
        last = fs_bucket_at(buckets, finding->end + FS_DAY);
    float top = course;
    for (size_t i = first; i <= last; i++)
        top = fmaxf(top, series->means[i]);
    size_t length = MIN(last + 1 - first, LONGEST_BURST);
    float bulk = new_level ? INFINITY : excess_from(detail, first, length, buckets.count);
    /* A level that it keeps is not its own precedent. */
    float halfway = (course + top) / 2;
    while (last + 1 < buckets.count && !(series->means[last + 1] < halfway))
        last++;
    while (first > 0 && series->means[first - 1] >= halfway)
        first--;

    float days = 0, today = 0, low = fminf((float)(series->low - series->origin), course);
    int64_t counted_until = INT64_MIN;
    size_t end = fs_bucket_at(buckets, finding->start + MEMORY) + 1;
    for (size_t i = fs_bucket_at(buckets, finding->start - MEMORY); i < end && days < PLENTY; i++) {
        if (detail[i].cells == 0 || detail[i].peak < low + NEARLY * (course + change - low) ||
            (i >= first && i <= last))
            continue;
        int64_t time = fs_bucket_start(buckets, i);
        if (llabs(time - finding->start) < 6 * FS_HOUR)
            continue;
        if (time >= counted_until) {
            days += today;
            today = 0;
            counted_until = time + 20 * FS_HOUR;
        }
        bool as_high = series->means[i] >= low + FULLY * (top - low) &&
                       (new_level || detail[i].peak >= course + FULLY * change);
        float likeness =
            series->alarms[i] > 0 ? 2 * excess_from(detail, i, length, buckets.count) / bulk : 0;
        likeness = as_high ? 1 : fminf(fmaxf(likeness, 0), 1);
        today = fmaxf(today, likeness < 0.3F ? 0 : likeness * likeness);
    }
    return (uint32_t)lroundf(days + today);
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
           2 * other->cells_away >= finding->cells_away;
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

bool fs_is_homecoming(const FsFinding *finding, const FsNodeRecord *record)
{
    const FsSeriesRecord *series = &record->series[finding->series];
    float level = (float)(finding->value - series->origin);
    float margin = (1 - FULLY) * (float)fabs(finding->value - finding->expected);
    size_t known = 0, near = 0;
    for (size_t i = fs_bucket_at(record->buckets, finding->start); i-- > 0;) {
        known += series->detail[i].cells > 0;
        near += fabsf(series->means[i] - level) <= margin;
    }
    /* An idle level is no excuse at an hour that is usually busy. */
    bool was_due_elsewhere =
        finding->form == FS_NEW_RHYTHM || (finding->against_routine && finding->form != FS_CREEP);
    return !was_due_elsewhere && isfinite(margin) && known >= LEAST_BUCKETS && 3 * near > 2 * known;
}

void fs_find_end_of_step(FsFinding *finding, const FsNodeRecord *record)
{
    const FsSeriesRecord *series = &record->series[finding->series];
    FsBuckets buckets = record->buckets;
    size_t first = fs_bucket_at(buckets, finding->start),
           day = (size_t)MAX(FS_DAY / buckets.width, 1);
    size_t end = fs_bucket_at(buckets, finding->start + FS_WEEK) + 1, back = 0;
    float change = (float)(finding->value - finding->expected);
    for (size_t i = fs_bucket_at(buckets, fs_finding_horizon(finding)); i < end; i++) {
        /* The old course is the same time of the last day before the step. */
        size_t days = (i - first) / day + 1;
        float old = days * day <= i ? series->means[i - days * day]
                                    : (float)(finding->expected - series->origin);
        back = (series->means[i] - old) / change < 1 - NEARLY ? back + 1 : 0;
        if (back == LONGEST_BURST) {
            finding->reach =
                MAX(fs_bucket_start(buckets, i + 1 - back) - finding->end - finding->step,
                    finding->reach);
            finding->unfinished = false;
            return;
        }
    }
}
