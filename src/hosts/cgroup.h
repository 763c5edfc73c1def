/* Containers and services on this machine, through cgroup v2, v1 or a hybrid of the two.
 *
 * A target is a path below the root, such as "system.slice/postgresql.service", and on v1 is looked
 * up in each hierarchy. One that starts with "./" is below this process's own group in each. */
#pragma once

#include "hosts/hosts.h"

#define FS_CGROUP_ROOT "/sys/fs/cgroup"

/* Raises this process's soft limit on open files, so as to keep those that it measures open.
 * The one host, "local", counts as taken the limits of the targets that have been measured. */
FsHosts *fs_cgroup_hosts_open(const char *root, GError **error);

/* Appends, in order, the groups beneath a place that hold processes themselves. The place is
 * written like a target, and may also be "" for the root or "./" for this process's own group. */
bool fs_cgroup_hosts_list(FsHosts *hosts, const char *place, GPtrArray *names, GError **error);
