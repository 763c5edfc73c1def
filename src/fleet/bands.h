/* Where a cluster's nodes lie, for each metric over time. */
#pragma once

#include "fleet/record.h"

/* Less the band's origin, and NaN with no node. */
typedef struct {
    float mean;
    float low, median, high; /* the 10th, 50th and 90th percentile; NaN under 3 nodes */
} FsBandPoint;

typedef struct {
    char *metric;
    double origin;
    FsBandPoint *points; /* for each bucket */
} FsBand;

typedef struct {
    FsBuckets buckets;
    GPtrArray *all; /* of FsBand */
} FsBands;

FsBands *fs_bands_new(void);
void fs_bands_free(FsBands *bands);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsBands, fs_bands_free)

/* With room for the buckets, which are set first. */
FsBand *fs_bands_add(FsBands *bands, const char *metric);

/* NULL if the cluster has fewer than two nodes with that metric. */
const FsBand *fs_bands_find(const FsBands *bands, const char *metric);
