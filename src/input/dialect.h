/* The few conventions of tools that names and cells do not show by themselves. */
#pragma once

#include "input/column_names.h"

typedef enum {
    FS_PLAIN,
    FS_INTERVALS, /* sadf -d and extended pmrep: host, interval, time */
    FS_FLUX,      /* InfluxDB's annotated CSV */
    FS_PERFMON,   /* and esxtop */
    FS_EXPORT,    /* our own header, under which names are taken exactly */
} FsDialect;

/* Finds the dialect, and gives columns the names that it implies. `row_width` is that of the first
 * row of samples. Returns what makes the table unreadable, or NULL. */
const char *fs_dialect_find(GPtrArray *names, size_t row_width, FsDialect *dialect);

/* What a column is in the dialect, given what its name usually means. */
FsNameMeaning fs_dialect_meaning(FsDialect dialect, const GPtrArray *names, size_t column,
                                 FsNameMeaning usual);

/* #datatype and its like, which stand above each of InfluxDB's headers. */
bool fs_is_annotation(FsCell start);

/* Gives `defaults` the cells of a #default row, and empties them at the others, which come first.
 */
void fs_annotation_read(const FsRows *row, GPtrArray *defaults);

/* sadf gives restarts and comments an interval of -1. */
static inline bool fs_is_event(const FsRows *rows, size_t row)
{
    FsCell interval = rows->width > 1 ? fs_rows_cell(rows, row, 1) : (FsCell){0};
    return interval.length == 2 && memcmp(interval.text, "-1", 2) == 0;
}
