/* A node and its samples, as read. The grid is derived from these: see series/grid.h. */
#pragma once

#include <glib.h>

#include "base/time.h"

typedef struct {
    /* The metric as the source spells it, then any further labels, sorted:
     * `CPU usage [%]`, `disk_reads_total{device="sda"}`. Unique within the node. */
    const char *metric;
    const char *unit; /* "" unless the source states one */

    /* Times rise strictly. Columns of one table share their `times`, so a value is NaN where this
     * series has no sample. There is at least one sample, and none is infinite. */
    size_t count;
    const FsTime *times;
    const double *values;
} FsSeries;

typedef struct {
    char *name;                 /* unique within the fleet */
    char *datacenter, *cluster; /* "" when unknown */
    GArray *series;             /* of FsSeries, in the order of the source's columns */
    GPtrArray *storage;         /* what the series point to, released with g_free */
} FsNode;

FsNode *fs_node_new(const char *name, const char *datacenter, const char *cluster);
void fs_node_free(FsNode *node);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsNode, fs_node_free)

/* Gives the node a g_malloc allocation to keep, and returns it. */
void *fs_node_keep(FsNode *node, void *allocation);

/* Drops the samples before that time, and the series that then have none. False if there were no
 * such samples. */
bool fs_node_drop_before(FsNode *node, FsTime time);

/* Lets neighbouring series with equal times point to the same, which is then stored once. */
void fs_node_share_times(FsNode *node);

/* The index of the first time at or after `time`; `count` if there is none. */
static inline size_t fs_series_find(const FsSeries *series, FsTime time)
{
    return fs_times_before(series->times, series->count, time);
}

/* Whether a glob matches the metric, with or without its labels. The list may be NULL. */
bool fs_metric_matches(const char *metric, const char *const *globs);

/* Whether that is the metric's name, in any letter case and with or without its labels. */
bool fs_metric_is_named(const char *metric, const char *name);
