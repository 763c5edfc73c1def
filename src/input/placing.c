#include "input/placing.h"

#include <glib.h>

/* The most particular first: a VM or a pod also has the instance of its host. */
const char *const fs_node_labels[] = {"domain", "pod",      "instance", "node",
                                      "host",   "hostname", NULL};
const char *const fs_cluster_labels[] = {"cluster", "pool", "job", NULL};
const char *const fs_datacenter_labels[] = {"datacenter", "dc", "region", NULL};

/* The random parts have no vowels. */
char *fs_pod_workload(const char *pod)
{
    static GRegex *suffix;
    if (g_once_init_enter(&suffix))
        g_once_init_leave(
            &suffix,
            g_regex_new("(-[bcdfghj-np-tv-xz0-9]{6,10})?-[bcdfghj-np-tv-xz2-9]{5}$|-[0-9]+$",
                        G_REGEX_RAW, 0, NULL));
    char *workload = g_regex_replace_literal(suffix, pod, -1, 0, "", 0, NULL);
    return workload ? workload : g_strdup(pod);
}
