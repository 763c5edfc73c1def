/* Appends to a store's inbox, of either kind. One thread at a time adds. */
#pragma once

#include "live/inbox.h"

typedef struct FsInboxWriter FsInboxWriter;

typedef struct {
    /* Begins a record. `is_new` says whether it is in a new segment, where no series has a number
     * yet. */
    bool (*begin)(FsInboxWriter *writer, bool *is_new, GError **error);
    /* Returns the series' number. */
    uint32_t (*name)(FsInboxWriter *writer, FsSeriesName name);
    void (*add)(FsInboxWriter *writer, uint32_t series, int64_t milliseconds, double value);
    /* Returns a receipt, or NULL. */
    void *(*end)(FsInboxWriter *writer, GError **error);

    /* Any thread may call the next two. This takes the receipt, and waits until its record is safe.
     */
    bool (*sync)(FsInboxWriter *writer, void *receipt, GError **error);
    /* Removes the segments before that one. */
    void (*trim)(FsInboxWriter *writer, int64_t segment);

    /* With `is_spent`, all is in the store, and a folder is removed. */
    void (*close)(FsInboxWriter *writer, bool is_spent);
} FsInboxOperations;

struct FsInboxWriter {
    const FsInboxOperations *to;
};

/* Makes the folder, which one process at a time has. Its segments come after that one, and after
 * any that are there. */
FsInboxWriter *fs_folder_writer_open(const char *folder, int64_t last_segment, GError **error);

/* The shelf is in a cluster, and outlives it. Workers trim that kind. */
FsInboxWriter *fs_shard_writer_open(const FsShelf *shelf);
