#pragma once

#include "fleet/census.h"

/* Marks the weighed findings that are part of this fleet's everyday noise. Heavy tails make a large
 * fleet throw up huge bursts daily, and each is a first for its own series. */
void fs_mark_commonplace(const FsCensus *fleet, FsNodeRecord *const *nodes, size_t count);
