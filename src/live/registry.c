#include "live/registry.h"

#include <xxhash.h>

enum { FIRST_SLOTS = 1024 };

FsRegistry fs_registry_new(void)
{
    return (FsRegistry){g_new0(FsRegistered, FIRST_SLOTS), FIRST_SLOTS - 1, 0};
}

void fs_registry_clear(FsRegistry *registry)
{
    g_clear_pointer(&registry->slots, g_free);
}

FsSeriesKey fs_series_key(const void *labels, size_t size, uint64_t seed)
{
    XXH128_hash_t hash = XXH3_128bits_withSeed(labels, size, seed);
    return (FsSeriesKey){hash.low64, hash.high64};
}

void fs_registry_add(FsRegistry *registry, FsSeriesKey key, uint32_t number)
{
    *fs_registry_find(registry, key) = (FsRegistered){key.low, (uint32_t)key.high, number};
    if (2 * ++registry->count <= registry->mask)
        return;
    FsRegistry larger = {g_new0(FsRegistered, 2 * (registry->mask + 1)), 2 * registry->mask + 1,
                         registry->count};
    for (const FsRegistered *slot = registry->slots; slot <= registry->slots + registry->mask;
         slot++)
        if (slot->number)
            *fs_registry_find(&larger, (FsSeriesKey){slot->low, slot->high}) = *slot;
    fs_registry_clear(registry);
    *registry = larger;
}
