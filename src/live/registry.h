/* The series that are being sent, by a 96-bit hash of their labels as they arrive. A known series
 * is so found without decoding them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint64_t low, high;
} FsSeriesKey;

typedef struct {
    uint64_t low;
    uint32_t high;
    uint32_t number; /* from 1; 0 for an empty slot */
} FsRegistered;

typedef struct {
    FsRegistered *slots;
    size_t mask, count;
} FsRegistry;

FsRegistry fs_registry_new(void);
void fs_registry_clear(FsRegistry *registry);

FsSeriesKey fs_series_key(const void *labels, size_t size, uint64_t seed);

static inline void fs_registry_prefetch(const FsRegistry *registry, FsSeriesKey key)
{
    __builtin_prefetch(&registry->slots[key.low & registry->mask]);
}

/* Its slot, or the empty one where it would go. */
static inline FsRegistered *fs_registry_find(const FsRegistry *registry, FsSeriesKey key)
{
    for (size_t place = key.low;; place++) {
        FsRegistered *slot = &registry->slots[place & registry->mask];
        if (slot->number == 0 || (slot->low == key.low && slot->high == (uint32_t)key.high))
            return slot;
    }
}

/* It is not there yet. */
void fs_registry_add(FsRegistry *registry, FsSeriesKey key, uint32_t number);
