#pragma once

#include "fleet/record.h"

/* Decides which silences are faults. Adds a finding for each node that stopped before the rest, and
 * removes those that the whole fleet shares or that a rollout or a scale-down explains. The nodes
 * are in cluster order. Returns the seconds for which the whole fleet sent nothing. */
int64_t fs_judge_absences(FsNodeRecord *const *nodes, size_t count);
