#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A sample's time: nanoseconds since the epoch. The grid and all durations use whole seconds. */
typedef int64_t FsTime;

#define FS_NANOSECONDS INT64_C(1000000000)

/* In seconds: before any sample, and as far as its negative is after any. */
#define FS_ALL_TIME (-(INT64_C(1) << 36))

enum {
    FS_MINUTE = 60,
    FS_HOUR = 3600,
    FS_DAY = 86400,
    FS_WEEK = 604800,
    FS_TIME_TEXT_SIZE = 21,
    FS_DURATION_TEXT_SIZE = 32,
};

/* Rounds down for times before the epoch too. The divisor is positive. */
static inline int64_t fs_floor_div(int64_t value, int64_t divisor)
{
    return value / divisor - (value % divisor < 0);
}

static inline int64_t fs_floor_mod(int64_t value, int64_t divisor)
{
    return value - fs_floor_div(value, divisor) * divisor;
}

static inline int64_t fs_time_seconds(FsTime time)
{
    return fs_floor_div(time, FS_NANOSECONDS);
}

/* Seconds as a time, or the nearest that there is. */
static inline FsTime fs_time_of(int64_t seconds)
{
    FsTime time;
    return __builtin_mul_overflow(seconds, FS_NANOSECONDS, &time)
               ? seconds < 0 ? INT64_MIN : INT64_MAX
               : time;
}

/* How many of the sorted times are before `time`. */
size_t fs_times_before(const int64_t *times, size_t count, int64_t time);

/* Writes seconds since the epoch as RFC 3339 in UTC, and returns `text`. */
char *fs_time_format(int64_t seconds, char text[FS_TIME_TEXT_SIZE]);

/* What a wall clock in the zone shows at that moment, as seconds since its own 1970-01-01. */
int64_t fs_time_local(GTimeZone *zone, int64_t seconds);

/* Reads "90s", "5m", "1h30m", "14d", "2w" or bare seconds. False unless positive. */
bool fs_duration_parse(const char *text, int64_t *seconds);

/* Writes a rounded duration for a sentence ("35 min", "2.5 h", "3 days"), and returns `text`. */
char *fs_duration_describe(int64_t seconds, char text[FS_DURATION_TEXT_SIZE]);
