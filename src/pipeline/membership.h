/* Follows which nodes are in which partition while a store changes, and so which partitions are
 * stale. It reads the rosters only of clusters in which something changes. */
#pragma once

#include "store/overview.h"

typedef struct FsMembership FsMembership;

FsMembership *fs_membership_new(FsShelf *shelf, const FsOverview *overview);
void fs_membership_free(FsMembership *membership);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsMembership, fs_membership_free)

/* Notes that a node has changed. `before` is NULL if it is new, and `now` if it is gone. */
bool fs_membership_note(FsMembership *membership, const FsNodeRecord *before,
                        const FsNodeRecord *now, GError **error);

typedef struct {
    FsPartition *partition;
    GPtrArray *names; /* of its nodes, in order */
} FsStale;

/* FsStale for the caller to write before its next call. With `at_hand`, which has names as keys,
 * only those whose nodes are all in there. */
GArray *fs_membership_take_stale(FsMembership *membership, GHashTable *at_hand);

/* Goes on from a later overview than the one it began with. Fails if the two differ in a cluster
 * that has changed here. */
bool fs_membership_adopt(FsMembership *membership, const FsOverview *before, const FsOverview *now,
                         GError **error);

/* Once none is stale: lists the partitions in the overview, and removes those that have emptied. */
bool fs_membership_finish(FsMembership *membership, FsOverview *overview, GError **error);
