#include "fleet/sketch.h"

#include <math.h>

enum { POINTS_BEFORE = 10, POINTS_WITHIN = 5 };

typedef struct {
    int64_t start, width;
    double sums[FS_SKETCH_POINTS], counts[FS_SKETCH_POINTS];
} Canvas;

static Canvas frame(const FsFinding *finding, int64_t step)
{
    int64_t span = fs_finding_horizon(finding) - finding->start;
    /* A routine shows only against the day before. */
    if (finding->form == FS_CREEP || finding->form == FS_OFF_ROUTINE ||
        finding->form == FS_NEW_RHYTHM)
        span = MAX(span, 15 * FS_HOUR);
    int64_t width = ((span - 1) / (POINTS_WITHIN * step) + 1) * step;
    return (Canvas){.start = finding->start - POINTS_BEFORE * width, .width = width};
}

static void paint(Canvas *canvas, int64_t time, double value)
{
    int64_t point = fs_floor_div(time - canvas->start, canvas->width);
    if (point < 0 || point >= FS_SKETCH_POINTS || !isfinite(value))
        return;
    canvas->sums[point] += value;
    canvas->counts[point]++;
}

static void develop(Canvas *canvas, FsFinding *finding)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < FS_SKETCH_POINTS; i++) {
        canvas->sums[i] = canvas->counts[i] > 0 ? canvas->sums[i] / canvas->counts[i] : NAN;
        low = fmin(low, canvas->sums[i]);
        high = fmax(high, canvas->sums[i]);
    }
    FsSketch *sketch = &finding->sketch;
    for (size_t i = 0; i < FS_SKETCH_POINTS; i++) {
        double share = high > low ? (canvas->sums[i] - low) / (high - low) : 0;
        sketch->levels[i] = canvas->counts[i] > 0 && isfinite(share)
                                ? (uint8_t)(1 + lround(share * (FS_SKETCH_LEVELS - 1)))
                                : 0;
    }
    sketch->first = POINTS_BEFORE;
    sketch->last = (uint8_t)((finding->end - canvas->start) / canvas->width);
}

void fs_sketch_from_samples(FsFinding *finding, const FsGridCursor *cursor)
{
    Canvas canvas = frame(finding, finding->step);
    const FsSeries *series = cursor->series;
    int64_t first = fs_time_seconds(series->times[0]);
    int64_t end = canvas.start + FS_SKETCH_POINTS * canvas.width;
    size_t i = canvas.start > first ? fs_series_find(series, canvas.start * FS_NANOSECONDS) : 0;
    for (size_t previous = i; i < cursor->end && fs_time_seconds(series->times[i]) < end; i++) {
        double value = series->values[i];
        if (isnan(value))
            continue;
        if (cursor->is_counter) {
            double increase = value - series->values[previous];
            value = increase >= 0 ? increase / (double)(series->times[i] - series->times[previous])
                                  : NAN;
            previous = i;
        }
        paint(&canvas, fs_time_seconds(series->times[i]), value);
    }
    develop(&canvas, finding);
}

void fs_sketch_from_profile(FsFinding *finding, const FsNodeRecord *record)
{
    FsBuckets buckets = record->buckets;
    Canvas canvas = frame(finding, buckets.width);
    size_t last = fs_bucket_at(buckets, canvas.start + FS_SKETCH_POINTS * canvas.width);
    for (size_t i = fs_bucket_at(buckets, canvas.start); i <= last; i++)
        paint(&canvas, fs_bucket_start(buckets, i), record->series[finding->series].means[i]);
    develop(&canvas, finding);
}
