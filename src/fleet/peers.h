#pragma once

#include "fleet/bands.h"

/* A cluster of more series is compared in parts. */
enum { FS_MOST_COMPARED = 32768 };

/* Holds each series of one cluster against the same metric on the other nodes. Tells each finding
 * how many of them did the same, and adds one wherever a node stops following them. It
 * replaces what an earlier comparison left. `bands` is new, or NULL. */
void fs_compare_peers(FsNodeRecord *const *nodes, size_t count, int threads, FsBands *bands);

/* Gives a node that was scored again what the last comparison said of it, until the next. A
 * departure that went on then is taken to go on still. */
void fs_inherit_comparison(FsNodeRecord *node, const FsNodeRecord *earlier);
