/* A server's store. Any number of threads read it, each at one generation, while it changes. */
#pragma once

#include "pipeline/import.h"
#include "server/snapshot.h"

typedef struct FsLibrary FsLibrary;

/* Takes the shelf. `options` are for imports into a new store, and outlive the library. */
FsLibrary *fs_library_new(FsShelf *shelf, const FsScanOptions *options, bool is_temporary);
void fs_library_free(FsLibrary *library);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsLibrary, fs_library_free)

bool fs_library_is_temporary(const FsLibrary *library);

/* A new library is loading. */
bool fs_library_is_loading(FsLibrary *library);
void fs_library_set_loaded(FsLibrary *library);

/* The shelf shows the snapshot's generation. */
typedef struct {
    FsLibrary *library;
    FsShelf *shelf;
    FsSnapshot *snapshot;
    GPtrArray *nodes; /* the FsStoredNode that it has read */
} FsReader;

bool fs_reader_open(FsReader *reader, FsLibrary *library, GError **error);
void fs_reader_close(FsReader *reader);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsReader, fs_reader_close)

/* Sets `node` to NULL if there is none of that name. The reader keeps it until it is closed. */
bool fs_reader_find_node(const FsReader *reader, const char *name, const FsStoredNode **node,
                         GError **error);

/* The same for one that has to be there. */
const FsStoredNode *fs_reader_node(const FsReader *reader, const char *name, GError **error);

bool fs_library_mark(FsLibrary *library, FsMark mark, GError **error);

/* Appends a sentence to `notes` for each kind of thing that was skipped. */
bool fs_library_import(FsLibrary *library, const char *path, FsImported *imported, GPtrArray *notes,
                       GError **error);
