#include "series/node.h"

#include <string.h>

FsNode *fs_node_new(const char *name, const char *datacenter, const char *cluster)
{
    FsNode *node = g_new(FsNode, 1);
    *node = (FsNode){
        .name = g_strdup(name),
        .datacenter = g_strdup(datacenter),
        .cluster = g_strdup(cluster),
        .series = g_array_new(false, false, sizeof(FsSeries)),
        .storage = g_ptr_array_new_with_free_func(g_free),
    };
    return node;
}

void fs_node_free(FsNode *node)
{
    if (!node)
        return;
    g_free(node->name);
    g_free(node->datacenter);
    g_free(node->cluster);
    g_array_unref(node->series);
    g_ptr_array_unref(node->storage);
    g_free(node);
}

void *fs_node_keep(FsNode *node, void *allocation)
{
    g_ptr_array_add(node->storage, allocation);
    return allocation;
}

bool fs_metric_matches(const char *metric, const char *const *globs)
{
    g_autofree char *name = g_strndup(metric, strcspn(metric, "{"));
    for (; globs && *globs; globs++)
        if (g_pattern_match_simple(*globs, metric) || g_pattern_match_simple(*globs, name))
            return true;
    return false;
}

bool fs_metric_is_named(const char *metric, const char *name)
{
    size_t length = strlen(name);
    return g_ascii_strncasecmp(metric, name, length) == 0 &&
           (!metric[length] || metric[length] == '{');
}
