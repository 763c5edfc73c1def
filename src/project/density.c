/* Kernel density with a round Gaussian, which is the product of one along each axis. */
#include "project/density.h"

#include <glib.h>
#include <math.h>

#include "project/project.h"

enum { SIZE = FS_DENSITY_SIZE };

/* Scott's rule is made for one hill, and would blur neighbouring clusters together. */
static const double SCOTT_SHARE = 0.5;
static const double LEAST_BANDWIDTH = 1.5 / SIZE;

static double variance(const float *values, size_t count)
{
    double mean = 0, squares = 0;
    for (size_t i = 0; i < count; i++)
        mean += values[i] / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return squares / (double)count;
}

static void bell(double centre, double bandwidth, float *heights)
{
    for (int cell = 0; cell < SIZE; cell++) {
        float distance = (float)(((cell + 0.5) / SIZE - centre) / bandwidth);
        /* The far tails would multiply to subnormal floats, which are slow. */
        heights[cell] = fabsf(distance) < 8 ? expf(-distance * distance / 2) : 0;
    }
}

void fs_density_estimate(const float *x, const float *y, size_t count, float *density)
{
    for (int cell = 0; cell < SIZE * SIZE; cell++)
        density[cell] = 0;
    if (count == 0)
        return;

    double deviation = sqrt((variance(x, count) + variance(y, count)) / 2);
    double bandwidth =
        fmax(SCOTT_SHARE * deviation * pow((double)count, -1.0 / 6), LEAST_BANDWIDTH);
    for (size_t i = 0; i < count; i++) {
        float across[SIZE], up[SIZE];
        bell(x[i], bandwidth, across);
        bell(y[i], bandwidth, up);
        for (int row = 0; row < SIZE; row++)
            for (int column = 0; column < SIZE; column++)
                density[row * SIZE + column] += up[row] * across[column];
    }
    float highest = 0;
    for (int cell = 0; cell < SIZE * SIZE; cell++)
        highest = MAX(highest, density[cell]);
    for (int cell = 0; cell < SIZE * SIZE; cell++)
        density[cell] /= highest;
}
