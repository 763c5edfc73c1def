/* A server's live input: Prometheus servers that it follows, and remote write. Both go through the
 * inbox, and end in an import. So after a round the store is what a scan of the same samples would
 * give. Thread-safe. */
#pragma once

#include "fleet/incident.h"
#include "live/receiver.h"

#include "prometheus/pull.h"

typedef struct {
    FsReceiverOptions receiving;
    int64_t round_interval; /* as in FsRoundOptions */
    bool pages, wants_warnings;
    char *const *urls; /* or NULL */
    const FsPullOptions *pull;
    int64_t from; /* where their history begins */
} FsLiveOptions;

typedef struct FsLive FsLive;

/* What the options point to outlives it. */
FsLive *fs_live_new(const FsLiveOptions *options);

/* Stores what the inbox holds, and the servers' history. One that was followed before may be away.
 */
bool fs_live_load(FsLive *live, GError **error);

/* After that, starts its threads. */
void fs_live_start(FsLive *live);

/* Stores what is left in the inbox first, if it was started. */
void fs_live_free(FsLive *live);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsLive, fs_live_free)

/* Like fs_receiver_take. */
bool fs_live_receive(FsLive *live, const void *body, size_t size, GError **error);

/* Someone is reading the store, so for a while it is to be kept as fresh as can be. */
void fs_live_watch(FsLive *live);

/* For an import beside it, in the same process. */
FsLiveImport fs_live_import(FsLive *live);

/* Whether the node may have sent since that second, which the store may not show yet. */
bool fs_live_may_have_sent(FsLive *live, const FsNodeRecord *node, int64_t since);

/* Whether the store is in a cluster, where workers store the samples. */
bool fs_live_is_shared(const FsLive *live);

/* Whether this server is to send the alerts. In a cluster, one is. */
bool fs_live_is_paging(FsLive *live);

typedef struct {
    FsReceived received;
    uint64_t waiting; /* samples that are not in the store yet */
    uint64_t imports, failed_imports, failed_pulls;
    double import_seconds; /* of the last */
    int64_t newest;        /* the second of the last sample that was read */
    size_t servers, servers_up;
    char *problem; /* what keeps live data from the store, or NULL; release it with g_free */
} FsLiveHealth;

FsLiveHealth fs_live_health(FsLive *live);
