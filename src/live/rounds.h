/* Moves samples from the inbox to the store: all nodes in a round now and then, and between rounds
 * those that the vigil names. For one thread.
 *
 * Storing a node costs about as much for one new sample as for hundreds. So the more a round takes,
 * the rarer rounds are, unless someone is looking at the store. */
#pragma once

#include "live/inbox.h"
#include "pipeline/scan.h"
#include "store/shelf.h"

typedef struct {
    const FsScanOptions *scan;
    int64_t interval; /* seconds between rounds, or 0 to choose */
    size_t shard;
} FsRoundOptions;

typedef struct FsRounds FsRounds;

/* What is given outlives it. */
FsRounds *fs_rounds_new(FsShelf *shelf, FsPending *pending, const FsRoundOptions *options,
                        GError **error);
void fs_rounds_free(FsRounds *rounds);

typedef struct {
    /* Given. */
    bool has_arrivals, is_watched, wants_warnings;
    int64_t fleet_newest;      /* the second of the last sample in any shard, or 0 */
    size_t siblings;           /* other shards in this process */
    uint64_t siblings_pending; /* their samples, which need memory too */

    /* Set. */
    bool is_read;              /* to the end of the inbox */
    bool has_begun, has_ended; /* a round, which stores all that was read when it began */
    bool is_busy;              /* there is more to do at once */
    double seconds;            /* that storing took, if there was any */
} FsTurn;

/* Does what is due, in a second or two. After a failure it can be called again. */
bool fs_rounds_turn(FsRounds *rounds, FsTurn *turn, GError **error);

/* How far the last round that ended has stored the inbox. */
FsInboxPlace fs_rounds_place(const FsRounds *rounds);

/* Whether the store must be left alone, as a fleet that was cut off is still coming back. */
bool fs_rounds_is_holding(const FsRounds *rounds);
