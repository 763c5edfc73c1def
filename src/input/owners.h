/* The nodes of a table that names them in its series' names, and not in a column. */
#pragma once

#include "input/layout.h"
#include "input/pool.h"

typedef struct {
    FsSeriesName name; /* without a metric; the node is "" for the file's own */
    GArray *values;    /* in a wide table, of size_t: its columns' indices among the values */
} FsOwner;

typedef struct {
    GArray *list; /* of FsOwner */
    GHashTable *ids;
    GArray *of_key;     /* in a long table, of uint32_t */
    GPtrArray *metrics; /* and each key's metric */
} FsOwners;

/* NULL if the table is not of that kind. */
FsOwners *fs_owners_new(const FsLayout *layout);
void fs_owners_free(FsOwners *owners);

/* For a long table, as each key appears. */
void fs_owners_add_key(FsOwners *owners, FsSeriesName name);

/* For a wide table: moves each owner's columns to its shelf, with the first `shared` ones. */
bool fs_owners_store(const FsOwners *owners, FsPool *pool, FsSheet *sheet, size_t shared,
                     FsShelf *shelves, GError **error);
