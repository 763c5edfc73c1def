/* Reads one table into a sheet: the times, the rows' tags if it has keys or notes, and then a
 * column for each value. */
#pragma once

#include "input/dictionary.h"
#include "input/owners.h"
#include "input/series_units.h"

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
    FsLegends legends;
    FsLayout layout;
    FsTimeColumn *times;
    FsDictionary *nodes, *keys, *notes; /* NULL without columns of that role */
    FsOwners *owners;                   /* NULL unless the series' names hold the nodes */
    GArray *units;         /* of FsSeriesUnit: see fs_table_unit; NULL until a cell has one */
    size_t first_value;    /* in the sheet */
    bool has_gaps;         /* some value is NaN */
    atomic_bool *reported; /* for each column: it was counted as skipped */
    size_t row_size;       /* bytes of text, going by the first rows */
    size_t keys_seen;      /* in the first rows; 1 at least */
    GArray *shelves;       /* of FsShelf, for each node, once pooled */
} FsTable;

/* Reads the header and looks at the first rows. `opened` is set only if it is found. `stem` is the
 * file's name less its extensions. */
FsHeaderStatus fs_table_open(FsText *text, const char *stem, uint64_t order, FsReading *reading,
                             FsTable **opened, GError **error);
void fs_table_free(FsTable *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsTable, fs_table_free)

static inline size_t fs_table_sheet_width(const FsTable *table)
{
    return table->first_value + fs_layout_count(&table->layout, FS_ROLE_VALUE);
}

static inline bool fs_table_names_nodes(const FsTable *table)
{
    return table->nodes || table->owners;
}

/* Where `units` has the series of that key and column of values. */
static inline size_t fs_table_unit(const FsTable *table, uint32_t key, size_t index)
{
    return fs_layout_is_long(&table->layout) ? key : index;
}

/* The key's cell in the column that serves as that, or "". */
const char *fs_table_key_cell(const FsTable *table, FsNameKind kind, uint32_t key);

/* Reads the rows into the sheet, or with NULL into the pool. If another table follows, the text is
 * left at its header, and is otherwise empty. */
bool fs_table_read(FsTable *table, FsText *text, FsSheet *sheet, GError **error);

/* Counts the column as skipped, once. Thread-safe. */
void fs_table_skip_column(FsTable *table, const FsColumn *column);
