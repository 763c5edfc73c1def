/* The fields of each stored thing, in order. A change here is a new FS_STORE_FORMAT. */
#pragma once

#include "store/stored.h"
#include "store/wire.h"

typedef struct {
    int64_t generation, last_id;
    size_t nodes, incidents;
    FsSettings settings;
} FsHead;

void fs_pass_head(FsWire *wire, FsHead *head);
void fs_pass_marks(FsWire *wire, GArray *marks);

/* For reading, the node is new and the incident is zeros. */
void fs_pass_node(FsWire *wire, FsStoredNode *node);
void fs_pass_incident(FsWire *wire, FsStoredIncident *stored, const GPtrArray *nodes);

void fs_pass_buckets(FsWire *wire, FsBuckets *buckets);
