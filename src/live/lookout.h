/* Scores one live node from memory, to tell when it is worth storing before the next round.
 *
 * It has the detectors' state, the open episodes and the node's habits of silence, and nothing of
 * its past. It passes over samples that come after their cell was scored. That changes no result:
 * incidents come only from the store. */
#pragma once

#include "live/pending.h"
#include "pipeline/scan.h"
#include "store/nodes.h"

typedef struct FsLookout FsLookout;

void fs_lookout_free(FsLookout *lookout);

/* Nodes that are scored side by side. */
typedef struct {
    FsPending *pending;
    FsShelf *shelf; /* in a transaction, while a node has to be recalled */
    const FsScanOptions *options;
    bool wants_warnings;
    GArray *looks;
    size_t series;
} FsLooking;

/* Whether a look would start from the store. */
bool fs_lookout_needs_store(const FsLookout *lookout);

/* Whether samples up to that second call for a look. */
bool fs_lookout_is_due(const FsLookout *lookout, int64_t newest);

/* Scores the node's cells but the last, by fs_looking_finish at the latest. Makes its lookout. */
bool fs_look_at(FsLooking *looking, FsPendingNode *node, GError **error);
void fs_looking_finish(FsLooking *looking);

/* The second from which it has yet to score. */
int64_t fs_lookout_place(const FsLookout *lookout);

/* Tells it that its node has sent nothing for so many seconds, while others have. Returns whether
 * that is unlike the node. */
bool fs_lookout_miss(FsLookout *lookout, int64_t seconds);

/* By what factor trouble that could alert has grown since the node was stored: infinite if it is
 * new or has come back, and 0 if there is none. */
float fs_lookout_growth(const FsLookout *lookout);

/* Whether something is open, however slight. */
bool fs_lookout_is_stirring(const FsLookout *lookout);

/* The store now has all of the node. If its record differs in series or steps, or is NULL, the next
 * look starts from the store. */
void fs_lookout_note_stored(FsLookout *lookout, const FsNodeRecord *record);
