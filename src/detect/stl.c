#include "detect/stl.h"

#include <glib.h>

#include "detect/stl_kernel.h"

enum { SEASONAL_SPAN = 15, LEAST_LONE_TREND_SPAN = 13 };

static int odd(int span)
{
    return span | 1;
}

FsStlSpans fs_stl_spans(int period, int count)
{
    if (period == 0)
        return (FsStlSpans){.trend = MAX(odd(count / 2), LEAST_LONE_TREND_SPAN)};
    return (FsStlSpans){period, SEASONAL_SPAN, odd(167 * period / 100), odd(period)};
}

static float *new_rows(const FsStl *stl, int rows)
{
    return g_aligned_alloc0(rows, stl->lanes * sizeof(float), FS_MOST_LANES * sizeof(float));
}

FsStl *fs_stl_new(int count)
{
    FsStl *stl = g_new0(FsStl, 1);
    stl->count = count;
    stl->lanes = fs_cpu_lanes();
    stl->value = new_rows(stl, count);
    stl->present = new_rows(stl, count);
    stl->weight = new_rows(stl, count);
    stl->trend = new_rows(stl, count);
    stl->season = new_rows(stl, count);
    stl->adjusted = new_rows(stl, count);
    /* These reach a period beyond each end. */
    stl->cycles = new_rows(stl, 2 * count);
    stl->averaged = new_rows(stl, 2 * count);
    stl->ones = new_rows(stl, count);
    stl->tricube = new_rows(stl, count / stl->lanes + 1);
    for (int i = 0; i < count * stl->lanes; i++)
        stl->ones[i] = 1;
    return stl;
}

void fs_stl_free(FsStl *stl)
{
    if (!stl)
        return;
    float *arrays[] = {stl->value,    stl->present, stl->weight,   stl->trend, stl->season,
                       stl->adjusted, stl->cycles,  stl->averaged, stl->ones,  stl->tricube};
    for (size_t i = 0; i < G_N_ELEMENTS(arrays); i++)
        g_aligned_free(arrays[i]);
    g_free(stl);
}

void fs_stl_fit(FsStl *stl, FsStlSpans spans)
{
    FS_KERNEL_PICK(fs_stl_kernel, stl->lanes)->fit(stl, spans);
}
