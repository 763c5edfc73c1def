/* The inbox of a store in a cluster: a stream NAME_inbox_N for each shard, which has some of the
 * fleet's clusters. A message is a zstd frame with a record that names all its series. Its header
 * Newest has the second of its last sample, and More says that the next message belongs with it. */
#pragma once

#include "store/shelf_jetstream.h"

#define FS_NEWEST_HEADER "Newest"
#define FS_MORE_HEADER "More"

size_t fs_shard_of(const char *datacenter, const char *cluster, size_t shards);

/* Both are to be released with g_free. */
char *fs_shard_stream(const FsNats *link, size_t shard);
char *fs_shard_subject(const FsNats *link, size_t shard);

/* They are made when a server or a worker first needs them, along with that of live/claims.h. */
bool fs_shards_find(const FsShelf *shelf, bool *found, GError **error);
bool fs_shards_make(const FsShelf *shelf, GError **error);

bool fs_shards_count_messages(const FsShelf *shelf, uint64_t *count, GError **error);
