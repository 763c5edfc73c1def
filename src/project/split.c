/* A series' trend, season and residual: the detector's STL, in its first lane. */
#include <glib.h>
#include <math.h>

#include "base/quantile.h"
#include "detect/stl.h"
#include "project/project.h"
#include "project/window.h"

enum { FEWEST_LANES = 4 };

/* Starts with little weight on points far from the median of their phase. From equal weights, a
 * tall spike spoils its whole phase, which then loses all weight and keeps the spike as season. */
static void weigh(FsStl *stl, const float *values, size_t period)
{
    size_t count = (size_t)stl->count, lanes = (size_t)stl->lanes, known = 0;
    g_autofree float *distance = g_new0(float, count);
    g_autofree float *sorted = g_new(float, count);
    for (size_t phase = 0; phase < period; phase++) {
        size_t size = 0;
        for (size_t i = phase; i < count; i += period)
            if (stl->present[i * lanes] > 0)
                sorted[size++] = values[i];
        float median = size > 0 ? fs_quantile(sorted, size, 0.5) : 0;
        for (size_t i = phase; i < count; i += period)
            distance[i] = fabsf(values[i] - median);
    }
    for (size_t i = 0; i < count; i++)
        if (stl->present[i * lanes] > 0)
            sorted[known++] = distance[i];
    float cutoff = fmaxf(6 * fs_quantile(sorted, known, 0.5), FS_STL_LEAST_CUTOFF);
    for (size_t i = 0; i < count; i++) {
        float share = distance[i] / cutoff;
        stl->weight[i * lanes] = stl->present[i * lanes] / (1 + share * share);
    }
}

void fs_series_split(const double *values, size_t length, size_t period, double *trend,
                     double *season, double *residual)
{
    for (size_t i = 0; i < length; i++)
        trend[i] = season[i] = residual[i] = NAN;
    FsWindow window = fs_window_make(values, length);
    g_autofree float *scaled = window.values;
    if (window.count == 0)
        return;
    if (period < 2 || period > window.count / 2)
        period = 0;

    FsStl *stl = fs_stl_new((int)window.count);
    /* For one series, wider vectors would only spread it over more memory. */
    stl->lanes = FEWEST_LANES;
    size_t lanes = FEWEST_LANES;
    for (size_t i = 0; i < window.count; i++) {
        stl->value[i * lanes] = scaled[i];
        stl->present[i * lanes] = isfinite(values[window.first + i]) ? 1 : 0;
    }
    weigh(stl, scaled, MAX(period, 1));
    fs_stl_fit(stl, fs_stl_spans((int)period, stl->count));
    for (size_t i = 0, at = window.first; i < window.count; i++, at++) {
        if (!isfinite(values[at]))
            continue;
        trend[at] = window.middle + window.reach * stl->trend[i * lanes];
        season[at] = window.reach * stl->season[i * lanes];
        residual[at] = values[at] - trend[at] - season[at];
    }
    fs_stl_free(stl);
}
