#pragma once

#include "fleet/record.h"

/* Holds each series of one cluster against the same metric on the other nodes. Tells each finding
 * how many of them did the same, and adds one wherever a node stops following them. */
void fs_compare_peers(FsNodeRecord *const *nodes, size_t count, int threads);
