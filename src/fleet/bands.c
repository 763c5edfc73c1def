#include "fleet/bands.h"

#include <math.h>

#include "base/quantile.h"

static void band_free(void *data)
{
    FsBand *band = data;
    g_free(band->metric);
    g_free(band->points);
    g_free(band);
}

FsBands *fs_bands_new(void)
{
    FsBands *bands = g_new(FsBands, 1);
    *bands = (FsBands){{.width = 1, .count = 1}, g_ptr_array_new_with_free_func(band_free)};
    return bands;
}

void fs_bands_free(FsBands *bands)
{
    if (bands)
        g_ptr_array_unref(bands->all);
    g_free(bands);
}

FsBand *fs_bands_add(FsBands *bands, const char *metric)
{
    FsBand *band = g_new(FsBand, 1);
    *band = (FsBand){g_strdup(metric), 0, g_new0(FsBandPoint, bands->buckets.count)};
    g_ptr_array_add(bands->all, band);
    return band;
}

const FsBand *fs_bands_find(const FsBands *bands, const char *metric)
{
    for (size_t i = 0; i < bands->all->len; i++)
        if (g_str_equal(((const FsBand *)bands->all->pdata[i])->metric, metric))
            return bands->all->pdata[i];
    return NULL;
}

FsBandPoint fs_band_point(float *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    FsBandPoint point = {count ? (float)(sum / (double)count) : NAN, NAN, NAN, NAN};
    if (count < 3)
        return point;
    size_t middle = count / 2, tenth = (count + 4) / 10;
    point.median = fs_select(values, count, middle);
    point.low = fs_select(values, middle + 1, tenth);
    point.high = fs_select(values + middle, count - middle, count - 1 - tenth - middle);
    return point;
}
