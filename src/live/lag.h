/* How far a store is behind its inbox. A ranking must know, or it would take the nodes whose
 * samples are waiting for nodes that have stopped.
 *
 * Whoever has the pending samples knows exactly. In a cluster, the others go by each shard's entry
 * in the store: its nodes live on, but for those that had stopped by its last round or are listed.
 */
#pragma once

#include "live/inbox.h"
#include "pipeline/scan.h"

typedef struct {
    FsPending *pending; /* or NULL */
    size_t shard;       /* whose samples those are */
    bool keeps_entry;   /* it has them from the place that the store holds */

    bool is_behind; /* the inbox has more than those */

    bool ends_round; /* this import does, which began at that place */
    FsInboxPlace place;
    int64_t complete_until; /* the second of the newest sample then, or 0 to leave it */

    /* As of the last ranking. */
    GArray *shards;
    int64_t latest; /* the second that any node has got to */
} FsLag;

/* A round begins, with all that is pending, which is the inbox up to that place. */
void fs_lag_begin_round(FsLag *lag, FsInboxPlace place);

/* The lag outlives what this returns. */
FsLiveImport fs_lag_import(FsLag *lag);
void fs_lag_clear(FsLag *lag);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsLag, fs_lag_clear)

/* How far all of the inbox, or of one shard of it, is stored. In a transaction of its own. */
bool fs_inbox_place_read(FsShelf *shelf, size_t shard, FsInboxPlace *place, GError **error);
