/* The leading eigenvector of a covariance matrix that is never written out. */
#pragma once

#include <stddef.h>

typedef struct {
    size_t size;
    /* Adds the matrix times `vector` to `product`. */
    void (*multiply)(const void *data, const double *vector, double *product);
    const void *data;
} FsCovariance;

/* Writes a unit vector whose largest item is positive, and returns its eigenvalue. Takes at most
 * `steps` products, and is exact if that is the matrix's size or more. Both must be at least 1. */
double fs_leading_eigenvector(FsCovariance matrix, size_t steps, double *vector);
