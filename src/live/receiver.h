/* Takes remote-write requests into a store's inbox. Thread-safe. */
#pragma once

#include "live/inbox_writer.h"
#include "live/registry.h"
#include "pipeline/scan.h"
#include "prometheus/namer.h"

enum { FS_DEFAULT_MOST_SERIES = 2000000 };

typedef struct {
    const char *store;
    const FsScanOptions *scan;
    const FsLabelRules *labels;
    const char *const *metrics; /* globs of those to keep, or NULL */
    int64_t most_series;
    int64_t retention; /* seconds, or 0 */
} FsReceiverOptions;

/* Why a sample was not kept. The first three are the sender's fault. */
typedef enum {
    FS_INVALID,
    FS_OVER_CAP,
    FS_UNTIMELY,
    FS_NOT_A_NUMBER,
    FS_HISTOGRAM,
    FS_UNWANTED,
    FS_REFUSALS
} FsRefusal;

extern const char *const fs_refusal_names[FS_REFUSALS];

typedef struct {
    uint64_t requests, pushed_back;
    uint64_t samples, refused[FS_REFUSALS];
    uint64_t series;
    uint64_t written; /* samples in the inbox, pulled ones too */
} FsReceived;

typedef struct FsReceiver FsReceiver;

/* It touches no file until it is needed. What the options point to outlives it. */
FsReceiver *fs_receiver_new(const FsReceiverOptions *options, FsPending *pending);

/* `is_spent` as for closing an inbox writer. */
void fs_receiver_free(FsReceiver *receiver, bool is_spent);

/* On success the samples are on disk. With FS_ERROR_INPUT those that are valid are too, and the
 * request is not to be sent again. After any other error it is. `stored` is how many of all that it
 * has written are in the store. */
bool fs_receiver_take(FsReceiver *receiver, const void *body, size_t size, uint64_t stored,
                      GError **error);

/* The same for samples that were pulled, to which no limit on series applies. It leaves out those
 * in `taken`, and then puts the input's own there instead. */
bool fs_receiver_take_pulled(FsReceiver *receiver, FsInput *input, FsRegistry *taken,
                             uint64_t stored, GError **error);

FsReceived fs_receiver_counts(FsReceiver *receiver);

/* The store has all that is before that segment. */
void fs_receiver_trim(FsReceiver *receiver, int64_t segment);
