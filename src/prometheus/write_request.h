/* Remote write 1.0: a protobuf WriteRequest in snappy's block format.
 *
 * The message is walked in place. A general decoder builds every label of every series, which alone
 * takes longer than storing and scoring the sample. */
#pragma once

#include "prometheus/namer.h"

enum {
    FS_MOST_WRITE_BYTES = 32 << 20,
    FS_MOST_UNPACKED_WRITE_BYTES = 128 << 20,
    FS_MOST_LABELS = 128,
    FS_MOST_LABEL_BYTES = 16 << 10
};

typedef struct {
    const uint8_t *at, *end;
} FsSpan;

typedef struct {
    FsSpan labels;  /* from its first to its last: the same bytes each time that it is sent */
    FsSpan samples; /* the same for those */
    size_t histograms;
} FsWrittenSeries;

/* Unpacks the body into `buffer`, and appends an FsWrittenSeries for each series in it. */
bool fs_write_request_read(const void *body, size_t size, GByteArray *buffer, GArray *series,
                           GError **error);

/* Takes the next sample off `samples`. False at their end, where `at` is NULL if they are
 * malformed. */
bool fs_written_sample(FsSpan *samples, int64_t *milliseconds, double *value);

/* The labels, whose texts go in `texts`. Returns why they are not valid, or NULL. */
const char *fs_written_labels(FsSpan span, char texts[FS_MOST_LABEL_BYTES],
                              FsLabel labels[FS_MOST_LABELS], size_t *count);

/* Appends a series with one sample to a message. The labels are sorted by name. */
void fs_write_request_add(GByteArray *message, const FsLabel *labels, size_t count,
                          int64_t milliseconds, double value);
GBytes *fs_write_request_pack(const GByteArray *message);
