/* The nodes of some partitions by falling mean score, which is how calm nodes rank. It reads a
 * roster only once the order reaches that partition, and keeps what it has listed. Thread-safe. */
#pragma once

#include "store/overview.h"

typedef struct {
    const char *name, *folded_name;
    int64_t start, end; /* past its last cell */
    size_t troubled;    /* its place among the nodes with incidents, from 1; or 0 */
} FsListed;

typedef struct FsNodeOrder FsNodeOrder;

/* `partitions` holds places in the overview, as size_t, and `troubled` maps a name to its
 * FsListed's `troubled`. That and the overview outlive the order. */
FsNodeOrder *fs_node_order_new(const FsOverview *overview, const GArray *partitions,
                               GHashTable *troubled);
void fs_node_order_free(FsNodeOrder *order);

size_t fs_node_order_count(const FsNodeOrder *order);

/* The shelf shows the overview's revision. */
const FsListed *fs_node_order_at(FsNodeOrder *order, FsShelf *shelf, size_t index, GError **error);
