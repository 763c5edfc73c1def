/* What a group has used, by its controllers' files. */
#pragma once

#include "hosts/cgroup_files.h"
#include "hosts/cgroup_tree.h"
#include "hosts/reading.h"

/* Sets every value. Those of the network, which no controller counts, are NaN. */
void fs_cgroup_usage(FsCgroupFiles *files, const FsCgroup *group, double values[FS_MEASURES]);
