#pragma once

#include "input/track.h"

/* Gives the node the tracks' series, each sorted by time. Where a series has several values at one
 * time the last wins, and the others are added to `repeats`. Takes what it can from the tracks. */
bool fs_merge_tracks(FsNode *node, FsTrack *const *tracks, size_t count, uint64_t *repeats,
                     GError **error);
