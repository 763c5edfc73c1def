/* Finds the tables in one file, and the nodes in those. */
#pragma once

#include "input/replies.h"
#include "input/sources.h"
#include "input/track.h"

/* Where a table's rows put a node. */
typedef struct {
    const char *datacenter, *cluster;
    const char *origin; /* the source's folder if the node is named after the file, else "" */
} FsSite;

/* One node's rows in one table, or one series of a JSON reply. */
typedef struct FsPart {
    const char *node;
    FsSite site;
    bool is_placed_by_name; /* by the labels of its series */
    size_t series;          /* estimates, as in FsInputEntry */
    uint64_t bytes;
    const struct FsCatalog *catalog;
    const FsShelf *shelf; /* NULL if the file is yet to be read */
    FsTable *table;       /* NULL then, and for a reply */
    const GArray *values; /* see FsOwner */
    const FsReplySeries *reply;
    const char *file;    /* of the reply */
    struct FsPart *next; /* of the same node name; for the input to set */
} FsPart;

typedef struct FsCatalog {
    const FsFile *file;
    FsReading *reading;
    uint64_t order; /* of its first table */
    size_t table_count;
    GArray *parts;      /* of FsPart */
    GPtrArray *tables;  /* those that were read into the pool */
    GPtrArray *replies; /* of arrays of FsReplySeries */
    GStringChunk *names;
} FsCatalog;

/* `index` is the file's, among all. With `read_ahead`, a second thread unpacks. Clear the catalog
 * even if this fails. */
bool fs_catalog_build(FsCatalog *catalog, const FsFile *file, size_t index, FsReading *reading,
                      bool read_ahead, FsProgress *progress, GError **error);
void fs_catalog_clear(FsCatalog *catalog);

/* Appends the part's tracks. */
bool fs_part_load(const FsPart *part, GPtrArray *tracks, GError **error);
