/* Gives each column of a table its role, from its name and its first cells. */
#pragma once

#include "input/column_names.h"
#include "input/header.h"
#include "input/legend.h"

typedef enum {
    FS_ROLE_NONE, /* not wanted */
    FS_ROLE_TIME,
    FS_ROLE_NODE, /* or its place */
    FS_ROLE_KEY,  /* names the row's series: a metric, its unit or a label */
    FS_ROLE_NOTE, /* a label if it tells rows of one time apart, else skipped */
    FS_ROLE_VALUE,
    FS_ROLE_UNNAMED,
    FS_ROLES,
} FsRole;

typedef struct {
    const char *name;
    FsSeriesName series; /* of a column of values: what its name holds */
    FsNameMeaning meaning;
    FsRole role;
    size_t index;                                        /* among the columns of its role */
    bool has_text, has_numbers, has_decimals, has_units; /* in the first rows */
    bool has_bare; /* numbers, before any cell of the table had a unit */
    bool is_marks;
} FsColumn;

typedef struct {
    FsHeader header;
    size_t width;
    size_t needed; /* columns up to the last that has a name */
    FsColumn *columns;
    GArray *with_role[FS_ROLES]; /* of size_t */
    char grouping;               /* of thousands, in the first rows of the values */
    bool names_hold_nodes;       /* those of the columns, or in a long table those of the metrics */

    /* The column that serves as the node, the metric and so on, or NULL. */
    const FsColumn *serving[FS_NAME_KINDS];
} FsLayout;

/* Takes over the header. `sample` may have no rows. */
bool fs_layout_init(FsLayout *layout, const FsHeader *header, const FsRows *sample,
                    const FsLegends *legends, GError **error);
void fs_layout_clear(FsLayout *layout);

static inline bool fs_layout_is_long(const FsLayout *layout)
{
    return layout->serving[FS_NAME_VALUE] &&
           (layout->serving[FS_NAME_METRIC] || layout->serving[FS_NAME_FAMILY]);
}

static inline size_t fs_layout_count(const FsLayout *layout, FsRole role)
{
    return layout->with_role[role]->len;
}

static inline size_t fs_layout_position(const FsLayout *layout, FsRole role, size_t index)
{
    return g_array_index(layout->with_role[role], size_t, index);
}

static inline const FsColumn *fs_layout_column(const FsLayout *layout, FsRole role, size_t index)
{
    return &layout->columns[fs_layout_position(layout, role, index)];
}

/* Whether a glob matches the metric, with or without its labels. */
bool fs_metric_is_wanted(const char *const *globs, const char *metric);
