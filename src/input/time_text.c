/* GLib's ISO 8601 parser takes few of the spellings that exports use, allocates, and picks a side
 * of a repeated hour without saying so. */
#include "input/time_text.h"

#include <string.h>

#include "base/error.h"
#include "input/wall_clock.h"
#include "input/zone_names.h"

enum { FIRST_YEAR = 1900, LAST_YEAR = 2199, MOST_EPOCH_DIGITS = 28, SECOND_DIGITS = 10 };

typedef struct {
    const char *start, *at, *end;
} Cursor;

static char peek(const Cursor *cursor)
{
    return cursor->at < cursor->end ? *cursor->at : '\0';
}

static bool take(Cursor *cursor, const char *any_of)
{
    for (; *any_of; any_of++)
        if (peek(cursor) == *any_of) {
            cursor->at++;
            return true;
        }
    return false;
}

static void skip(Cursor *cursor, const char *any_of)
{
    while (take(cursor, any_of))
        continue;
}

static size_t span(const Cursor *cursor, GAsciiType type)
{
    const char *at = cursor->at;
    while (at < cursor->end && g_ascii_table[(guchar)*at] & type)
        at++;
    return (size_t)(at - cursor->at);
}

static bool take_number(Cursor *cursor, int least_digits, int most_digits, int *number)
{
    int digits = 0;
    for (*number = 0; digits < most_digits && g_ascii_isdigit(peek(cursor)); digits++)
        *number = *number * 10 + (*cursor->at++ - '0');
    return digits >= least_digits;
}

static bool take_word(Cursor *cursor, const char *word)
{
    size_t length = strlen(word);
    if ((size_t)(cursor->end - cursor->at) < length || span(cursor, G_ASCII_ALPHA) > length ||
        g_ascii_strncasecmp(cursor->at, word, length) != 0)
        return false;
    cursor->at += length;
    return true;
}

static int find_name(const char *const *names, const char *word, size_t length)
{
    for (int i = 0; length >= 3 && names[i]; i++)
        if (length <= strlen(names[i]) && g_ascii_strncasecmp(word, names[i], length) == 0)
            return i + 1;
    return 0;
}

int fs_month_number(const char *word, size_t length)
{
    static const char *const months[] = {"january",  "february", "march",  "april",     "may",
                                         "june",     "july",     "august", "september", "october",
                                         "november", "december", NULL};
    return find_name(months, word, length);
}

static bool take_month_name(Cursor *cursor, int *month)
{
    size_t length = span(cursor, G_ASCII_ALPHA);
    *month = fs_month_number(cursor->at, length);
    cursor->at += *month ? length : 0;
    return *month;
}

static void skip_weekday(Cursor *cursor)
{
    static const char *const days[] = {"monday", "tuesday",  "wednesday", "thursday",
                                       "friday", "saturday", "sunday",    NULL};
    size_t length = span(cursor, G_ASCII_ALPHA);
    if (find_name(days, cursor->at, length)) {
        cursor->at += length;
        skip(cursor, "., ");
    }
}

static bool take_day(Cursor *cursor, int *day)
{
    if (!take_number(cursor, 1, 2, day))
        return false;
    (void)(take_word(cursor, "st") || take_word(cursor, "nd") || take_word(cursor, "rd") ||
           take_word(cursor, "th"));
    return true;
}

static bool take_year(Cursor *cursor, FsStamp *stamp)
{
    size_t digits = span(cursor, G_ASCII_DIGIT);
    if (digits != 2 && digits != 4)
        return false;
    take_number(cursor, 2, 4, &stamp->year);
    stamp->short_year = digits == 2;
    if (stamp->short_year)
        stamp->year += stamp->year < 70 ? 2000 : 1900;
    return true;
}

static bool at_clock(const Cursor *cursor)
{
    size_t digits = span(cursor, G_ASCII_DIGIT);
    return digits - 1 < 2 && cursor->at + digits < cursor->end && cursor->at[digits] == ':';
}

/* In "Jan 2 15:04:05 2006" the year is left at 0, to be read after the clock. */
static bool take_date(Cursor *cursor, FsStamp *stamp)
{
    size_t digits = span(cursor, G_ASCII_DIGIT);
    if (digits >= 8)
        return take_number(cursor, 4, 4, &stamp->year) &&
               take_number(cursor, 2, 2, &stamp->month) && take_number(cursor, 2, 2, &stamp->day);
    if (digits == 4)
        return take_year(cursor, stamp) && take(cursor, "-/. ") &&
               (take_number(cursor, 1, 2, &stamp->month) ||
                take_month_name(cursor, &stamp->month)) &&
               take(cursor, "-/. ") && take_number(cursor, 1, 2, &stamp->day);
    if (take_month_name(cursor, &stamp->month)) {
        skip(cursor, "-/. ");
        if (!take_day(cursor, &stamp->day))
            return false;
        skip(cursor, "-/, ");
        return at_clock(cursor) || take_year(cursor, stamp);
    }
    if (!take_day(cursor, &stamp->day))
        return false;
    char mark = peek(cursor);
    skip(cursor, "-/. ");
    if (take_month_name(cursor, &stamp->month)) {
        skip(cursor, "-/., ");
        return take_year(cursor, stamp);
    }
    stamp->either_order = mark != '.'; /* nobody writes month.day.year */
    if (!mark || !strchr("-/.", mark) || !take_number(cursor, 1, 2, &stamp->month) ||
        !take(cursor, (char[]){mark, '\0'}) || !take_year(cursor, stamp))
        return false;
    stamp->any_order = stamp->short_year && mark == '-';
    return true;
}

static FsTime take_fraction(Cursor *cursor)
{
    FsTime fraction = 0;
    for (FsTime unit = FS_NANOSECONDS / 10; g_ascii_isdigit(peek(cursor)); unit /= 10)
        fraction += unit * (*cursor->at++ - '0');
    return fraction;
}

static bool take_clock(Cursor *cursor, FsStamp *stamp)
{
    const char *start = cursor->at;
    int hour, minute = 0, second = 0;
    FsTime fraction = 0;
    if (!take_number(cursor, 1, 2, &hour))
        return false;
    bool compact = g_ascii_isdigit(peek(cursor));
    const char *mark = peek(cursor) == '.' ? "." : ":";
    if ((compact || take(cursor, mark)) && !take_number(cursor, 2, 2, &minute))
        return false;
    if (compact ? g_ascii_isdigit(peek(cursor)) : take(cursor, mark)) {
        if (!take_number(cursor, 2, 2, &second))
            return false;
        if (cursor->at - start == sizeof "hh:mm:ss" - 1)
            stamp->hms_end = (size_t)(cursor->at - cursor->start);
        if (take(cursor, ".,"))
            fraction = take_fraction(cursor);
    }
    skip(cursor, " ");
    if (cursor->end - cursor->at > 3 && memcmp(cursor->at, "\u202f", 3) == 0)
        cursor->at += 3; /* the narrow space that newer locales put before AM */
    bool afternoon = take_word(cursor, "pm") || take_word(cursor, "p.m.");
    if (afternoon || take_word(cursor, "am") || take_word(cursor, "a.m.")) {
        if (hour > 12)
            return false;
        hour = hour % 12 + (afternoon ? 12 : 0);
        stamp->hms_end = 0;
    }
    int seconds = hour * FS_HOUR + minute * FS_MINUTE + second;
    stamp->clock = seconds * FS_NANOSECONDS + fraction;
    stamp->has_clock = true;
    return minute < 60 && second <= 60 && seconds <= FS_DAY;
}

static void take_zone_name(Cursor *cursor, FsStamp *stamp)
{
    Cursor name = *cursor;
    bool in_brackets = take(&name, "([");
    const char *start = name.at;
    size_t capitals = span(&name, G_ASCII_UPPER), letters = span(&name, G_ASCII_ALPHA);
    name.at += letters;
    bool has_area = capitals > 0 && peek(&name) == '/';
    while (has_area && take(&name, "/_-"))
        name.at += span(&name, G_ASCII_ALPHA);
    FsCell found = {start, (size_t)(name.at - start)};
    if ((has_area || (letters >= 3 && letters <= 4)) && (!in_brackets || take(&name, ")]"))) {
        stamp->zone_name = found;
        *cursor = name;
    }
}

static bool take_zone(Cursor *cursor, FsStamp *stamp)
{
    skip(cursor, " ");
    stamp->has_zone =
        take_word(cursor, "z") || take_word(cursor, "utc") || take_word(cursor, "gmt");
    int sign = peek(cursor) == '-' ? -1 : 1, hours, minutes = 0;
    if (!take(cursor, "+-")) {
        if (!stamp->has_zone && stamp->has_clock)
            take_zone_name(cursor, stamp);
        return true;
    }
    if (!take_number(cursor, 1, 2, &hours))
        return false;
    if ((take(cursor, ":") || g_ascii_isdigit(peek(cursor))) &&
        !take_number(cursor, 2, 2, &minutes))
        return false;
    stamp->has_zone = true;
    stamp->offset = sign * (hours * FS_HOUR + minutes * FS_MINUTE);
    skip(cursor, " ");
    if (take(cursor, "[("))
        cursor->at = cursor->end;
    cursor->at += span(cursor, G_ASCII_ALPHA);
    return hours <= 14 && minutes < 60;
}

static bool read_calendar(Cursor cursor, FsStamp *stamp)
{
    if (at_clock(&cursor))
        return take_clock(&cursor, stamp) && take_zone(&cursor, stamp) && cursor.at == cursor.end;
    skip_weekday(&cursor);
    if (!take_date(&cursor, stamp))
        return false;
    stamp->has_date = true;
    skip(&cursor, "Tt_:, ");
    if (take_word(&cursor, "at") || take(&cursor, "@"))
        skip(&cursor, " ");
    if (g_ascii_isdigit(peek(&cursor)) && !take_clock(&cursor, stamp))
        return false;
    if (peek(&cursor) == '-' && !stamp->has_clock)
        return false; /* 2024-01-02-10 is no offset */
    if (!take_zone(&cursor, stamp))
        return false;
    skip(&cursor, " ");
    return (stamp->year || take_year(&cursor, stamp)) && cursor.at == cursor.end;
}

static bool read_epoch(Cursor cursor, FsStamp *stamp)
{
    unsigned __int128 number = 0, divisor = 1;
    int digits = 0, exponent = 0;
    bool negative = take(&cursor, "-");
    for (bool in_fraction = false;; in_fraction = true) {
        for (; g_ascii_isdigit(peek(&cursor)); cursor.at++)
            if (++digits <= MOST_EPOCH_DIGITS) {
                number = number * 10 + (unsigned)(*cursor.at - '0');
                divisor *= in_fraction ? 10 : 1;
            }
        if (in_fraction || !take(&cursor, ".,"))
            break;
    }
    if (take(&cursor, "eE")) {
        /* A spreadsheet's 1.37531E+09 has lost the seconds. */
        take(&cursor, "+");
        if (!take_number(&cursor, 1, 2, &exponent) || digits < MIN(exponent + 1, SECOND_DIGITS))
            return false;
    }
    if (digits == 0 || cursor.at != cursor.end)
        return false;
    for (; exponent > 0 && number / divisor <= INT64_MAX; exponent--) {
        if (divisor > 1)
            divisor /= 10;
        else
            number *= 10;
    }
    if (number / divisor > INT64_MAX)
        return false;
    stamp->epoch_unit = fs_epoch_unit((uint64_t)(number / divisor));
    number = number * (uint64_t)stamp->epoch_unit / divisor;
    stamp->epoch = negative ? -(FsTime)number : (FsTime)number;
    return number / FS_NANOSECONDS <= (negative ? INT32_MAX : FS_LAST_EPOCH_SECOND);
}

bool fs_stamp_read(const char *text, size_t length, FsStamp *stamp)
{
    Cursor cursor = {text, text, text + length};
    *stamp = (FsStamp){.is_number = span(&cursor, G_ASCII_DIGIT) == length};
    bool compact = stamp->is_number && (length == 8 || length == 12 || length == 14);
    bool is_calendar = (compact || !stamp->is_number) && read_calendar(cursor, stamp);
    if (is_calendar && !compact)
        return true;
    FsTime unused;
    if (!is_calendar || !fs_stamp_time(stamp, &unused))
        *stamp = (FsStamp){.is_number = stamp->is_number};
    stamp->has_epoch = read_epoch(cursor, stamp);
    return stamp->has_epoch || stamp->has_date;
}

bool fs_stamp_time(const FsStamp *stamp, FsTime *time)
{
    enum { EPOCH_JULIAN_DAY = 719163 };
    if (stamp->year < FIRST_YEAR || stamp->year > LAST_YEAR ||
        !g_date_valid_dmy((GDateDay)stamp->day, stamp->month, (GDateYear)stamp->year))
        return false;
    GDate date = {0};
    g_date_set_dmy(&date, (GDateDay)stamp->day, stamp->month, (GDateYear)stamp->year);
    int64_t days = (int64_t)g_date_get_julian(&date) - EPOCH_JULIAN_DAY;
    *time = (days * FS_DAY - stamp->offset) * FS_NANOSECONDS + stamp->clock;
    return true;
}

void fs_stamp_swap_day_and_month(FsStamp *stamp)
{
    int day = stamp->day;
    stamp->day = stamp->month;
    stamp->month = day;
}

bool fs_time_parse(const char *text, GTimeZone *zone, FsTime *time, GError **error)
{
    g_autofree char *trimmed = g_strstrip(g_strdup(text));
    FsStamp stamp;
    FsTime written;
    bool known = fs_stamp_read(trimmed, strlen(trimmed), &stamp);
    if (known && stamp.has_epoch && !stamp.has_date) {
        *time = stamp.epoch;
        return true;
    }
    if (known && stamp.either_order && stamp.month > 12)
        fs_stamp_swap_day_and_month(&stamp);
    if (known && stamp.zone_name.length > 0)
        known = stamp.has_zone =
            fs_zone_abbreviation(zone, stamp.zone_name, stamp.year, &stamp.offset);
    if (!known || stamp.any_order || !fs_stamp_time(&stamp, &written))
        return fs_fail(error, FS_ERROR_USAGE,
                       "\"%s\" is not a time; write it as 2024-03-04 or 2024-03-04T10:30:00Z",
                       text);
    if (stamp.either_order && stamp.day <= 12 && stamp.day != stamp.month)
        return fs_fail(error, FS_ERROR_USAGE,
                       "\"%s\" may have the day or the month first; write it as 2024-03-04", text);
    FsWallClock clock = {.zone = zone};
    FsTime moments[2] = {written};
    int count = stamp.has_zone ? 1 : fs_wall_clock_moments(&clock, written, moments);
    if (count != 1)
        return fs_fail(error, FS_ERROR_USAGE,
                       "clocks in %s %s \"%s\"; add an offset such as +01:00",
                       g_time_zone_get_identifier(zone), count ? "repeat" : "skip", text);
    *time = moments[0];
    return true;
}
