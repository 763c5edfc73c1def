#include "base/time.h"

#include <math.h>
#include <string.h>
#include <time.h>

#define LONGEST_DURATION (INT64_C(200) * 365 * FS_DAY)

size_t fs_times_before(const int64_t *times, size_t count, int64_t time)
{
    size_t low = 0, high = count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (times[middle] < time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

char *fs_time_format(int64_t seconds, char text[FS_TIME_TEXT_SIZE])
{
    struct tm parts;
    gmtime_r(&(time_t){seconds}, &parts);
    if (!strftime(text, FS_TIME_TEXT_SIZE, "%Y-%m-%dT%H:%M:%SZ", &parts))
        text[0] = '\0';
    return text;
}

int64_t fs_time_local(GTimeZone *zone, int64_t seconds)
{
    int interval = g_time_zone_find_interval(zone, G_TIME_TYPE_UNIVERSAL, seconds);
    return seconds + g_time_zone_get_offset(zone, interval);
}

bool fs_duration_parse(const char *text, int64_t *seconds)
{
    static const char letters[] = "smhdw";
    static const int64_t sizes[] = {1, FS_MINUTE, FS_HOUR, FS_DAY, FS_WEEK};
    int64_t total = 0;
    for (const char *at = text; *at;) {
        char *end = NULL;
        guint64 count = g_ascii_strtoull(at, &end, 10);
        bool bare = !*end && at == text;
        const char *letter = *end ? strchr(letters, *end) : NULL;
        if (!g_ascii_isdigit(*at) || count > LONGEST_DURATION || !(letter || bare))
            return false;
        total += (int64_t)count * (bare ? 1 : sizes[letter - letters]);
        if (total > LONGEST_DURATION)
            return false;
        at = bare ? end : end + 1;
    }
    if (total == 0)
        return false;
    *seconds = total;
    return true;
}

char *fs_duration_describe(int64_t seconds, char text[FS_DURATION_TEXT_SIZE])
{
    static const struct {
        int64_t from, size;
        const char *name;
    } units[] = {{INT64_C(2) * FS_DAY, FS_DAY, "days"},
                 {FS_HOUR, FS_HOUR, "h"},
                 {FS_MINUTE, FS_MINUTE, "min"},
                 {INT64_MIN, 1, "s"}};
    size_t unit = 0;
    while (seconds < units[unit].from)
        unit++;
    double count = (double)seconds / (double)units[unit].size;
    g_snprintf(text, FS_DURATION_TEXT_SIZE, "%g %s",
               count < 10 ? round(count * 10) / 10 : round(count), units[unit].name);
    return text;
}
