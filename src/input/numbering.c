/* This runs for every row of a long table, where a GHashTable's calls would cost more than all the
 * parsing. */
#include "input/numbering.h"

#include <glib.h>
#include <string.h>

typedef struct {
    uint64_t value;
    uint32_t number; /* plus one; 0 in a free slot */
} Slot;

static inline Slot *find(Slot *slots, int bits, uint64_t value)
{
    size_t at = (value ^ value >> 32) * UINT64_C(0x9e3779b97f4a7c15) >> (64 - bits);
    while (slots[at].number && slots[at].value != value)
        at = (at + 1) & (((size_t)1 << bits) - 1);
    return &slots[at];
}

static Slot *grow(Slot *slots, int bits)
{
    Slot *larger = g_new0(Slot, (size_t)2 << bits);
    for (size_t at = 0; at < (size_t)1 << bits; at++)
        if (slots[at].number)
            *find(larger, bits + 1, slots[at].value) = slots[at];
    g_free(slots);
    return larger;
}

size_t fs_number_distinct(const void *values, size_t count, uint32_t *numbers)
{
    int bits = 5;
    g_autofree Slot *slots = g_new0(Slot, (size_t)1 << bits);
    uint32_t distinct = 0;
    for (size_t i = 0; i < count; i++) {
        uint64_t value;
        memcpy(&value, (const char *)values + i * sizeof value, sizeof value);
        Slot *slot = find(slots, bits, value);
        if (slot->number) {
            numbers[i] = slot->number - 1;
            continue;
        }
        numbers[i] = distinct++;
        *slot = (Slot){value, distinct};
        if (distinct > (size_t)1 << (bits - 1))
            slots = grow(slots, bits++);
    }
    return distinct;
}

size_t fs_number_pairs(const uint32_t *a, const uint32_t *b, size_t count, uint32_t *numbers)
{
    g_autofree uint64_t *pairs = g_new(uint64_t, count);
    for (size_t i = 0; i < count; i++)
        pairs[i] = (uint64_t)a[i] << 32 | b[i];
    return fs_number_distinct(pairs, count, numbers);
}
