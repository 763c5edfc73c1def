/* Reads a table's columns of values, some rows at a time. */
#pragma once

#include "input/table.h"

typedef struct {
    FsNumbers numbers;
    size_t series_seen; /* in the rows so far, as fs_table_unit numbers them */
} FsTableValues;

FsTableValues fs_table_values_new(const FsTable *table);

/* Fills the sheet's next rows, whose tags are there already. */
bool fs_table_values_read(FsTableValues *state, FsTable *table, const FsRows *rows,
                          const FsSheet *sheet, GError **error);
