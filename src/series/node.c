#include "series/node.h"

#include <math.h>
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

static bool has_value(const double *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            return true;
    return false;
}

bool fs_node_drop_before(FsNode *node, FsTime time)
{
    bool has_dropped = false;
    guint kept = 0;
    for (guint i = 0; i < node->series->len; i++) {
        FsSeries series = g_array_index(node->series, FsSeries, i);
        size_t old = fs_series_find(&series, time);
        has_dropped |= has_value(series.values, old);
        if (old < series.count && has_value(series.values + old, series.count - old))
            g_array_index(node->series, FsSeries, kept++) =
                (FsSeries){series.metric, series.unit, series.count - old, series.times + old,
                           series.values + old};
    }
    g_array_set_size(node->series, kept);
    return has_dropped;
}

void fs_node_share_times(FsNode *node)
{
    FsSeries *all = (FsSeries *)node->series->data;
    for (size_t i = 1; i < node->series->len; i++)
        if (all[i].count == all[i - 1].count &&
            memcmp(all[i].times, all[i - 1].times, all[i].count * sizeof(FsTime)) == 0)
            all[i].times = all[i - 1].times;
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
