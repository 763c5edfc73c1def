/* A node's own entry: its record, and what else the shelf holds of it. */
#pragma once

#include "fleet/record.h"
#include "store/shelf.h"

/* A node's samples from number * span seconds on. */
typedef struct {
    int64_t number;
    uint64_t samples;
    bool has_checkpoint; /* of the state at its start */
} FsChunk;

typedef struct {
    FsNodeRecord *record; /* with its findings as they are before ranking */
    size_t arrival;       /* how many nodes came before it */
    int64_t span;
    GArray *chunks; /* of FsChunk, in time order */
    /* The second of the last sample that decides a step or an origin; INT64_MAX if it is to come.
     */
    int64_t settled;
    FsMoves *moves;   /* for each series */
    bool has_profile; /* on the shelf */
} FsStoredNode;

FsStoredNode *fs_stored_node_new(void);
void fs_stored_node_free(FsStoredNode *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsStoredNode, fs_stored_node_free)

/* Sets `node` to NULL if there is none of that name. */
bool fs_stored_node_find(FsShelf *shelf, const char *name, FsStoredNode **node, GError **error);

/* One that has to be there. */
FsStoredNode *fs_stored_node_read(FsShelf *shelf, const char *name, GError **error);

bool fs_stored_node_write(FsShelf *shelf, const FsStoredNode *node, GError **error);
bool fs_stored_node_remove(FsShelf *shelf, const char *name, GError **error);
