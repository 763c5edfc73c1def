/* Finds where a series stops following a guide that it used to follow. */
#pragma once

#include "fleet/record.h"

/* Buckets for which a series must have followed its guide before it can depart. */
enum { FS_LEAST_FOLLOWED = 48 };

typedef struct {
    FsBuckets buckets;
    const float *values, *guide; /* for each bucket; NaN where unknown */
    double origin;               /* of `values` */
    double least_fit;            /* the share of its variance that the guide must have explained */
    FsFinding blank;             /* `form`, `series` and `partner` for what is found */
} FsFollowing;

/* Appends FsFinding, in time order. */
void fs_find_departures(const FsFollowing *following, GArray *findings);
