/* A series in the form that the period test and STL take: floats, with no gaps. */
#pragma once

#include <stddef.h>

typedef struct {
    size_t first, count;  /* from the first known point to the last. The count is 0 without any */
    double middle, reach; /* a point of the series is middle + reach * its value here */
    float *values;        /* within +-1, with gaps bridged by lines. Release with g_free */
} FsWindow;

FsWindow fs_window_make(const double *values, size_t length);
