#include "project/window.h"

#include <glib.h>
#include <math.h>

FsWindow fs_window_make(const double *values, size_t length)
{
    FsWindow window = {0};
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < length; i++) {
        if (!isfinite(values[i]))
            continue;
        if (window.count == 0)
            window.first = i;
        window.count = i - window.first + 1;
        low = MIN(low, values[i]);
        high = MAX(high, values[i]);
    }
    if (window.count == 0)
        return window;

    /* Halved first, so that the widest range does not overflow. */
    window.middle = low / 2 + high / 2;
    window.reach = high / 2 - low / 2;
    float *scaled = window.values = g_new0(float, window.count);
    for (size_t i = 0, last = 0; i < window.count && window.reach > 0; i++) {
        if (!isfinite(values[window.first + i]))
            continue;
        scaled[i] = (float)((values[window.first + i] - window.middle) / window.reach);
        for (size_t gap = last + 1; gap < i; gap++)
            scaled[gap] =
                scaled[last] + (scaled[i] - scaled[last]) * (float)(gap - last) / (float)(i - last);
        last = i;
    }
    return window;
}
