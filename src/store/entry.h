/* Reads and writes an entry of any size through a wire. */
#pragma once

#include "base/wire.h"
#include "store/shelf.h"

typedef void (*FsPass)(FsWire *wire, void *thing);

typedef enum {
    FS_ENTRY_PLAIN,  /* it packs its own parts */
    FS_ENTRY_PACKED, /* it is one frame */
} FsEntryForm;

bool fs_entry_write(FsShelf *shelf, const char *key, FsEntryForm form, FsPass pass,
                    const void *thing, GError **error);

/* With `found` NULL, the entry has to be there. */
bool fs_entry_read(FsShelf *shelf, const char *key, FsEntryForm form, FsPass pass, void *thing,
                   bool *found, GError **error);

bool fs_entry_remove(FsShelf *shelf, const char *key, GError **error);
