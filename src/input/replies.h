/* Reads saved JSON replies: Prometheus' to a query, and CloudWatch's to get-metric-data or
 * get-metric-statistics. A file may hold several. */
#pragma once

#include "input/legend.h"
#include "input/text.h"

typedef struct {
    FsSeriesName name;
    const char *unit;
    FsShelf shelf; /* of times and values */
} FsReplySeries;

/* By the text's first window. */
bool fs_replies_recognise(const FsText *text);

/* Reads the text into the pool, and appends an FsReplySeries for each series that has samples. */
bool fs_replies_read(FsText *text, const FsLegends *legends, GArray *series, GError **error);
