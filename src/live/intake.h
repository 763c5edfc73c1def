/* Brings live samples into the store, with a bookmark that is committed along with them. */
#pragma once

#include "live/inbox.h"
#include "pipeline/import.h"
#include "prometheus/namer.h"
#include "store/entry.h"

/* Stores what the inbox holds, or as much of it as fits in memory. `place` gets how far the store
 * has then read. */
bool fs_intake_inbox(FsShelf *shelf, FsInboxReader *reader, const FsScanOptions *options,
                     FsInboxPlace *place, bool *is_all, GError **error);

/* All of it, if the store has an inbox, by the store's own settings. */
bool fs_intake_all(FsShelf *shelf, GError **error);

/* Gives a new store its settings, and finds how far it has read its inbox. */
bool fs_intake_prepare(FsShelf *shelf, const FsScanOptions *options, FsInboxPlace *place,
                       GError **error);

/* Takes the gathering. */
bool fs_intake(FsShelf *shelf, FsGathering *gathering, const FsScanOptions *options,
               const char *key, FsPass pass, void *bookmark, GError **error);

/* In a transaction of its own. */
bool fs_bookmark_read(FsShelf *shelf, const char *key, FsPass pass, void *bookmark, bool *found,
                      GError **error);

/* An FsPlaceFinder for a shelf that is in no transaction. */
bool fs_find_stored_place(const char *node, char **datacenter, char **cluster, void *shelf);
