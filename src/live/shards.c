#include "live/shards.h"

#include <xxhash.h>

#include "live/claims.h"

size_t fs_shard_of(const char *datacenter, const char *cluster, size_t shards)
{
    return XXH3_64bits_withSeed(cluster, strlen(cluster),
                                XXH3_64bits(datacenter, strlen(datacenter))) %
           shards;
}

char *fs_shard_stream(const FsNats *link, size_t shard)
{
    return g_strdup_printf("%s_inbox_%zu", link->address.name, shard);
}

char *fs_shard_subject(const FsNats *link, size_t shard)
{
    return g_strdup_printf("%s.inbox.%zu", link->address.name, shard);
}

/* The last is made last. */
bool fs_shards_find(const FsShelf *shelf, bool *found, GError **error)
{
    const FsNats *link = fs_shelf_link(shelf);
    g_autofree char *stream = fs_shard_stream(link, fs_shelf_shards(shelf) - 1);
    g_autoptr(jsStreamInfo) info = NULL;
    bool done = fs_stream_find(link, stream, &info, error);
    *found = info;
    return done;
}

bool fs_shards_make(const FsShelf *shelf, GError **error)
{
    const FsNats *link = fs_shelf_link(shelf);
    bool done = fs_claims_make_stream(shelf, error);
    for (size_t shard = 0; done && shard < fs_shelf_shards(shelf); shard++) {
        g_autofree char *stream = fs_shard_stream(link, shard),
                        *subject = fs_shard_subject(link, shard);
        done = fs_stream_make(link, stream, subject, "Samples for a Forestall store", 0, error);
    }
    return done;
}

bool fs_shards_count_messages(const FsShelf *shelf, uint64_t *count, GError **error)
{
    const FsNats *link = fs_shelf_link(shelf);
    *count = 0;
    for (size_t shard = 0; shard < fs_shelf_shards(shelf); shard++) {
        g_autofree char *stream = fs_shard_stream(link, shard);
        g_autoptr(jsStreamInfo) info = NULL;
        if (!fs_stream_find(link, stream, &info, error))
            return false;
        *count += info ? info->State.Msgs : 0;
    }
    return true;
}
