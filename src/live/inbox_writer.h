/* Appends to a store's inbox. One process at a time has it, and one thread at a time adds. */
#pragma once

#include "live/inbox.h"

typedef struct FsInboxWriter FsInboxWriter;

/* Makes the folder. Its segments come after that one, and after any that are there. */
FsInboxWriter *fs_inbox_writer_open(const char *folder, int64_t last_segment, GError **error);

/* With `is_spent`, all is in the store, and the folder is removed. */
void fs_inbox_writer_close(FsInboxWriter *writer, bool is_spent);

/* Begins a record. `is_new` says whether it is in a new segment, where no series has a number yet.
 */
bool fs_inbox_begin(FsInboxWriter *writer, bool *is_new, GError **error);

/* Returns the series' number. */
uint32_t fs_inbox_name(FsInboxWriter *writer, FsSeriesName name);
void fs_inbox_add(FsInboxWriter *writer, uint32_t series, int64_t milliseconds, double value);

/* Writes the record. Returns a file for fs_inbox_sync, or -1. */
int fs_inbox_end(FsInboxWriter *writer, GError **error);

/* Waits until the record is on disk, and closes the file. Any thread may call this. */
bool fs_inbox_sync(FsInboxWriter *writer, int file, GError **error);

/* Removes the segments before that one. Any thread may call this. */
void fs_inbox_trim(FsInboxWriter *writer, int64_t segment);
