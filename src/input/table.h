/* Reads one table into a sheet: the times, the rows' tags if it has keys or notes, and then a
 * column for each value. */
#pragma once

#include <stdatomic.h>

#include "input/dictionary.h"
#include "input/layout.h"
#include "input/pool.h"

/* What all tables of an input share. */
typedef struct {
    GTimeZone *zone;
    char **metrics;
    char *marks;
    FsPool *pool;
    FsTally *skipped;
    atomic_uint_least64_t samples, repeats;
} FsReading;

/* Leaves room between the orders of two tables for a column's position. */
enum { FS_ORDER_STEP = FS_MOST_COLUMNS };

/* A row's entries in the table's dictionaries. */
typedef struct {
    uint32_t key, note;
} FsTag;

typedef struct {
    char *name;
    uint64_t order; /* among all tables; a multiple of FS_ORDER_STEP */
    FsReading *reading;
    FsLayout layout;
    FsTimeColumn *times;
    FsDictionary *nodes, *keys, *notes; /* NULL without columns of that role */
    size_t first_value;                 /* in the sheet */
    bool has_gaps;                      /* some value is NaN */
    atomic_bool *reported;              /* for each column: it was counted as skipped */
    size_t row_size;                    /* bytes of text, going by the first rows */
    size_t keys_seen;                   /* in the first rows; 1 at least */
    GArray *shelves;                    /* of FsShelf, for each node, once pooled */
} FsTable;

/* Reads the header and looks at the first rows. `opened` is set only if it is found. */
FsHeaderStatus fs_table_open(FsText *text, uint64_t order, FsReading *reading, FsTable **opened,
                             GError **error);
void fs_table_free(FsTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsTable, fs_table_free)

static inline size_t fs_table_sheet_width(const FsTable *table)
{
    return table->first_value + fs_layout_count(&table->layout, FS_ROLE_VALUE);
}

/* Reads the rest of the text into the sheet, or with NULL into the pool. */
bool fs_table_read(FsTable *table, FsText *text, FsSheet *sheet, GError **error);

/* Counts the column as skipped, once. Thread-safe. */
void fs_table_skip_column(FsTable *table, const FsColumn *column);
