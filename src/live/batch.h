/* Builds one record of an inbox: see live/inbox.h. */
#pragma once

#include "live/inbox.h"

typedef struct {
    uint32_t first_series, series; /* the numbers of those that it names, up to before the second */
    GByteArray *names, *samples;
    size_t filled;
    int64_t last_series, last_time;
} FsBatch;

FsBatch fs_batch_new(void);
void fs_batch_clear(FsBatch *batch);

/* Empties it. The first series that it names gets that number. */
void fs_batch_begin(FsBatch *batch, uint32_t first_series);

/* Appends the name as a record has it. */
void fs_batch_spell(GByteArray *out, FsSeriesName name);

void fs_batch_add(FsBatch *batch, uint32_t series, int64_t milliseconds, double value);

/* The record with its head, until the batch begins again. */
const GByteArray *fs_batch_end(FsBatch *batch);
