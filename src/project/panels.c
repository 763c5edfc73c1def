#include "project/panels.h"

#include <glib.h>
#include <math.h>

#include "base/cpu.h"

void fs_panels_make(FsPanels *panels, const float *vectors, size_t count, size_t length)
{
    size_t padded = (count + FS_PANEL - 1) / FS_PANEL * FS_PANEL;
    *panels =
        (FsPanels){count, length,
                   g_aligned_alloc0(padded * length, sizeof(float), FS_MOST_LANES * sizeof(float))};

    g_autofree double *mean = g_new0(double, length);
    double reach = 0;
    for (size_t i = 0; i < count; i++) {
        double furthest = 0;
        for (size_t at = 0; at < length; at++) {
            double offset = (double)vectors[i * length + at] - vectors[at];
            mean[at] += offset;
            furthest = MAX(furthest, fabs(offset));
        }
        reach = MAX(reach, 2 * furthest);
    }
    if (reach == 0)
        return;
    for (size_t at = 0; at < length; at++)
        mean[at] = vectors[at] + mean[at] / (double)count;

    double scale = 1 / reach;
    for (size_t first = 0; first < count; first += FS_PANEL) {
        float *panel = fs_panel(panels, first);
        for (size_t at = 0; at < length; at++)
            for (size_t i = first; i < MIN(first + FS_PANEL, count); i++)
                panel[at * FS_PANEL + i - first] =
                    (float)((vectors[i * length + at] - mean[at]) * scale);
    }
}

void fs_panels_clear(FsPanels *panels)
{
    g_aligned_free(panels->values);
    *panels = (FsPanels){0};
}
