/* Reads a table's times.
 *
 * Whether 03/04 is in March, and which pass of a repeated hour a row is in, may show only later in
 * the file. So rows get provisional times, and fs_time_column_settle corrects each series. */
#pragma once

#include "input/number_column.h"
#include "input/time_text.h"

#define FS_NO_COLUMN SIZE_MAX

typedef struct FsTimeColumn FsTimeColumn;

/* `clock_column` holds the time of day if `column` has only the date. `file` outlives the result.
 * `order` is that of all dates that could have another, if it is known. */
FsTimeColumn *fs_time_column_new(const char *file, size_t column, size_t clock_column,
                                 GTimeZone *zone, FsDateOrder order);
void fs_time_column_free(FsTimeColumn *column);

/* Returns the row of the first cell that cannot be read, with the error, or the number of rows. */
size_t fs_time_column_read(FsTimeColumn *column, const FsRows *rows, FsTime *times, GError **error);

/* After the last row. Fails if nothing told the day from the month. */
bool fs_time_column_finish(FsTimeColumn *column, GError **error);

/* Takes one series' provisional times, in the order of their rows. Thread-safe. */
bool fs_time_column_settle(const FsTimeColumn *column, FsTime *times, size_t count, GError **error);

/* Whether settled times that were taken for UTC go through an hour twice, as local clocks do. */
bool fs_time_column_turns_back(const FsTimeColumn *column, const FsTime *times, size_t count,
                               FsTime *when);

/* Appends how the times were read, from a comma on. */
void fs_time_column_describe(const FsTimeColumn *column, GString *out);
