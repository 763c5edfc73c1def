/* Reads cells as values. */
#pragma once

#include "input/cells.h"
#include "input/complaint.h"

typedef enum {
    FS_CELL_MISSING,
    FS_CELL_INTEGER,
    FS_CELL_DECIMAL,
    FS_CELL_INFINITE,
    FS_CELL_MEASURED,  /* 12% or 1.5 GiB; the value is as written */
    FS_CELL_FORMATTED, /* 12,34.5 */
    FS_CELL_TEXT,
    FS_CELL_KINDS,
} FsCellKind;

/* `value` is what strtod gives, or NaN. `mark` is the decimal point or comma that the cell has
 * or that its thousands separators imply, or 0. */
FsCellKind fs_cell_number(FsCell cell, double *value, char *mark);

bool fs_cell_is_missing(FsCell cell);

/* The point or comma that cannot be decimal, or 0. The first cell that tells decides, as 12.5 and
 * 1,234,567 do and 1,234 does not. Failing that, the separator decides between 1,234 and 1.234, and
 * beside 1234 a point is decimal. `columns` is of size_t. */
char fs_numbers_grouping(const FsRows *rows, const GArray *columns, char separator);

/* The first of some kind of cell in a table. */
typedef struct {
    uint64_t count, line;
    FsExcerpt cell;
} FsSighting;

void fs_sighting_add(FsSighting *sighting, uint64_t line, FsCell cell);

/* What the values of one table have shown. */
typedef struct {
    const FsDecimalsKernel *kernel;
    char separator, grouping;
    bool is_chosen;  /* `grouping`, by an option */
    bool skips_text; /* rather than stopping at it */
    bool has_gaps, has_point, has_units;
    FsSighting commas, infinities, texts;
} FsNumbers;

/* `grouping` is from fs_numbers_grouping. */
FsNumbers fs_numbers_new(int lanes, char separator, char grouping);

/* Reads a column, with NaN for a missing value. Returns the row of the first cell that is no
 * number, or the number of rows. */
size_t fs_numbers_read(FsNumbers *numbers, const FsRows *rows, size_t column, double *values);

/* Call after some rows of all the columns are read, with the state from before. True if those rows
 * showed their marks to mean something else, and have to be read again. */
bool fs_numbers_reconsider(FsNumbers *numbers, const FsNumbers *before, const FsRows *rows,
                           const GArray *columns);

/* Like fs_numbers_read for a column of marks, where true and false are 1 and 0, and a missing value
 * is 0. */
size_t fs_marks_read(const FsRows *rows, size_t column, double *values);

/* Fails if the table's marks disagree, or may be thousands separators. */
bool fs_numbers_check(const FsNumbers *numbers, const char *file, GError **error);
