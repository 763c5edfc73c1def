/* The time that a file covers. It has a limit, so that one stray time is not taken for decades of
 * silence. */
#pragma once

#include "base/time.h"
#include "input/cells.h"

enum { FS_MOST_YEARS = 30 };

/* Zero before the first time. */
typedef struct {
    bool has_times;
    FsTime first, last;
    uint64_t first_line, last_line;
} FsTimeSpan;

/* Fails once the times are too far apart. `rows` has their lines, or is NULL. */
bool fs_time_span_add(FsTimeSpan *span, const FsTime *times, size_t count, const FsRows *rows,
                      const char *file, GError **error);
