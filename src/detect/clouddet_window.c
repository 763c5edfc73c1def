#include "detect/clouddet_window.h"

#include <glib.h>
#include <math.h>
#include <stdbool.h>

typedef struct {
    const float *cells;
    int gaps;
    FsClouddetFit *fit;
} Job;

typedef struct {
    int size;
    Job jobs[FS_MOST_LANES];
} Batch;

struct FsClouddetWindows {
    int count;
    FsPeriodFinder *finder;
    FsStl *stl;
    float *bridged;
    Batch *batches; /* by period */
};

static int longest_period(int count)
{
    return (count - 1) / 2;
}

FsClouddetWindows *fs_clouddet_windows_new(int count)
{
    FsClouddetWindows *windows = g_new(FsClouddetWindows, 1);
    *windows = (FsClouddetWindows){count, fs_period_finder_new(count), fs_stl_new(count),
                                   g_new(float, count), g_new0(Batch, longest_period(count) + 1)};
    return windows;
}

void fs_clouddet_windows_free(FsClouddetWindows *windows)
{
    if (!windows)
        return;
    fs_period_finder_free(windows->finder);
    fs_stl_free(windows->stl);
    g_free(windows->bridged);
    g_free(windows->batches);
    g_free(windows);
}

/* Fills each gap with the line between its ends, and one at the start with the first value. */
static const float *bridge(FsClouddetWindows *windows, const float *cells, int gaps)
{
    if (gaps == 0)
        return cells;
    for (int from = -1, to = 0; to < windows->count; to++) {
        if (isnan(cells[to]))
            continue;
        float start = cells[from < 0 ? to : from];
        for (int i = from + 1; i < to; i++)
            windows->bridged[i] =
                start + (cells[to] - start) * ((float)(i - from) / (float)(to - from));
        windows->bridged[to] = cells[to];
        from = to;
    }
    return windows->bridged;
}

FsPeriod fs_clouddet_find_period(FsClouddetWindows *windows, const float *cells, int gaps)
{
    return fs_period_find(windows->finder, bridge(windows, cells, gaps));
}

static void load_lane(FsClouddetWindows *windows, int lane, const Job *job)
{
    const float *values = bridge(windows, job->cells, job->gaps);
    FsStl *stl = windows->stl;
    for (int i = 0, at = lane; i < stl->count; i++, at += stl->lanes) {
        stl->value[at] = values[i];
        stl->present[at] = isnan(job->cells[i]) ? 0 : 1;
    }
}

static void fit_batch(FsClouddetWindows *windows, int period)
{
    Batch *batch = &windows->batches[period];
    FsStl *stl = windows->stl;
    /* Spare lanes repeat the first window, to keep their arithmetic ordinary. */
    for (int lane = 0; lane < stl->lanes; lane++)
        load_lane(windows, lane, &batch->jobs[lane < batch->size ? lane : 0]);
    FsClouddetFit fits[FS_MOST_LANES];
    FS_KERNEL_PICK(fs_clouddet_kernel, stl->lanes)
        ->fit(stl, fs_stl_spans(period, stl->count), fits);
    for (int lane = 0; lane < batch->size; lane++)
        *batch->jobs[lane].fit = fits[lane];
    batch->size = 0;
}

static bool is_constant(const float *cells, int count)
{
    float newest = cells[count - 1];
    for (int i = count - 2; i >= 0; i--)
        if (islessgreater(cells[i], newest))
            return false;
    return true;
}

void fs_clouddet_start_fit(FsClouddetWindows *windows, const float *cells, int gaps, int period,
                           FsClouddetFit *fit)
{
    if (is_constant(cells, windows->count)) {
        *fit = (FsClouddetFit){.expected = cells[windows->count - 1]};
        return;
    }
    Batch *batch = &windows->batches[period];
    batch->jobs[batch->size++] = (Job){cells, gaps, fit};
    if (batch->size == windows->stl->lanes)
        fit_batch(windows, period);
}

void fs_clouddet_finish_fits(FsClouddetWindows *windows)
{
    for (int period = 0; period <= longest_period(windows->count); period++)
        if (windows->batches[period].size > 0)
            fit_batch(windows, period);
}
