/* The labels that say where a series belongs, in a file as from a server. */
#pragma once

/* Each is NULL-terminated, and the first that a series has counts. */
extern const char *const fs_node_labels[], *const fs_cluster_labels[],
                                               *const fs_datacenter_labels[];

/* The pod's name less what Kubernetes adds to its workload's. Release it with g_free. */
char *fs_pod_workload(const char *pod);
