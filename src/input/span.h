/* The time that a file covers. The grid passes over empty stretches at no cost, but one stray time
 * would still stretch a report over decades, and so is pointed out. */
#pragma once

#include "input/cells.h"
#include "input/legend.h"

/* Zero before the first time. */
typedef struct {
    bool has_times;
    FsTime first, last;
    uint64_t first_line, last_line;
} FsTimeSpan;

/* `rows` has the times' lines, or is NULL. */
void fs_time_span_add(FsTimeSpan *span, const FsTime *times, size_t count, const FsRows *rows);

void fs_time_span_remark(const FsTimeSpan *span, const FsLegends *file);
