#include "fleet/bands.h"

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
