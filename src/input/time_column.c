#include "input/time_column.h"

#include <math.h>
#include <string.h>

#include "input/wall_clock.h"
#include "input/zone_names.h"

#define DAY (FS_DAY * FS_NANOSECONDS)

enum { HMS = sizeof "hh:mm:ss" - 1, PATTERN_WORDS = 5 };

/* The last cell read in full. Most cells differ from it only in the digits of hh:mm:ss.sss. */
typedef struct {
    size_t length; /* 0 if there is no pattern */
    size_t hms_start, decimals;
    uint64_t text[PATTERN_WORDS], fixed[PATTERN_WORDS];
    FsTime midnight;
} Pattern;

struct FsTimeColumn {
    const char *file;
    size_t column, clock_column;

    bool started;
    FsStamp first, last; /* `last` only of dates in either order */
    FsTime previous;
    Pattern pattern;

    /* A date that can be read both ways is stored day first, unless the order was known by then. */
    FsDateOrder order;
    bool is_order_given;
    FsSighting undecided;
    int undecided_offset;
    bool runs_on[FS_MONTH_FIRST + 1]; /* read that way, neighbouring rows cross a midnight */

    bool is_utc;
    FsWallClock clock;
    GHashTable *changeovers; /* day to the first line in its skipped or repeated hour */
};

FsTimeColumn *fs_time_column_new(const char *file, size_t column, size_t clock_column,
                                 GTimeZone *zone, FsDateOrder order)
{
    FsTimeColumn *times = g_new(FsTimeColumn, 1);
    *times = (FsTimeColumn){
        .file = file,
        .column = column,
        .clock_column = clock_column,
        .order = order,
        .is_order_given = order != FS_ORDER_UNKNOWN,
        .is_utc = g_str_equal(g_time_zone_get_identifier(zone), "UTC"),
        .clock = {.zone = g_time_zone_ref(zone)},
        .changeovers = g_hash_table_new(NULL, NULL),
    };
    return times;
}

void fs_time_column_free(FsTimeColumn *column)
{
    if (!column)
        return;
    g_time_zone_unref(column->clock.zone);
    g_hash_table_unref(column->changeovers);
    g_free(column);
}

static bool counts_epoch(const FsTimeColumn *column)
{
    return column->started && !column->first.has_date;
}

static bool shows_wall_clock(const FsTimeColumn *column)
{
    return column->first.has_date && !column->first.has_zone && !column->is_utc;
}

static uint64_t load_word(const char *text)
{
    uint64_t word;
    memcpy(&word, text, sizeof word);
    return word;
}

/* Negative unless the six digits make a time of day. */
static int read_hms(const char *text)
{
    uint64_t digits = (GUINT64_FROM_LE(load_word(text)) ^ UINT64_C(0x3030003030003030)) &
                      UINT64_C(0xffff00ffff00ffff);
    if (((digits + UINT64_C(0x767a00767a00767d)) | digits) & UINT64_C(0x8080008080008080))
        return -1; /* a digit is above 29:59:59's */
    uint64_t pairs = digits * 10 + (digits >> 8);
    int hour = pairs & 0xff, minute = pairs >> 24 & 0xff, second = pairs >> 48 & 0xff;
    return hour < 24 ? hour * FS_HOUR + minute * FS_MINUTE + second : -1;
}

/* Reads up to `most` digits, eight at a time while it can. */
static inline uint64_t read_digits(const char **at, const char *end, size_t most)
{
    const char *stop = *at + MIN(most, (size_t)(end - *at));
    uint64_t number = 0;
    for (; stop - *at >= 8; *at += 8) {
        uint64_t digits = GUINT64_FROM_LE(load_word(*at)) ^ UINT64_C(0x3030303030303030);
        if (((digits + UINT64_C(0x7676767676767676)) | digits) & UINT64_C(0x8080808080808080))
            break;
        uint64_t twos = (digits * 10 + (digits >> 8)) & UINT64_C(0x00ff00ff00ff00ff);
        uint64_t fours = (twos * 100 + (twos >> 16)) & UINT64_C(0x0000ffff0000ffff);
        number = number * 100000000 + (uint32_t)(fours * 10000 + (fours >> 32));
    }
    for (; *at < stop && (unsigned)(**at - '0') < 10; ++*at)
        number = number * 10 + (uint64_t)(**at - '0');
    return number;
}

/* Up to nine decimals of a second. */
static inline FsTime read_fraction(const char **at, const char *end)
{
    static const uint64_t units[] = {0,     100000000, 10000000, 1000000, 100000,
                                     10000, 1000,      100,      10,      1};
    const char *start = *at;
    uint64_t digits = read_digits(at, end, G_N_ELEMENTS(units) - 1);
    return (FsTime)(digits * units[*at - start]);
}

static void learn_pattern(Pattern *pattern, FsCell cell, const FsStamp *stamp, FsTime time)
{
    pattern->length = 0;
    if (stamp->hms_end == 0 || cell.length > sizeof pattern->text)
        return;
    pattern->hms_start = stamp->hms_end - HMS;
    int seconds = read_hms(cell.text + pattern->hms_start);
    if (seconds < 0)
        return;
    pattern->length = cell.length;
    const char *decimals = cell.text + stamp->hms_end + 1, *at = decimals;
    bool has_fraction = stamp->hms_end < cell.length && (at[-1] == '.' || at[-1] == ',');
    FsTime fraction = has_fraction ? read_fraction(&at, cell.text + cell.length) : 0;
    pattern->decimals = (size_t)(at - decimals);
    pattern->midnight = time - seconds * FS_NANOSECONDS - fraction;
    memcpy(pattern->text, cell.text, sizeof pattern->text);
    memset(pattern->fixed, 0, sizeof pattern->fixed);
    memset(pattern->fixed, 0xff, cell.length);
    memcpy((char *)pattern->fixed + pattern->hms_start, "\0\0\xff\0\0\xff\0\0", HMS);
    if (has_fraction)
        memset((char *)pattern->fixed + stamp->hms_end + 1, 0, pattern->decimals);
}

static size_t read_by_pattern(const FsTimeColumn *column, const FsRows *rows, size_t row,
                              FsTime *times)
{
    const Pattern pattern = column->pattern;
    for (; row < rows->count; row++) {
        FsCell cell = fs_rows_cell(rows, row, column->column);
        if (cell.length != pattern.length)
            break;
        uint64_t differs = 0;
#pragma GCC unroll 8
        for (size_t i = 0; i < PATTERN_WORDS; i++)
            differs |= (load_word(cell.text + 8 * i) ^ pattern.text[i]) & pattern.fixed[i];
        int seconds = read_hms(cell.text + pattern.hms_start);
        const char *at = cell.text + pattern.hms_start + HMS + 1, *end = at + pattern.decimals;
        FsTime fraction = pattern.decimals > 0 ? read_fraction(&at, end) : 0;
        if (differs || seconds < 0 || at != end)
            break;
        times[row] = pattern.midnight + seconds * FS_NANOSECONDS + fraction;
    }
    return row;
}

/* Whole numbers in the column's unit, and seconds with a fraction. */
static size_t read_plain_epochs(const FsTimeColumn *column, const FsRows *shared, size_t row,
                                FsTime *times)
{
    const FsRows rows = *shared; /* which a store to `times` cannot change */
    const size_t position = column->column;
    const int64_t unit = column->first.epoch_unit;
    const uint64_t largest = FS_LAST_EPOCH_SECOND * (uint64_t)(FS_NANOSECONDS / unit);
    for (; row < rows.count; row++) {
        FsCell cell = fs_rows_cell(&rows, row, position);
        const char *at = cell.text, *end = at + cell.length;
        uint64_t whole = read_digits(&at, end, 19);
        FsTime fraction = 0;
        if (at == cell.text || whole > largest || fs_epoch_unit(whole) != unit)
            break;
        if (at < end && *at == '.' && unit == FS_NANOSECONDS) {
            at++;
            fraction = read_fraction(&at, end);
        }
        if (at != end)
            break;
        times[row] = (FsTime)whole * unit + fraction;
    }
    return row;
}

/* Notes the orders in which this row follows the last within a day, on another date. */
static void look_for_midnight(FsTimeColumn *column, FsStamp stamp)
{
    FsStamp last = column->last;
    if (last.day == stamp.day && last.month == stamp.month)
        return;
    last.clock = fs_floor_mod(column->previous + last.offset * FS_NANOSECONDS, DAY);
    for (FsDateOrder order = FS_DAY_FIRST; order <= FS_MONTH_FIRST; order++) {
        FsTime before, after;
        if (fs_stamp_time(&last, &before) && fs_stamp_time(&stamp, &after) &&
            after > before - DAY && after < before + DAY)
            column->runs_on[order] = true;
        fs_stamp_swap_day_and_month(&last);
        fs_stamp_swap_day_and_month(&stamp);
    }
}

/* These return what is wrong with the cell, or NULL. */

static const char *follow_order(FsDateOrder order, FsStamp *stamp)
{
    if (order == FS_MONTH_FIRST)
        fs_stamp_swap_day_and_month(stamp);
    if (order == FS_YEAR_FIRST && stamp->short_year) {
        int day = stamp->year % 100;
        stamp->year = stamp->day + (stamp->day < 70 ? 2000 : 1900);
        stamp->day = day;
    }
    FsTime unused;
    return fs_stamp_time(stamp, &unused) && (order != FS_YEAR_FIRST || stamp->short_year)
               ? NULL
               : "is no date in the order of day, month and year that is set for this file; check "
                 "--date-order";
}

static const char *order_date(FsTimeColumn *column, FsStamp *stamp, FsCell cell, uint64_t line)
{
    const FsStamp *last = &column->last;
    if (column->is_order_given)
        return follow_order(column->order, stamp);
    if (stamp->any_order || (stamp->short_year && stamp->day == last->day &&
                             stamp->month == last->month && stamp->year != last->year))
        return "may have the year first or last; give --date-order ymd, dmy or mdy, or write dates "
               "as 2024-03-04";
    if (column->order == FS_ORDER_UNKNOWN)
        look_for_midnight(column, *stamp);
    column->last = *stamp;

    FsDateOrder shown = stamp->day > 12     ? FS_DAY_FIRST
                        : stamp->month > 12 ? FS_MONTH_FIRST
                                            : FS_ORDER_UNKNOWN;
    if (shown != FS_ORDER_UNKNOWN && column->order != FS_ORDER_UNKNOWN && shown != column->order)
        return "has day and month in another order than the rows above; write dates as 2024-03-04";
    if (shown != FS_ORDER_UNKNOWN)
        column->order = shown;
    bool deferred = column->undecided.count > 0;
    if (column->order == FS_ORDER_UNKNOWN && stamp->day != stamp->month && !deferred) {
        fs_sighting_add(&column->undecided, line, cell);
        column->undecided_offset = stamp->offset;
    }
    if (deferred && column->order != FS_DAY_FIRST && stamp->offset != column->undecided_offset)
        return "changes the offset among dates of unclear order; give --date-order dmy or mdy, or "
               "write dates as 2024-03-04";
    if (shown == FS_MONTH_FIRST || (column->order == FS_MONTH_FIRST && !deferred))
        fs_stamp_swap_day_and_month(stamp);
    return NULL;
}

static const char *add_clock(FsStamp *stamp, FsCell cell)
{
    FsStamp clock;
    cell = fs_cell_trim_wide(cell);
    if (!fs_stamp_read(cell.text, cell.length, &clock) || !clock.has_clock || clock.has_date ||
        stamp->clock != 0)
        return "lacks a time of day in its own column; write that as 10:30:00";
    stamp->clock = clock.clock;
    stamp->hms_end = 0;
    if (clock.zone_name.length > 0)
        stamp->zone_name = clock.zone_name;
    if (clock.has_zone) {
        stamp->has_zone = true;
        stamp->offset = clock.offset;
    }
    return NULL;
}

/* An abbreviation gives the row an offset. A place in the first row gives the column its zone. */
static const char *follow_zone_name(FsTimeColumn *column, FsStamp *stamp)
{
    FsCell name = stamp->zone_name;
    if (!memchr(name.text, '/', name.length)) {
        stamp->has_zone =
            fs_zone_abbreviation(column->clock.zone, name, stamp->year, &stamp->offset);
        return stamp->has_zone ? NULL
                               : "is in a zone that is unknown or has several meanings; give the "
                                 "place with --timezone, such as America/Chicago";
    }
    g_autofree char *place = g_strndup(name.text, name.length);
    GTimeZone *zone = column->started ? NULL : g_time_zone_new_identifier(place);
    if (zone) {
        g_time_zone_unref(column->clock.zone);
        column->clock = (FsWallClock){.zone = zone};
        column->is_utc = false;
    }
    return g_str_equal(place, g_time_zone_get_identifier(column->clock.zone))
               ? NULL
               : "is in an unknown zone, or another than the times above it; write it with an "
                 "offset";
}

static const char *read_cell(FsTimeColumn *column, const FsRows *rows, size_t row, FsTime *time)
{
    FsCell cell = fs_cell_trim_wide(fs_rows_cell(rows, row, column->column));
    FsStamp stamp;
    const char *fault = NULL;
    if (cell.length == 0)
        return "is empty; give the row a time or remove it";
    if (!fs_stamp_read(cell.text, cell.length, &stamp))
        return g_ascii_isdigit(*cell.text) && memmem(cell.text, cell.length, "E+", 2)
                   ? "has lost its last digits in a spreadsheet; use the file as it was exported"
                   : "cannot be read; write it as 2024-03-04T10:30:00Z or in epoch seconds, or "
                     "remove "
                     "the row";
    if (!stamp.has_date && !stamp.has_epoch)
        return "has no date; add a date column, or write it as 2024-03-04T10:30:00Z";
    if (column->clock_column != FS_NO_COLUMN &&
        (fault = add_clock(&stamp, fs_rows_cell(rows, row, column->clock_column))))
        return fault;
    if (stamp.zone_name.length > 0 && (fault = follow_zone_name(column, &stamp)))
        return fault;
    if (!column->started)
        column->first = stamp;
    column->started = true;

    if (counts_epoch(column) ? !stamp.has_epoch
                             : !stamp.has_date || stamp.either_order != column->first.either_order)
        return "is not written like the times above it; use one spelling for the whole column";
    if (counts_epoch(column)) {
        *time = stamp.epoch;
        return stamp.epoch_unit == column->first.epoch_unit
                   ? NULL
                   : "is in another unit than the times above it; use one for the whole column";
    }
    if (!column->is_utc && stamp.has_zone != column->first.has_zone)
        return "and the times above it do not all name a zone; give one to all or to none";
    if (stamp.either_order && (fault = order_date(column, &stamp, cell, fs_rows_line(rows, row))))
        return fault;
    if (!fs_stamp_time(&stamp, time))
        return "is no day of the years 1900 to 2199; correct it or remove the row";
    learn_pattern(&column->pattern, cell, &stamp, *time);
    return NULL;
}

static void *day_key(FsTime time)
{
    return GINT_TO_POINTER(fs_floor_div(time, DAY));
}

static void note_changeovers(FsTimeColumn *column, const FsRows *rows, const FsTime *times,
                             size_t count)
{
    FsTime moments[2];
    for (size_t row = 0; row < count; row++)
        if (fs_wall_clock_moments(&column->clock, times[row], moments) != 1 &&
            !g_hash_table_contains(column->changeovers, day_key(times[row])))
            g_hash_table_insert(column->changeovers, day_key(times[row]),
                                GSIZE_TO_POINTER(fs_rows_line(rows, row)));
}

size_t fs_time_column_read(FsTimeColumn *column, const FsRows *rows, FsTime *times, GError **error)
{
    size_t row = 0;
    for (;; row++) {
        if (counts_epoch(column))
            row = read_plain_epochs(column, rows, row, times);
        else if (column->pattern.length > 0)
            row = read_by_pattern(column, rows, row, times);
        if (row > 0)
            column->previous = times[row - 1];
        if (row == rows->count)
            break;
        const char *fault = read_cell(column, rows, row, &times[row]);
        if (fault) {
            FsCell cell = fs_rows_cell(rows, row, column->column);
            fs_fail_at(error, column->file, fs_rows_line(rows, row), "the time %s %s",
                       fs_excerpt(cell.text, cell.length).text, fault);
            break;
        }
    }
    if (shows_wall_clock(column))
        note_changeovers(column, rows, times, row);
    return row;
}

bool fs_time_column_finish(FsTimeColumn *column, GError **error)
{
    if (column->order != FS_ORDER_UNKNOWN || column->undecided.count == 0)
        return true;
    if (column->runs_on[FS_DAY_FIRST] == column->runs_on[FS_MONTH_FIRST])
        return fs_fail_at(error, column->file, column->undecided.line,
                          "%s may have the day or the month first, and no row tells which; give "
                          "--date-order dmy or mdy, or write "
                          "dates as 2024-03-04",
                          column->undecided.cell.text);
    column->order = column->runs_on[FS_DAY_FIRST] ? FS_DAY_FIRST : FS_MONTH_FIRST;
    return true;
}

static void put_month_first(FsTime *times, size_t count, int offset)
{
    int64_t day = INT64_MIN;
    FsTime shift = 0;
    for (size_t row = 0; row < count; row++) {
        int64_t own_day = fs_floor_div(times[row] + offset * FS_NANOSECONDS, DAY);
        if (own_day != day) {
            day = own_day;
            struct tm date;
            gmtime_r(&(time_t){day * FS_DAY}, &date);
            FsStamp swapped = {
                .year = date.tm_year + 1900, .month = date.tm_mday, .day = date.tm_mon + 1};
            FsTime midnight;
            shift = fs_stamp_time(&swapped, &midnight) ? midnight - day * DAY : 0;
        }
        times[row] += shift;
    }
}

bool fs_time_column_settle(const FsTimeColumn *column, FsTime *times, size_t count, GError **error)
{
    if (column->order == FS_MONTH_FIRST && column->undecided.count > 0)
        put_month_first(times, count, column->undecided_offset);
    FsTime doubtful, moments[2];
    FsWallClock clock = {.zone = column->clock.zone};
    if (!shows_wall_clock(column) || fs_wall_clock_convert(clock.zone, times, count, &doubtful))
        return true;
    char text[FS_TIME_TEXT_SIZE];
    bool repeats = fs_wall_clock_moments(&clock, doubtful, moments) > 0;
    return fs_fail_at(error, column->file,
                      GPOINTER_TO_SIZE(g_hash_table_lookup(column->changeovers, day_key(doubtful))),
                      "clocks in %s %s %.19s%s; check --timezone, or write times with an offset",
                      g_time_zone_get_identifier(clock.zone), repeats ? "show" : "skip",
                      fs_time_format(fs_time_seconds(doubtful), text),
                      repeats ? " twice, and the order of the rows does not tell which is meant"
                              : "");
}

bool fs_time_column_turns_back(const FsTimeColumn *column, const FsTime *times, size_t count,
                               FsTime *when)
{
    const FsTime hour = FS_HOUR * FS_NANOSECONDS;
    if (!column->is_utc || !column->first.has_date || column->first.has_zone)
        return false;
    bool rises = count > 0 && times[0] < times[count - 1];
    for (size_t row = 2; row < count; row++) {
        if (rises ? times[row] > times[row - 1] : times[row] < times[row - 1])
            continue;
        /* Clocks go back in the small hours of a Sunday, and the epoch was a Thursday. */
        FsTime since_sunday = fs_floor_mod(times[row] - 3 * DAY, 7 * DAY);
        double step = (double)times[row - 1] - (double)times[row - 2];
        double back = (double)times[row - 1] + step - (double)times[row];
        if (since_sunday < 4 * hour && fabs(fabs(back) - (double)hour) < fabs(step) / 2) {
            *when = times[row];
            return true;
        }
    }
    return false;
}

void fs_time_column_describe(const FsTimeColumn *column, GString *out)
{
    static const char *const orders[] = {"", ", day first", ", month first", ", year first"};
    int64_t unit = column->first.epoch_unit;
    if (counts_epoch(column))
        g_string_append_printf(out, ", in %sseconds since 1970",
                               unit == 1         ? "nano"
                               : unit == 1000    ? "micro"
                               : unit == 1000000 ? "milli"
                                                 : "");
    else if (column->started)
        g_string_append_printf(
            out, "%s, in %s", column->first.either_order ? orders[column->order] : "",
            column->first.has_zone ? "the zone that each names"
                                   : g_time_zone_get_identifier(column->clock.zone));
}
