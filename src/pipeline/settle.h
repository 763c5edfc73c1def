/* Brings stale partitions up to date. */
#pragma once

#include "pipeline/membership.h"
#include "pipeline/scan.h"

/* For each FsStale: compares its nodes as peers, and writes them, its rollups and its bands.
 * `at_hand` maps names to FsStoredNode that have their means, which they then lose; the other nodes
 * are read. It may be NULL. */
bool fs_settle_partitions(FsShelf *shelf, const GArray *stale, GHashTable *at_hand,
                          const FsScanOptions *options, GError **error);

/* Fails if the options say that the import is cancelled. */
bool fs_check_not_cancelled(const FsScanOptions *options, GError **error);
