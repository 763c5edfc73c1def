/* Robust STL of one window in double precision, written to be read and not to be fast. */
#pragma once

#include <glib.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "detect/stl.h"

enum { MOST_POINTS = 2001 };

typedef struct {
    int count;
    double value[MOST_POINTS], present[MOST_POINTS], weight[MOST_POINTS];
    double trend[MOST_POINTS], season[MOST_POINTS];
} Reference;

/* The weighted constant or line through the `span` points nearest to `at`. */
static double local_fit(const double *y, const double *weight, int count, int span, int degree,
                        int at, double fallback)
{
    int size = MIN(span, count), first = CLAMP(at - span / 2, 0, count - size), end = first + size;
    int whole_reach = MAX(at - first, end - 1 - at) + (span - size) / 2;
    double reach = whole_reach;
    double w[MOST_POINTS], total = 0, mean_x = 0, mean_y = 0, variance = 0, covariance = 0;
    for (int i = first; i < end; i++) {
        double distance = abs(i - at) / reach, root = 1 - distance * distance * distance;
        w[i] = distance > 0.999 ? 0 : root * root * root * (weight ? weight[i] : 1);
        total += w[i];
    }
    if (total == 0)
        return fallback;
    for (int i = first; i < end; i++) {
        mean_x += w[i] / total * i;
        mean_y += w[i] / total * y[i];
    }
    for (int i = first; i < end; i++) {
        variance += w[i] / total * (i - mean_x) * (i - mean_x);
        covariance += w[i] / total * (i - mean_x) * (y[i] - mean_y);
    }
    if (degree == 0 || sqrt(variance) <= 0.001 * (count - 1))
        return mean_y;
    return mean_y + covariance / variance * (at - mean_x);
}

static void smooth(const double *y, const double *weight, int count, int span, double *result)
{
    int jump = (int)ceil(span / 10.0);
    for (int i = 0; i < count; i++)
        if (i % jump == 0 || i == count - 1)
            result[i] = local_fit(y, weight, count, span, 1, i, y[i]);
    for (int i = 0; i < count; i++) {
        int left = i - i % jump, right = MIN(left + jump, count - 1);
        if (i > left && i < right)
            result[i] = result[left] + (result[right] - result[left]) * (i - left) / (right - left);
    }
}

static int average_in_place(double *y, int count, int length)
{
    for (int i = 0; i + length <= count; i++) {
        for (int j = 1; j < length; j++)
            y[i] += y[i + j];
        y[i] /= length;
    }
    return count - length + 1;
}

static void reference_season(Reference *stl, FsStlSpans spans)
{
    int period = spans.period, extended = stl->count + 2 * period;
    double cycles[2 * MOST_POINTS], averaged[2 * MOST_POINTS], slow[MOST_POINTS];
    for (int phase = 0; phase < period; phase++) {
        double y[MOST_POINTS], weight[MOST_POINTS], *fit = cycles + period + phase;
        int n = 0;
        for (int i = phase; i < stl->count; i += period, n++) {
            y[n] = stl->value[i] - stl->trend[i];
            weight[n] = stl->weight[i];
        }
        g_assert(n > 0);
        for (int i = 0; i < n; i++)
            fit[i * period] = local_fit(y, weight, n, spans.seasonal, 0, i, y[i]);
        fit[-period] = local_fit(y, weight, n, spans.seasonal, 0, -1, fit[0]);
        fit[n * period] = local_fit(y, weight, n, spans.seasonal, 0, n, fit[(n - 1) * period]);
    }
    memcpy(averaged, cycles, extended * sizeof *cycles);
    int left = average_in_place(averaged, extended, period);
    left = average_in_place(averaged, left, period);
    left = average_in_place(averaged, left, 3);
    smooth(averaged, NULL, left, spans.low_pass, slow);
    for (int i = 0; i < stl->count; i++)
        stl->season[i] = cycles[period + i] - slow[i];
}

static double reference_residual(const Reference *stl, int i)
{
    return stl->value[i] - stl->trend[i] - stl->season[i];
}

static int compare_doubles(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void reference_weights(Reference *stl)
{
    double sizes[MOST_POINTS];
    int n = 0;
    for (int i = 0; i < stl->count; i++)
        if (stl->present[i])
            sizes[n++] = fabs(reference_residual(stl, i));
    qsort(sizes, n, sizeof *sizes, compare_doubles);
    double cutoff = MAX(3 * (sizes[(n - 1) / 2] + sizes[n / 2]), FS_STL_LEAST_CUTOFF);
    for (int i = 0; i < stl->count; i++) {
        double share = fabs(reference_residual(stl, i)) / cutoff;
        stl->weight[i] = share > 0.999 ? 0 : stl->present[i] * pow(1 - share * share, 2);
    }
}

static void reference_fit(Reference *stl, FsStlSpans spans)
{
    memset(stl->trend, 0, sizeof stl->trend);
    memset(stl->season, 0, sizeof stl->season);
    for (int pass = 0; pass <= FS_STL_ROBUST_PASSES; pass++) {
        if (spans.period > 0)
            reference_season(stl, spans);
        double adjusted[MOST_POINTS];
        for (int i = 0; i < stl->count; i++)
            adjusted[i] = stl->value[i] - stl->season[i];
        smooth(adjusted, stl->weight, stl->count, spans.trend, stl->trend);
        reference_weights(stl);
    }
}
