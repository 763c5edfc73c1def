/* What all files of an input share. */
#pragma once

#include <stdatomic.h>

#include "input/complaint.h"
#include "input/pool.h"

enum { FS_MOST_NAMES = 2000000 }; /* of nodes, series or other texts in one table */

typedef struct {
    GTimeZone *zone;
    char **metrics;
    char *marks;
    const FsOverrides *overrides;
    FsPool *pool;
    FsTally *skipped;
    FsTally *remarks; /* of each kind, the example is the sentence */
    FsTally *applied; /* the overrides that some table had a use for */
    FsTally *shapes;  /* how tables were understood; NULL unless that is asked for */
    atomic_uint_least64_t samples, repeats;
} FsReading;
