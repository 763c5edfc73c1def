#include "fleet/profiler.h"

#include <math.h>

/* Weaker alarms say nothing about what a series did. */
#define LEAST_ALARM 0.1F

/* Series that lie side by side in one block, and the bucket that they are filling. */
typedef struct {
    size_t first, count;
    size_t bucket;
    bool reported;
    FsDigest digest;
} Band;

/* What a series carries on beside its profile. */
typedef struct {
    double score, cells; /* sums over the reported range */
    double last;         /* its latest value */
} Tail;

struct FsProfiler {
    FsNodeRecord *record;
    int64_t from;
    const FsDigestKernel *kernel;
    GArray *bands;
    Tail *tails;
};

FsProfiler *fs_profiler_new(FsNodeRecord *record, int64_t from)
{
    FsProfiler *profiler = g_new(FsProfiler, 1);
    *profiler = (FsProfiler){
        record, from,
        FS_KERNEL_PICK(fs_digest_kernel, record->series_count <= 4 ? 4 : fs_cpu_lanes()),
        g_array_new(false, false, sizeof(Band)), g_new(Tail, record->series_count)};
    fs_record_add_profiles(record, true);
    for (size_t i = 0; i < record->series_count; i++)
        profiler->tails[i] = (Tail){.last = NAN};
    return profiler;
}

void fs_profiler_free(FsProfiler *profiler)
{
    g_array_unref(profiler->bands);
    g_free(profiler->tails);
    g_free(profiler);
}

static void clear_digest(FsDigest *digest)
{
    for (size_t lane = 0; lane < FS_MOST_LANES; lane++) {
        digest->cells[lane] = digest->sum[lane] = digest->miss[lane] = 0;
        digest->score[lane] = digest->alarm[lane] = digest->top_score[lane] = 0;
        digest->trough[lane] = INFINITY;
        digest->peak[lane] = -INFINITY;
    }
}

static void lay_bands(FsProfiler *profiler, const FsNodeBlock *node)
{
    for (size_t first = 0, count; first < node->series; first += count) {
        count = fs_node_run(node, first, FS_MOST_LANES);
        Band band = {.first = first, .count = count};
        clear_digest(&band.digest);
        for (size_t lane = 0; lane < count; lane++)
            band.digest.last[lane] = (float)profiler->tails[first + lane].last;
        g_array_append_val(profiler->bands, band);
    }
}

/* `means` holds sums until the end. */
static inline void add_to_bucket(FsSeriesRecord *series, size_t bucket, float sum, int8_t alarm,
                                 FsDetail more)
{
    FsDetail *detail = &series->detail[bucket];
    series->means[bucket] += sum;
    if (abs(alarm) > abs(series->alarms[bucket]))
        series->alarms[bucket] = alarm;
    if (detail->cells > 0) {
        more.cells += detail->cells;
        more.miss += detail->miss;
        more.peak = MAX(more.peak, detail->peak);
        more.trough = MIN(more.trough, detail->trough);
        more.pattern = more.score > detail->score ? more.pattern : detail->pattern;
        more.score = MAX(more.score, detail->score);
    }
    *detail = more;
}

static void flush(FsProfiler *profiler, Band *band)
{
    const FsDigest *digest = &band->digest;
    for (size_t lane = 0; lane < band->count; lane++) {
        if (digest->cells[lane] == 0)
            continue;
        uint32_t spread;
        memcpy(&spread, &digest->spread[lane], sizeof spread);
        float alarm = fabsf(digest->alarm[lane]) > LEAST_ALARM ? digest->alarm[lane] : 0;
        add_to_bucket(&profiler->record->series[band->first + lane], band->bucket,
                      digest->sum[lane], (int8_t)(100 * alarm),
                      (FsDetail){(uint32_t)digest->cells[lane], digest->peak[lane],
                                 digest->trough[lane], digest->miss[lane], (uint16_t)(spread >> 16),
                                 (uint8_t)(255 * digest->top_score[lane] + 0.5F),
                                 (uint8_t)digest->pattern[lane]});
        Tail *tail = &profiler->tails[band->first + lane];
        tail->score += band->reported ? digest->score[lane] : 0;
        tail->cells += band->reported ? digest->cells[lane] : 0;
        tail->last = digest->last[lane];
    }
    clear_digest(&band->digest);
}

static void flush_all(FsProfiler *profiler)
{
    for (size_t i = 0; i < profiler->bands->len; i++)
        flush(profiler, &g_array_index(profiler->bands, Band, i));
}

void fs_profiler_pour(FsProfiler *profiler, const FsNodeRecord *other, int64_t until)
{
    FsBuckets own = profiler->record->buckets;
    until = MIN(until, fs_bucket_start(own, own.count));
    for (size_t i = 0; i < other->series_count; i++) {
        const FsSeriesRecord *from = &other->series[i];
        for (size_t at = fs_bucket_at(other->buckets, fs_bucket_start(own, 0));
             at < other->buckets.count; at++) {
            int64_t time = fs_bucket_start(other->buckets, at);
            if (time >= until)
                break;
            if (from->detail[at].cells > 0 && time >= fs_bucket_start(own, 0))
                add_to_bucket(&profiler->record->series[i], fs_bucket_at(own, time),
                              from->means[at] * (float)from->detail[at].cells, from->alarms[at],
                              from->detail[at]);
        }
    }
}

void *fs_profiler_state(FsProfiler *profiler, size_t *size)
{
    flush_all(profiler);
    *size = profiler->record->series_count * sizeof(Tail);
    return profiler->tails;
}

/* A digest is flushed only when its bucket ends, so that where blocks are cut changes no sum. */
static void add_band(FsProfiler *profiler, Band *band, const FsNodeBlock *node, uint8_t *signs)
{
    FsColumn first = node->columns[band->first];
    const FsBlock *block = first.block;
    FsBuckets buckets = profiler->record->buckets;
    int64_t first_reported = fs_floor_div(profiler->from, block->step) - block->first_cell;
    for (size_t row = 0, end; row < block->rows; row = end) {
        size_t bucket = fs_bucket_at(buckets, fs_block_time(block, row));
        bool reported = (int64_t)row >= first_reported;
        if (bucket != band->bucket || reported != band->reported)
            flush(profiler, band);
        band->bucket = bucket;
        band->reported = reported;

        int64_t next = fs_floor_div(fs_bucket_start(buckets, bucket + 1) - 1, block->step) + 1;
        end = bucket + 1 < buckets.count ? MIN((size_t)(next - block->first_cell), block->rows)
                                         : block->rows;
        end = reported ? end : MIN(end, (size_t)first_reported);
        profiler->kernel->add(&band->digest, first, band->count, row, end, signs);
    }
}

void fs_profiler_add(FsProfiler *profiler, const FsNodeBlock *node, uint8_t *signs)
{
    if (profiler->bands->len == 0)
        lay_bands(profiler, node);
    for (size_t i = 0; i < profiler->bands->len; i++) {
        Band *band = &g_array_index(profiler->bands, Band, i);
        const FsBlock *block = node->columns[band->first].block;
        if (signs && block->step == node->step) {
            add_band(profiler, band, node, signs);
            continue;
        }
        g_autofree uint8_t *own_signs = g_new0(uint8_t, block->rows + 1);
        add_band(profiler, band, node, own_signs);
        for (size_t row = 0; signs && row < block->rows; row++)
            signs[fs_node_row(node, block, row)] |= own_signs[row];
    }
}

/* The value that a hundredth of them lie below or, with a `sign` of -1, above. `kept` is scratch.
 */
static float extreme_of(const float *values, size_t count, float sign, float *kept)
{
    size_t rank = (size_t)((sign > 0 ? 0.01 : 0.99) * (double)(count - 1) + 0.5);
    size_t last = sign > 0 ? rank : count - 1 - rank;
    for (size_t i = 0; i <= last; i++)
        kept[i] = INFINITY;
    for (size_t i = 0; i < count; i++) {
        float value = sign * values[i];
        if (!(value < kept[last]))
            continue;
        size_t at = last;
        for (; at > 0 && kept[at - 1] > value; at--)
            kept[at] = kept[at - 1];
        kept[at] = value;
    }
    return sign * kept[last];
}

void fs_profiler_finish(FsProfiler *profiler)
{
    const FsNodeRecord *record = profiler->record;
    flush_all(profiler);
    g_autofree float *known = g_new(float, record->buckets.count),
                     *kept = g_new(float, record->buckets.count);
    for (size_t index = 0; index < record->series_count; index++) {
        FsSeriesRecord *series = &record->series[index];
        const FsDetail *detail = series->detail;
        series->mean_score = profiler->tails[index].score / fmax(profiler->tails[index].cells, 1);
        series->cells = 0;
        size_t count = 0;
        for (size_t i = 0; i < record->buckets.count; i++) {
            series->cells += detail[i].cells;
            series->means[i] =
                detail[i].cells > 0 ? series->means[i] / (float)detail[i].cells : NAN;
            known[count] = series->means[i];
            count += detail[i].cells > 0;
        }
        if (count > 0) {
            series->low = series->origin + extreme_of(known, count, 1, kept);
            series->high = series->origin + extreme_of(known, count, -1, kept);
        }
    }
}
