/* A stored node's values and scores on a view's time axis. */
#pragma once

#include "pipeline/scoring.h"
#include "store/nodes.h"

typedef struct {
    int64_t from, to;    /* seconds */
    int64_t least_width; /* of a point */
    size_t points;       /* the most */
    int64_t utc_offset;  /* seconds east, for where days begin */
    /* Within this, `expected` keeps the course that it had, instead of following the series. Only a
     * trace that is scored again can do that. */
    int64_t hold_from, hold_to;
} FsFrame;

/* Buckets of a round width that cover the frame. It is a multiple of `grain`, so that all of them
 * hold equally many cells. */
FsBuckets fs_frame_axis(FsFrame frame, int64_t grain);

/* A record of the wanted series, whose buckets are the axis, with profiles and detail. A short
 * range is scored again from a checkpoint; a long one comes from the node's profile, and is no
 * finer. */
FsNodeRecord *fs_trace(FsShelf *shelf, const FsStoredNode *node, const uint32_t *wanted,
                       size_t count, FsFrame frame, const FsScoringOptions *options,
                       GError **error);
