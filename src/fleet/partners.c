#include "fleet/partners.h"

#include <math.h>

#include "fleet/follow.h"
#include "fleet/sketch.h"

/* A partner is sought among this many series on each side, so that the work grows with the series
 * and not with their square. */
enum { NEIGHBOURS = 32, LEARNING_BUCKETS = 168 };

#define LEAST_FIT 0.9

typedef struct {
    uint32_t partner;
    float fit;
} Match;

/* Writes the first buckets with mean 0 and length 1, and 0 for a gap. */
static void standardise(const float *means, size_t count, float *out)
{
    double sum = 0, known = 0, squares = 0;
    for (size_t i = 0; i < count; i++) {
        sum += isnan(means[i]) ? 0 : means[i];
        known += !isnan(means[i]);
    }
    double mean = sum / fmax(known, 1);
    for (size_t i = 0; i < count; i++)
        squares += isnan(means[i]) ? 0 : (means[i] - mean) * (means[i] - mean);
    double scale = squares > 0 ? 1 / sqrt(squares) : 0;
    for (size_t i = 0; i < count; i++)
        out[i] = isnan(means[i]) ? 0 : (float)((means[i] - mean) * scale);
}

static void match_series(const FsNodeRecord *record, Match *matches)
{
    size_t length = MIN(record->buckets.count / 3, LEARNING_BUCKETS);
    g_autofree float *shapes = g_new(float, record->series_count *length + 1);
    for (uint32_t a = 0; a < record->series_count; a++) {
        standardise(record->series[a].means, length, shapes + a * length);
        for (uint32_t b = a > NEIGHBOURS ? a - NEIGHBOURS : 0; b < a; b++) {
            float correlation = 0;
            for (size_t i = 0; i < length; i++)
                correlation += shapes[a * length + i] * shapes[b * length + i];
            float fit = correlation * correlation;
            matches[a] = fit > matches[a].fit ? (Match){b, fit} : matches[a];
            matches[b] = fit > matches[b].fit ? (Match){a, fit} : matches[b];
        }
    }
}

/* Either of the two may be the one that changed. Its own detector knows best. */
static int alarm_during(const FsNodeRecord *record, uint32_t series, const FsFinding *finding)
{
    int sum = 0;
    size_t last = fs_bucket_at(record->buckets, finding->end + finding->reach);
    for (size_t i = fs_bucket_at(record->buckets, finding->start); i <= last; i++)
        sum += abs(record->series[series].alarms[i]);
    return sum;
}

void fs_compare_partners(FsNodeRecord *record)
{
    g_autofree Match *matches = g_new0(Match, record->series_count);
    match_series(record, matches);
    g_autoptr(GArray) found = g_array_new(false, false, sizeof(FsFinding));
    for (uint32_t i = 0; i < record->series_count; i++)
        if (matches[i].fit >= LEAST_FIT)
            fs_find_departures(
                &(FsFollowing){
                    .buckets = record->buckets,
                    .values = record->series[i].means,
                    .guide = record->series[matches[i].partner].means,
                    .origin = record->series[i].origin,
                    .least_fit = LEAST_FIT,
                    .blank = {.form = FS_LEFT_PARTNER, .series = i, .partner = matches[i].partner},
                },
                found);

    for (size_t i = 0; i < found->len; i++) {
        FsFinding *finding = &g_array_index(found, FsFinding, i);
        int own = alarm_during(record, finding->series, finding);
        int other = alarm_during(record, finding->partner, finding);
        if (other > 2 * own + 100 && matches[finding->partner].partner == finding->series)
            continue;
        fs_sketch_from_profile(finding, record);
        g_array_append_val(record->findings, *finding);
    }
}
