/* What the user says about the files, in place of the rules. Zero leaves a thing to the rules. */
#pragma once

#include <glib.h>

typedef enum { FS_ORDER_UNKNOWN, FS_DAY_FIRST, FS_MONTH_FIRST, FS_YEAR_FIRST } FsDateOrder;

typedef enum {
    FS_TIME_COLUMN,
    FS_NODE_COLUMN,
    FS_DATACENTER_COLUMN,
    FS_CLUSTER_COLUMN,
    FS_METRIC_COLUMN,
    FS_VALUE_COLUMN,
    FS_LABEL_COLUMN,
    FS_IGNORE_COLUMN,
    FS_COLUMN_OPTIONS,
} FsColumnOption;

typedef struct {
    GStrv columns[FS_COLUMN_OPTIONS]; /* names, each for the tables that have it */
    GRegex *legend;                   /* from fs_legend_pattern */
    const char *node_label, *cluster_label, *datacenter_label;
    char *encoding;
    FsDateOrder date_order;
    char decimal, separator;
} FsOverrides;

/* Without its dashes. */
static inline const char *fs_column_option_name(FsColumnOption option)
{
    static const char *const names[FS_COLUMN_OPTIONS] = {
        "time-column",   "node-column",  "datacenter-column", "cluster-column",
        "metric-column", "value-column", "label-column",      "ignore-column"};
    return names[option];
}
