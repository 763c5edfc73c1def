/* Reads one written time. input/time_column.h adds what only a whole column can tell. */
#pragma once

#include "base/time.h"
#include "input/cells.h"

/* A date, a date and time, or an epoch number. `zone` is for text that names none. A time that the
 * zone's clocks skip or show twice is refused. */
bool fs_time_parse(const char *text, GTimeZone *zone, FsTime *time, GError **error);

/* What the text says, before any choice is made. */
typedef struct {
    bool is_number; /* only digits, which may also spell a date: 20240102 */
    bool has_epoch, has_date, has_clock, has_zone;

    FsTime epoch;
    int64_t epoch_unit; /* nanoseconds */

    int year, month, day;
    bool either_order; /* 03/04/2024: `day` is the first number and `month` the second */
    bool short_year;
    bool any_order; /* 24-03-04: with `either_order`, and the year may be first too */

    FsTime clock;     /* since midnight */
    int offset;       /* seconds east of UTC */
    FsCell zone_name; /* CET or Europe/Paris, if there is no offset; in the text */
    size_t hms_end;   /* where a 24-hour hh:mm:ss ends in the text, or 0 */
} FsStamp;

/* The text has no surrounding spaces. False if it is no date, time of day or epoch. */
bool fs_stamp_read(const char *text, size_t length, FsStamp *stamp);

/* The date and clock, less the offset if there is one. False if there is no such day. */
bool fs_stamp_time(const FsStamp *stamp, FsTime *time);

void fs_stamp_swap_day_and_month(FsStamp *stamp);

/* 1 to 12 for an English month's name or its abbreviation, else 0. */
int fs_month_number(const char *word, size_t length);

/* Times end with the year 2199, which leaves room to add a duration to any of them. */
#define FS_LAST_EPOCH_SECOND INT64_C(7258118399)

/* Nanoseconds in the unit of an epoch number, by its size. */
static inline int64_t fs_epoch_unit(uint64_t whole)
{
    return whole < UINT64_C(100000000000)         ? FS_NANOSECONDS
           : whole < UINT64_C(100000000000000)    ? 1000000
           : whole < UINT64_C(100000000000000000) ? 1000
                                                  : 1;
}
