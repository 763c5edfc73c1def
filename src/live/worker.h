/* Scores and stores a share of a cluster's shards. It keeps nothing that the cluster lacks, so it
 * may end at any moment; and two that have one shard for a while only do its work twice. */
#pragma once

#include "live/rounds.h"

typedef struct {
    const char *place;
    int threads;
    int64_t round_interval; /* as in FsRoundOptions */
    void (*tell)(const char *sentence);
    const atomic_bool *stop;
} FsWorkerOptions;

/* Fails only if it cannot begin. */
bool fs_work(const FsWorkerOptions *options, GError **error);
