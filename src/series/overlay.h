/* Lays a node's new samples over its old ones. */
#pragma once

#include "series/node.h"

typedef struct {
    uint64_t samples; /* that are new, or have another value */
    FsTime earliest;  /* of those; INT64_MAX with none */
    bool new_series, new_unit;
} FsChanges;

/* Changes `old`, whose series keep their places, and which then points into `added` too. On equal
 * times the added sample wins. Fails if a series has two units. */
bool fs_node_overlay(FsNode *old, const FsNode *added, FsChanges *changes, GError **error);
