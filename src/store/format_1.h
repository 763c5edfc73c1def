/* Reads the catalogue of format 1. Its samples, checkpoints, profiles, bands and marks are valid in
 * format 2 as they are. */
#pragma once

#include "store/incidents.h"
#include "store/nodes.h"
#include "store/stored.h"

typedef struct {
    int64_t generation; /* 0 if it is empty */
    FsSettings settings;
    GPtrArray *nodes;     /* of FsStoredNode, in order of arrival */
    FsIncidentList *list; /* whose incidents point into those; its own `nodes` is empty */
} FsFormat1;

FsFormat1 *fs_format_1_read(FsShelf *shelf, GError **error);
void fs_format_1_free(FsFormat1 *old);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsFormat1, fs_format_1_free)

/* Removes the entries that it was read from. */
bool fs_format_1_remove(FsShelf *shelf, const FsFormat1 *old, GError **error);
