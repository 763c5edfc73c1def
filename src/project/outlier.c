/* The local outlier factor (Breunig, Kriegel, Ng and Sander, 2000).
 *
 * Departure: a neighbourhood's radius has a floor. A crowd of idle nodes is almost infinitely
 * dense, and any node that differed from them by a hair would be the worst outlier of all. */
#include "project/outlier.h"

#include <float.h>
#include <glib.h>
#include <math.h>

enum { NEIGHBOURS = 20 };

static const double LEAST_RADIUS_SHARE = 0.5; /* of the mean radius */

void fs_outlier_scores(const FsNeighbours *near, float *scores)
{
    /* With all the others as neighbours, every vector would look alike. */
    size_t count = near->count, used = MIN(MIN(NEIGHBOURS, count / 2), near->each);
    g_autofree double *radius = g_new(double, count);
    g_autofree double *density = g_new(double, count);

    double least = FLT_MIN;
    for (size_t i = 0; i < count; i++) {
        radius[i] = sqrtf(near->items[i * near->each + used - 1].square);
        least += LEAST_RADIUS_SHARE * radius[i] / (double)count;
    }
    for (size_t i = 0; i < count; i++) {
        const FsNeighbour *own = near->items + i * near->each;
        double reach = 0;
        for (size_t j = 0; j < used; j++)
            reach += fmax(sqrtf(own[j].square), fmax(radius[own[j].index], least));
        density[i] = 1 / reach;
    }
    for (size_t i = 0; i < count; i++) {
        double around = 0;
        for (size_t j = 0; j < used; j++)
            around += density[near->items[i * near->each + j].index] / (double)used;
        scores[i] = (float)fmax(1 - 2 * density[i] / around, -1);
    }
}
