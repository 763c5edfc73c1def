/* The local outlier factor (Breunig, Kriegel, Ng and Sander, 2000).
 *
 * Departure: a neighbourhood's radius has a floor. A crowd of idle nodes is almost infinitely
 * dense, and any node that differed from them by a hair would be the worst outlier of all. */
#include "project/outlier.h"

#include <float.h>
#include <glib.h>
#include <math.h>

#include "base/quantile.h"

enum { NEIGHBOURS = 20 };

static const float IDLE_SHARE = 0.05F;         /* of a wide radius */
static const float LEAST_RADIUS_SHARE = 0.75F; /* of the median radius of those not idle */

/* Neither an idle majority nor a few far outliers move it. */
static float least_radius(const float *radius, size_t count)
{
    g_autofree float *sorted = g_memdup2(radius, count * sizeof(float));
    size_t outliers = MIN(MAX(count / 10, 2), count / 2), active = 0;
    float wide = fs_select(sorted, count, count - 1 - outliers);
    for (size_t i = 0; i < count; i++)
        if (radius[i] >= IDLE_SHARE * wide)
            sorted[active++] = radius[i];
    return fmaxf(LEAST_RADIUS_SHARE * fs_select(sorted, active, (active - 1) / 2), FLT_MIN);
}

void fs_outlier_scores(const FsNeighbours *near, float *scores)
{
    /* With all the others as neighbours, every vector would look alike. */
    size_t count = near->count, used = MIN(MIN(NEIGHBOURS, count / 2), near->each);
    g_autofree float *radius = g_new(float, count);
    g_autofree double *density = g_new(double, count);

    for (size_t i = 0; i < count; i++)
        radius[i] = sqrtf(near->items[i * near->each + used - 1].square);
    float least = least_radius(radius, count);
    for (size_t i = 0; i < count; i++) {
        const FsNeighbour *own = near->items + i * near->each;
        double reach = 0;
        for (size_t j = 0; j < used; j++)
            reach += fmaxf(sqrtf(own[j].square), fmaxf(radius[own[j].index], least));
        density[i] = 1 / reach;
    }
    for (size_t i = 0; i < count; i++) {
        double around = 0;
        for (size_t j = 0; j < used; j++)
            around += density[near->items[i * near->each + j].index] / (double)used;
        scores[i] = (float)fmax(1 - 2 * density[i] / around, -1);
    }
}
