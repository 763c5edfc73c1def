/* Where a node's name is in use: among the pending samples, in the store or, in a cluster, by the
 * claim of any server. Those are the messages NAME.name.HASH of the stream NAME_names, which last
 * until a worker has surely stored the node. */
#pragma once

#include "live/pending.h"
#include "store/shelf.h"

typedef struct {
    FsShelf *shelf; /* in no transaction */
    FsPending *pending;
    GError *failure; /* of a cluster; the names since are not to be used */
} FsClaims;

bool fs_claims_make_stream(const FsShelf *shelf, GError **error);

/* An FsPlaceFinder, with those as its context. */
void fs_claim(FsSeriesName wanted, char **datacenter, char **cluster, void *context);
