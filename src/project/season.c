/* A series' period: the detector's period test, with a leaning towards the day and the week. */
#include <glib.h>
#include <math.h>
#include <stdbool.h>

#include "base/quantile.h"
#include "detect/period.h"
#include "project/project.h"
#include "project/window.h"

static const double CLIPPED_SHARE = 0.02; /* at each end */
static const double ABOUT_AS_WELL = 0.9;

/* One tall spike can hold more variance than the whole cycle. */
static void clip(float *values, size_t count)
{
    g_autofree float *sorted = g_memdup2(values, count * sizeof(float));
    float low = fs_quantile(sorted, count, CLIPPED_SHARE);
    float high = fs_quantile(sorted, count, 1 - CLIPPED_SHARE);
    for (size_t i = 0; i < count; i++)
        values[i] = CLAMP(values[i], low, high);
}

/* The correlation of the values with themselves `lag` later, each part less its own line. */
static double repetition(const float *values, size_t count, size_t lag)
{
    size_t pairs = count - lag;
    double n = (double)pairs, ramp = n * (n * n - 1) / 12;
    double a = 0, b = 0, at = 0, bt = 0, aa = 0, bb = 0, ab = 0;
    for (size_t i = 0; i < pairs; i++) {
        double early = values[i], late = values[i + lag], time = (double)i - (n - 1) / 2;
        a += early;
        b += late;
        at += early * time;
        bt += late * time;
        aa += early * early;
        bb += late * late;
        ab += early * late;
    }
    double variances = (aa - a * a / n - at * at / ramp) * (bb - b * b / n - bt * bt / ramp);
    return variances > 0 ? (ab - a * b / n - at * bt / ramp) / sqrt(variances) : 0;
}

static bool fits_as_well(const float *values, size_t count, double candidate, size_t period)
{
    if (!(candidate >= FS_PERIOD_SHORTEST && 2 * candidate <= (double)count))
        return false;
    size_t lag = (size_t)candidate;
    double fit = repetition(values, count, lag);
    /* A slow wave is much the same a day later, but more so after half a day. */
    if (period > 2 * lag && fit < repetition(values, count, lag / 2))
        return false;
    return fit >= ABOUT_AS_WELL * repetition(values, count, period);
}

static size_t find(FsPeriodFinder *finder, const float *values, size_t count, double day)
{
    size_t period = (size_t)fs_period_find(finder, values).lag;
    if (period == 0)
        return 0;
    if (fits_as_well(values, count, round(day), period))
        return (size_t)round(day);
    double week = round(7 * day);
    bool weekly =
        fabs((double)period - week) < day / 2 && fits_as_well(values, count, week, period);
    return weekly ? (size_t)week : period;
}

size_t fs_series_period(const double *values, size_t length, double day)
{
    FsWindow window = fs_window_make(values, length);
    g_autofree float *whole = window.values;
    if (window.count < FS_PERIOD_LEAST_POINTS)
        return 0;
    g_autofree float *clipped = g_memdup2(whole, window.count * sizeof(float));
    clip(clipped, window.count);

    FsPeriodFinder *finder = fs_period_finder_new(window.count);
    size_t period = find(finder, clipped, window.count, day);
    /* The spikes may be the cycle, as with a nightly job. */
    if (period == 0)
        period = find(finder, whole, window.count, day);
    fs_period_finder_free(finder);
    return period;
}
