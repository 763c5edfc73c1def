/* One change to a store's nodes, within a transaction: from the nodes that were updated to the
 * partitions, the ranking and the head. */
#pragma once

#include "pipeline/membership.h"
#include "pipeline/update.h"
#include "store/stored.h"

typedef struct {
    FsUpdating updating;
    FsHead head;
    FsOverview *overview;
    FsMembership *membership;
    size_t nodes; /* that changed */
} FsRevision;

bool fs_revision_begin(FsRevision *revision, FsShelf *shelf, const FsScanOptions *options,
                       GError **error);
void fs_revision_clear(FsRevision *revision);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsRevision, fs_revision_clear)

/* Of FsUpdated. A partition whose nodes are all among them is settled while their profiles are in
 * memory; any other that is stale waits for the end. */
bool fs_revision_place(FsRevision *revision, const GPtrArray *updated, GError **error);

/* Does nothing if no node changed. */
bool fs_revision_finish(FsRevision *revision, GError **error);
