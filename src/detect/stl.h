/* Robust STL of several windows at once, one per vector lane. They share a length and a period. */
#pragma once

typedef struct {
    int period;                    /* up to half the window, or 0 to fit the trend alone */
    int seasonal, trend, low_pass; /* points in each loess fit: odd, and at least 3 */
} FsStlSpans;

/* The arrays have a row per point and a column per window: [point * lanes + window]. A window's
 * results depend neither on the other windows nor on the vector width. */
typedef struct {
    int count, lanes;

    /* Inputs. Scale each window to a range of about 1: see FS_STL_LEAST_CUTOFF. */
    float *value;
    float *present; /* 1, or 0 where `value` is only a stand-in, which then gets no weight */
    float *weight;  /* for the first pass: all 1 in plain STL. The fit overwrites it */

    float *trend, *season;

    /* Working memory. */
    float *adjusted, *cycles, *averaged, *ones, *tricube;
} FsStl;

enum { FS_STL_ROBUST_PASSES = 5 };

/* No residual below this is an outlier, or an exact fit would weigh points by rounding error. */
#define FS_STL_LEAST_CUTOFF 1e-3F

/* CloudDet's spans for windows of `count` points. */
FsStlSpans fs_stl_spans(int period, int count);

FsStl *fs_stl_new(int count);
void fs_stl_free(FsStl *stl);
void fs_stl_fit(FsStl *stl, FsStlSpans spans);
