#include "input/span.h"

enum { USUAL_YEARS = 20 };

void fs_time_span_add(FsTimeSpan *span, const FsTime *times, size_t count, const FsRows *rows)
{
    if (count == 0)
        return;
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
}

void fs_time_span_remark(const FsTimeSpan *span, const FsLegends *file)
{
    int64_t from = fs_time_seconds(span->first), to = fs_time_seconds(span->last);
    if (to - from <= (int64_t)USUAL_YEARS * 366 * FS_DAY)
        return;
    char first[FS_TIME_TEXT_SIZE], last[FS_TIME_TEXT_SIZE], lines[64] = "";
    if (span->first_line)
        g_snprintf(lines, sizeof lines, " (lines %" G_GUINT64_FORMAT " and %" G_GUINT64_FORMAT ")",
                   span->first_line, span->last_line);
    fs_tally_add(file->reading->remarks, "span", 1, file->order,
                 "%s: the times run from %s to %s%s. If one is a stray, remove it.", file->file,
                 fs_time_format(from, first), fs_time_format(to, last), lines);
}
