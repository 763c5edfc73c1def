/* Brings live samples into the store, and keeps its bookmarks. */
#pragma once

#include "live/lag.h"
#include "pipeline/import.h"
#include "store/entry.h"

/* Stores what the inbox holds. */
bool fs_intake_inbox(FsShelf *shelf, const FsScanOptions *options, GError **error);

/* The same, if the store has an inbox, by the store's own settings. */
bool fs_intake_all(FsShelf *shelf, GError **error);

/* Stores these nodes' samples, which stay pending. */
bool fs_intake_nodes(FsShelf *shelf, FsPending *pending, FsPendingNode *const *nodes, size_t count,
                     const FsScanOptions *options, GError **error);

/* Gives a new store its settings. */
bool fs_intake_prepare(FsShelf *shelf, const FsScanOptions *options, GError **error);

/* Takes the gathering. */
bool fs_intake(FsShelf *shelf, FsGathering *gathering, const FsScanOptions *options,
               const char *key, FsPass pass, void *bookmark, GError **error);

/* In a transaction of its own. */
bool fs_bookmark_read(FsShelf *shelf, const char *key, FsPass pass, void *bookmark, bool *found,
                      GError **error);
