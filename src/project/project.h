/* The workbench's projections. All are seeded, so the same input gives the same result, and all may
 * run on several threads at once. */
#pragma once

#include <stddef.h>

enum { FS_DENSITY_SIZE = 64 };

/* Each array has an item for each vector. Release them with fs_map_clear. */
typedef struct {
    float *x, *y;   /* t-SNE, at one scale for both, in the unit square and clear of its edges */
    float *outlier; /* the local outlier factor among the vectors, scaled to -1 (ordinary) to 1 */
    /* Of the points, over the unit square, row by row from y = 0. The highest is 1. */
    float density[FS_DENSITY_SIZE * FS_DENSITY_SIZE];
} FsMap;

/* Lays out `count` finite vectors of `length` values, one after another. The count may be 0. */
void fs_map_make(FsMap *map, const float *vectors, size_t count, size_t length);
void fs_map_clear(FsMap *map);

/* The first principal component of `count` series of `length` points, which it standardises, one
 * after another, with NaN for gaps. Writes `length` values, NaN where every series has a gap, and
 * `count` loadings, of which the largest is positive. Returns the share of the variance that it
 * explains.
 */
double fs_first_component(const double *series, size_t count, size_t length, double *component,
                          double *loadings);

/* The period of a series with NaN for gaps, in points, or 0. `day` is the points in a day. */
size_t fs_series_period(const double *values, size_t length, double day);

/* Splits a series by robust STL, so that trend, season and residual add up to it. All three are NaN
 * at a gap. With a period of 0, the season is 0. */
void fs_series_split(const double *values, size_t length, size_t period, double *trend,
                     double *season, double *residual);
