#pragma once

#include "fleet/record.h"

/* Sets each finding's `impact`, from 0 to 1: how sure, how large for this fleet, how long and how
 * unlike the series it is. The nodes are in cluster order. */
void fs_weigh_findings(FsNodeRecord *const *nodes, size_t count);
