/* Samples that were received and are not yet in the store. They wait beside it, in the folder
 * STORE-inbox, since an import may hold the store for longer than a sender waits. A store in a
 * cluster has streams instead: see live/shards.h.
 *
 * The folder has numbered segments, which only grow, and each can be read alone. A record is its
 * size and XXH3 hash, as 4 bytes each, and then:
 *
 *   the number of its first new series, and how many there are
 *   for each: node, data centre, cluster and metric, each with a 0 after it
 *   to its end: a series' number, a time in milliseconds, and a double
 *
 * Numbers are zigzag varints, and a sample's two are differences from the sample before. The store
 * holds how far it has all of them. It may have later ones too, which reading again does not
 * change.
 */
#pragma once

#include "live/pending.h"
#include "store/shelf.h"

enum { FS_RECORD_HEAD = 8 };

/* In a shard, these are the hour and the sequence of the last message. */
typedef struct {
    int64_t segment, offset;
    int64_t epoch; /* rises when a shard's stream starts its sequence again */
} FsInboxPlace;

static inline bool fs_inbox_is_before(FsInboxPlace a, FsInboxPlace b)
{
    return a.epoch != b.epoch       ? a.epoch < b.epoch
           : a.segment != b.segment ? a.segment < b.segment
                                    : a.offset < b.offset;
}

/* All are to be released with g_free. */
char *fs_inbox_folder(const char *store);
char *fs_inbox_segment_path(const char *folder, int64_t segment);

/* Of int64_t, rising; empty if there is no folder. */
GArray *fs_inbox_segments(const char *folder);

uint32_t fs_inbox_hash(const void *data, size_t size);

/* Keeps the names of the segment that it is in, so reading on costs only what is new. */
typedef struct FsInboxReader FsInboxReader;

/* The shard is 0 for a file. */
FsInboxReader *fs_inbox_reader_new(const FsShelf *shelf, size_t shard, FsPending *pending);
void fs_inbox_reader_free(FsInboxReader *reader);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsInboxReader, fs_inbox_reader_free)

/* Adds about `most` samples at most to those pending, from that place, and moves it on. `is_all`
 * says whether it came to the end. */
bool fs_inbox_read(FsInboxReader *reader, FsInboxPlace *place, uint64_t most, bool *is_all,
                   GError **error);
