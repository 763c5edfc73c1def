/* Keeps a store up to date with one Prometheus server. For one thread at a time. */
#pragma once

#include "live/receiver.h"
#include "prometheus/pull.h"
#include "store/shelf.h"

typedef struct FsFollower FsFollower;

typedef struct {
    int64_t step, scrape;
    int64_t last; /* the time of the last point that was asked for */
} FsBookmark;

/* A store that has not followed this server reads it from that second. The rest outlive it. */
FsFollower *fs_follower_new(const char *url, const FsPullOptions *options,
                            const FsScanOptions *scan, int64_t from, FsShelf *shelf,
                            FsPending *pending);
void fs_follower_free(FsFollower *follower);

const char *fs_follower_origin(const FsFollower *follower);

/* Whether the store has followed it before. */
bool fs_follower_is_known(const FsFollower *follower);

/* The time, in seconds, from which it has something to ask for. */
double fs_follower_due(const FsFollower *follower);

/* Asks for what the store lacks, for one of the next two to take: all of it with `progress`, and
 * else as much as suits the inbox. */
FsGathering *fs_follower_fetch(FsFollower *follower, int64_t now, FsProgress *progress,
                               GError **error);
bool fs_follower_store(FsFollower *follower, FsGathering *gathering, FsProgress *progress,
                       GError **error);

/* Puts it in the inbox instead. `stored` is as for fs_receiver_take. */
bool fs_follower_pass_on(FsFollower *follower, FsGathering *gathering, FsReceiver *receiver,
                         uint64_t stored, GError **error);

FsBookmark fs_follower_bookmark(const FsFollower *follower);

/* Once the store has what was passed on by then. Any thread may call this, within a transaction. */
bool fs_follower_write_bookmark(const FsFollower *follower, FsShelf *shelf, FsBookmark bookmark,
                                GError **error);
