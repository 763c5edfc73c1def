/* A group's limits, in cores and bytes. INFINITY stands for none. */
#pragma once

#include "hosts/cgroup_files.h"
#include "hosts/cgroup_tree.h"
#include "hosts/reading.h"

double fs_cgroup_own_limit(FsCgroupFiles *files, const FsCgroup *group, FsResource resource);

/* The least that its ancestors and its cpuset allow. */
double fs_cgroup_inherited_limit(FsCgroupFiles *files, const FsCgroup *group, FsResource resource);

/* A second memory limit above the one that binds (memory.max over memory.high, or memory with swap
 * on v1) moves along, so that the margin between them stays as its owner chose it. */
bool fs_cgroup_set_limit(FsCgroupFiles *files, const FsCgroup *group, FsResource resource,
                         double limit, GError **error);

bool fs_cgroup_may_set_limits(const FsCgroup *group, GError **error);
