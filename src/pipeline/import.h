/* Adds an input to a store: all of it, or nothing. */
#pragma once

#include "pipeline/scan.h"
#include "store/stored.h"

typedef struct {
    size_t nodes;               /* that changed */
    uint64_t samples;           /* that were new or different */
    size_t incidents, critical; /* in the whole store */
} FsImported;

/* The options must score as the store's settings do, unless it is new. With nothing new in the
 * input, the store is not written to. */
bool fs_import(FsShelf *shelf, FsInput *input, const FsScanOptions *options, FsImported *imported,
               GError **error);

/* The same within the caller's transaction. `imported` may be NULL. */
bool fs_import_within(FsShelf *shelf, FsInput *input, const FsScanOptions *options,
                      FsImported *imported, GError **error);
