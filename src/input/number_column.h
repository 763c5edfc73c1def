/* Reads cells as values. */
#pragma once

#include "input/cells.h"
#include "input/complaint.h"

typedef enum {
    FS_CELL_MISSING,
    FS_CELL_INTEGER,
    FS_CELL_DECIMAL,
    FS_CELL_INFINITE,
    FS_CELL_FORMATTED, /* 12,34.5 or 12% */
    FS_CELL_TEXT,
    FS_CELL_KINDS,
} FsCellKind;

/* `value` is what strtod gives, or NaN. `mark` is the decimal point or comma that the cell has
 * or that its thousands separators imply, or 0. */
FsCellKind fs_cell_number(FsCell cell, double *value, char *mark);

/* The point or comma that some cell shows to part thousands, as 1,234.5 and 1,234,567 do, or 0. */
char fs_numbers_grouping(const FsRows *rows, size_t column);

/* The first of some kind of cell in a table. */
typedef struct {
    uint64_t count, line;
    FsExcerpt cell;
} FsSighting;

void fs_sighting_add(FsSighting *sighting, uint64_t line, FsCell cell);

/* What the values of one table have shown. */
typedef struct {
    const FsDecimalsKernel *kernel;
    char grouping;
    bool has_gaps, has_point;
    bool comma_is_decimal; /* rather than a thousands separator */
    FsSighting commas, infinities;
} FsNumbers;

/* `grouping` is from fs_numbers_grouping. */
FsNumbers fs_numbers_new(int lanes, char separator, char grouping);

/* Reads a column, with NaN for a missing value. Returns the row of the first cell that is no
 * number, or the number of rows. */
size_t fs_numbers_read(FsNumbers *numbers, const FsRows *rows, size_t column, double *values);

/* The same for a column of marks, where true and false are 1 and 0, and a missing value is 0. */
size_t fs_marks_read(const FsRows *rows, size_t column, double *values);

/* Fails if the table's commas may be thousands separators. */
bool fs_numbers_check(const FsNumbers *numbers, const char *file, GError **error);
