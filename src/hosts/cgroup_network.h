/* The traffic of a group whose processes have a network namespace to themselves. */
#pragma once

#include <sys/types.h>

#include "hosts/cgroup_files.h"
#include "hosts/reading.h"

/* What is remembered of a group between readings. It starts as zeros. */
typedef struct {
    pid_t member; /* 0 unless it has such a namespace */
    ino_t namespace;
    gint64 next_search;
    double cpu_when_empty;
} FsCgroupNetwork;

/* Sets the two values, or leaves them if the traffic cannot be told from that of others. The
 * CPU used must be set already. */
void fs_cgroup_network(FsCgroupFiles *files, const char *folder, FsCgroupNetwork *network,
                       double values[FS_MEASURES]);
