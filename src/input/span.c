#include "input/span.h"

#include "input/complaint.h"

bool fs_time_span_add(FsTimeSpan *span, const FsTime *times, size_t count, const FsRows *rows,
                      const char *file, GError **error)
{
    if (count == 0)
        return true;
    FsTime least = times[0], most = times[0];
    size_t first = 0, last = 0;
    for (size_t row = 1; row < count; row++) {
        first = times[row] < least ? row : first;
        last = times[row] > most ? row : last;
        least = MIN(least, times[row]);
        most = MAX(most, times[row]);
    }
    if (!span->has_times || least < span->first) {
        span->first = least;
        span->first_line = rows ? fs_rows_line(rows, first) : 0;
    }
    if (!span->has_times || most > span->last) {
        span->last = most;
        span->last_line = rows ? fs_rows_line(rows, last) : 0;
    }
    span->has_times = true;
    int64_t from = fs_time_seconds(span->first), to = fs_time_seconds(span->last);
    if (to - from <= (int64_t)FS_MOST_YEARS * 366 * FS_DAY)
        return true;
    /* The stray one is likelier to be that which is further from today. */
    int64_t now = g_get_real_time() / G_USEC_PER_SEC;
    bool is_early = now - from > to - now;
    char stray[FS_TIME_TEXT_SIZE], other[FS_TIME_TEXT_SIZE];
    return fs_fail_at(error, file, is_early ? span->first_line : span->last_line,
                      "the time %s is more than %d years from another, %s; correct it or remove it",
                      fs_time_format(is_early ? from : to, stray), FS_MOST_YEARS,
                      fs_time_format(is_early ? to : from, other));
}
