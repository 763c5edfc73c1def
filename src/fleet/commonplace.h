#pragma once

#include "fleet/record.h"

/* Marks the weighed findings that are part of this fleet's everyday noise. Heavy tails make a large
 * fleet throw up huge bursts daily, and each is a first for its own series. */
void fs_mark_commonplace(FsNodeRecord *const *nodes, size_t count);
