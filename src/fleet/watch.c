#include "fleet/watch.h"

#include <math.h>

#include "base/quantile.h"
#include "detect/episode.h"
#include "detect/silence.h"
#include "fleet/precedent.h"
#include "fleet/sketch.h"

enum { PRESENT = 1, CHANGED = 2 };

/* Weaker alarms say nothing about what a series did. */
#define LEAST_ALARM 0.1F

typedef struct {
    FsEpisode episode;
    double last_reading;
    double score_sum, scored;
    FsDetail *detail; /* for each bucket */
} Trail;

struct FsWatch {
    FsNodeRecord *record;
    const FsGridCursor *cursors;
    float threshold;
    int64_t from;
    FsSilence silence;
    Trail *trails;
    GByteArray *signs_of_life; /* for each row of a block */
};

FsWatch *fs_watch_new(const FsNode *node, const FsGridCursor *cursors, float threshold,
                      int64_t from)
{
    FsWatch *watch = g_new(FsWatch, 1);
    FsNodeRecord *record = fs_record_new(node, cursors);
    *watch = (FsWatch){record,
                       cursors,
                       threshold,
                       from,
                       {.step = record->step},
                       g_new(Trail, record->series_count),
                       g_byte_array_new()};
    for (uint32_t i = 0; i < record->series_count; i++)
        watch->trails[i] = (Trail){.episode.finding.series = i,
                                   .last_reading = NAN,
                                   .detail = g_new0(FsDetail, record->buckets.count)};
    return watch;
}

/* Adds rows that lie in one bucket. */
static inline void add_rows(FsWatch *watch, const FsNodeBlock *node, size_t series, size_t row,
                            size_t end, size_t bucket)
{
    const FsBlock *block = node->columns[series].block;
    const float *values = block->value, *scores = block->score, *alarms = block->alarm;
    const double *readings = block->reading;
    uint8_t *restrict signs = watch->signs_of_life->data;
    Trail *trail = &watch->trails[series];
    FsSeriesRecord *record = &watch->record->series[series];
    bool reported = fs_block_time(block, row) + block->step > watch->from;
    bool finest = block->step == node->step;
    size_t stride = block->stride;

    FsDetail *detail = &trail->detail[bucket];
    float miss = detail->miss, sum = record->means[bucket], count = detail->cells;
    float peak = count > 0 ? detail->peak : -INFINITY;
    double last = trail->last_reading, score_sum = trail->score_sum;
    for (size_t at = fs_column_place(node->columns[series], row); row < end; row++, at += stride) {
        float value = values[at];
        if (isnan(value))
            continue;
        sum += value;
        miss += value - block->expected[at];
        count++;
        peak = MAX(peak, value);
        score_sum += scores[at];
        signs[finest ? row : fs_node_row(node, block, row)] |=
            PRESENT | (readings[at] != last) * CHANGED;
        last = readings[at];
        if (G_UNLIKELY(alarms[at] > LEAST_ALARM) &&
            100 * alarms[at] > (float)abs(record->alarms[bucket]))
            record->alarms[bucket] =
                (int8_t)copysignf(100 * alarms[at], value - block->expected[at]);
    }
    if (reported) {
        trail->score_sum = score_sum;
        trail->scored += count - detail->cells;
    }
    trail->last_reading = last;
    record->means[bucket] = sum;
    detail->cells = count;
    detail->peak = peak;
    detail->miss = miss;
}

static void add_series(FsWatch *watch, const FsNodeBlock *node, size_t series)
{
    const FsBlock *block = node->columns[series].block;
    FsBuckets buckets = watch->record->buckets;
    int64_t first_reported = fs_floor_div(watch->from, block->step) - block->first_cell;
    for (size_t row = 0, end; row < block->rows; row = end) {
        size_t bucket = fs_bucket_at(buckets, fs_block_time(block, row));
        int64_t next = fs_floor_div(fs_bucket_start(buckets, bucket + 1) - 1, block->step) + 1;
        end = bucket + 1 < buckets.count ? MIN((size_t)(next - block->first_cell), block->rows)
                                         : block->rows;
        if (first_reported > (int64_t)row)
            end = MIN(end, (size_t)first_reported);
        add_rows(watch, node, series, row, end, bucket);
    }
}

void fs_watch_block(FsWatch *watch, const FsNodeBlock *block)
{
    GArray *findings = watch->record->findings;
    uint8_t *signs = g_byte_array_set_size(watch->signs_of_life, (guint)block->rows)->data;
    memset(signs, 0, block->rows);
    for (size_t series = 0; series < block->series; series++) {
        add_series(watch, block, series);
        fs_episode_follow(&watch->trails[series].episode, watch->threshold, block, findings);
    }
    for (size_t row = 0; row < block->rows; row++)
        if (signs[row])
            fs_silence_see(&watch->silence, block->first_cell + (int64_t)row, signs[row] & CHANGED,
                           findings);
}

static void finish_series(FsWatch *watch, size_t index, float *scratch)
{
    FsSeriesRecord *series = &watch->record->series[index];
    Trail *trail = &watch->trails[index];
    fs_episode_finish(&trail->episode, watch->record->findings);
    series->origin = watch->cursors[index].origin;
    series->mean_score = trail->scored > 0 ? trail->score_sum / trail->scored : 0;

    size_t known = 0;
    for (size_t i = 0; i < watch->record->buckets.count; i++) {
        series->cells += (uint64_t)trail->detail[i].cells;
        series->means[i] =
            trail->detail[i].cells > 0 ? series->means[i] / trail->detail[i].cells : NAN;
        scratch[known] = series->means[i];
        known += trail->detail[i].cells > 0;
    }
    if (known == 0)
        return;
    series->low = series->origin + fs_quantile(scratch, known, 0.01);
    series->high = series->origin + fs_quantile(scratch, known, 0.99);
}

FsNodeRecord *fs_watch_finish(FsWatch *watch)
{
    FsNodeRecord *record = watch->record;
    g_autofree float *scratch = g_new(float, record->buckets.count);
    uint32_t liveliest = 0;
    for (uint32_t i = 0; i < record->series_count; i++) {
        finish_series(watch, i, scratch);
        if (!(record->series[liveliest].high > record->series[liveliest].low))
            liveliest = i;
    }
    fs_silence_finish(&watch->silence, record->findings);
    if (watch->silence.seen > 0) {
        record->first = watch->silence.first * record->step;
        record->last = watch->silence.last * record->step;
    }
    record->unusual_gap = fs_silence_unusual_gap(&watch->silence) * record->step;

    for (size_t i = 0; i < record->findings->len; i++) {
        FsFinding *finding = fs_record_finding(record, i);
        if (fs_form_is_silence(finding->form))
            finding->series = liveliest;
        else
            finding->precedents =
                fs_days_like(finding, record, watch->trails[finding->series].detail);
        fs_sketch_from_samples(finding, &watch->cursors[finding->series]);
    }
    FsFinding ending = {.start = record->last + record->step, .step = record->step};
    ending.end = ending.start + 4 * ending.step;
    fs_sketch_from_samples(&ending, &watch->cursors[liveliest]);
    record->last_sketch = ending.sketch;

    for (size_t i = 0; i < record->series_count; i++)
        g_free(watch->trails[i].detail);
    g_free(watch->trails);
    g_byte_array_unref(watch->signs_of_life);
    g_free(watch);
    return record;
}
