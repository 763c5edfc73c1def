#include "fleet/profiler.h"

#include <math.h>

#include "base/quantile.h"

/* Weaker alarms say nothing about what a series did. */
#define LEAST_ALARM 0.1F

/* Series that lie side by side in one block, and the bucket that they are filling. */
typedef struct {
    size_t first, count;
    size_t bucket;
    bool reported;
    FsDigest digest;
} Band;

struct FsProfiler {
    FsNodeRecord *record;
    int64_t from;
    const FsDigestKernel *kernel;
    GArray *bands;
    FsDetail *detail;
    double *scored; /* cells of each series in the reported range */
};

FsProfiler *fs_profiler_new(FsNodeRecord *record, int64_t from)
{
    FsProfiler *profiler = g_new(FsProfiler, 1);
    *profiler = (FsProfiler){
        record,
        from,
        FS_KERNEL_PICK(fs_digest_kernel, record->series_count <= 4 ? 4 : fs_cpu_lanes()),
        g_array_new(false, false, sizeof(Band)),
        g_new0(FsDetail, record->series_count * record->buckets.count),
        g_new0(double, record->series_count)};
    return profiler;
}

void fs_profiler_free(FsProfiler *profiler)
{
    g_array_unref(profiler->bands);
    g_free(profiler->detail);
    g_free(profiler->scored);
    g_free(profiler);
}

const FsDetail *fs_profiler_detail(const FsProfiler *profiler, size_t series)
{
    return profiler->detail + series * profiler->record->buckets.count;
}

static void clear_digest(FsDigest *digest)
{
    for (size_t lane = 0; lane < FS_MOST_LANES; lane++) {
        digest->cells[lane] = digest->sum[lane] = digest->miss[lane] = 0;
        digest->score[lane] = digest->alarm[lane] = 0;
        digest->peak[lane] = -INFINITY;
    }
}

static void lay_bands(FsProfiler *profiler, const FsNodeBlock *node)
{
    for (size_t first = 0, count; first < node->series; first += count) {
        count = fs_node_run(node, first, FS_MOST_LANES);
        Band band = {.first = first, .count = count};
        clear_digest(&band.digest);
        for (size_t lane = 0; lane < FS_MOST_LANES; lane++)
            band.digest.last[lane] = NAN;
        g_array_append_val(profiler->bands, band);
    }
}

static void flush(FsProfiler *profiler, Band *band)
{
    const FsDigest *digest = &band->digest;
    for (size_t lane = 0; lane < band->count; lane++) {
        size_t index = band->first + lane;
        FsSeriesRecord *series = &profiler->record->series[index];
        FsDetail *detail =
            &profiler->detail[index * profiler->record->buckets.count + band->bucket];
        detail->peak =
            detail->cells > 0 ? MAX(detail->peak, digest->peak[lane]) : digest->peak[lane];
        detail->cells += digest->cells[lane];
        detail->miss += digest->miss[lane];
        series->means[band->bucket] += digest->sum[lane];
        float alarm = digest->alarm[lane];
        if (fabsf(alarm) > LEAST_ALARM &&
            100 * fabsf(alarm) > (float)abs(series->alarms[band->bucket]))
            series->alarms[band->bucket] = (int8_t)(100 * alarm);
        series->mean_score += band->reported ? digest->score[lane] : 0;
        profiler->scored[index] += band->reported ? digest->cells[lane] : 0;
    }
    clear_digest(&band->digest);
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
        if (block->step == node->step) {
            add_band(profiler, band, node, signs);
            continue;
        }
        g_autofree uint8_t *own_signs = g_new0(uint8_t, block->rows + 1);
        add_band(profiler, band, node, own_signs);
        for (size_t row = 0; row < block->rows; row++)
            signs[fs_node_row(node, block, row)] |= own_signs[row];
    }
}

void fs_profiler_finish(FsProfiler *profiler)
{
    const FsNodeRecord *record = profiler->record;
    for (size_t i = 0; i < profiler->bands->len; i++)
        flush(profiler, &g_array_index(profiler->bands, Band, i));
    g_autofree float *known = g_new(float, record->buckets.count);
    for (size_t index = 0; index < record->series_count; index++) {
        FsSeriesRecord *series = &record->series[index];
        const FsDetail *detail = fs_profiler_detail(profiler, index);
        series->mean_score /= fmax(profiler->scored[index], 1);
        size_t count = 0;
        for (size_t i = 0; i < record->buckets.count; i++) {
            series->cells += (uint64_t)detail[i].cells;
            series->means[i] = detail[i].cells > 0 ? series->means[i] / detail[i].cells : NAN;
            known[count] = series->means[i];
            count += detail[i].cells > 0;
        }
        if (count > 0) {
            series->low = series->origin + fs_quantile(known, count, 0.01);
            series->high = series->origin + fs_quantile(known, count, 0.99);
        }
    }
}
