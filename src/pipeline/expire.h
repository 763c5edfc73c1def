/* Removes a store's old samples. */
#pragma once

#include "pipeline/scan.h"
#include "store/shelf.h"

/* Removes the samples before that second, and the series and nodes that then have none. What stays
 * is scored again, so the store is still what a scan of its samples would give.
 *
 * Each call does some of the nodes, in one transaction, so that it needs little room and holds up
 * no import for long. `is_done` says whether none is left. */
bool fs_expire_some(FsShelf *shelf, const FsScanOptions *options, int64_t before, bool *is_done,
                    GError **error);
