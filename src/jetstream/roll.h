/* The processes that share a store, by their heartbeats. Nothing here is kept or guaranteed: while
 * a cluster is split, two may each think itself alone. Thread-safe. */
#pragma once

#include "jetstream/link.h"

typedef struct {
    uint64_t id; /* an older process has a lower one */
    bool is_worker;

    /* Of a server. */
    bool pages, wants_warnings, is_watched;

    /* Of a worker. */
    int64_t newest; /* the second of the last sample that it has read */
    uint64_t waiting, imports, failed_imports;
} FsPresence;

typedef struct FsRoll FsRoll;

/* Returns once the others have had time to answer. The link outlives it. */
FsRoll *fs_roll_join(const FsNats *link, FsPresence own, GError **error);
void fs_roll_leave(FsRoll *roll);

/* It keeps its id. */
void fs_roll_update(FsRoll *roll, FsPresence own);
uint64_t fs_roll_id(const FsRoll *roll);

/* Of FsPresence, this process among them, by id. Empty while this one does not hear itself, and for
 * a moment after. */
GArray *fs_roll_call(FsRoll *roll);

/* What any of them is or wants, the newest second, and the sums of the counts. The id is that of
 * the oldest that pages. */
FsPresence fs_roll_sum(const GArray *call);

/* Which of the workers in a call has each shard: an even share, most of which stays when one comes
 * or goes. `owners` gets their ids, or 0 if there is none. */
void fs_roll_deal(const GArray *call, uint64_t *owners, size_t shards);
