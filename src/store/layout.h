/* The fields of the things that several entries hold, in order. Formats 1 and 2 both have them so;
 * a change here is a new FS_STORE_FORMAT. */
#pragma once

#include "base/wire.h"
#include "store/incidents.h"
#include "store/nodes.h"
#include "store/stored.h"

void fs_pass_settings(FsWire *wire, FsSettings *settings);
void fs_pass_buckets(FsWire *wire, FsBuckets *buckets);

/* Without its findings. Returns the record, which reading makes. */
FsNodeRecord *fs_pass_record(FsWire *wire, FsNodeRecord *record);
void fs_pass_findings(FsWire *wire, FsNodeRecord *record);

/* Its record, findings and chunks. For reading, the node is new. */
void fs_pass_node(FsWire *wire, FsStoredNode *node);

/* For reading, the incident is zeros. Its `node` is a place in `records`. */
void fs_pass_incident(FsWire *wire, FsStoredIncident *stored, const GPtrArray *records);
