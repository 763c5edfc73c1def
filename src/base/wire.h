/* The bytes of whatever is stored or sent. One function both writes and reads each kind of thing,
 * so that the two cannot disagree: it passes every field through a wire that runs one way or the
 * other. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    GByteArray *out;         /* when writing */
    const uint8_t *at, *end; /* when reading */
    bool broken;             /* it was read past its end, or held nonsense; reads then give zeros */
    bool is_hasty;           /* when writing: frames take less time and more room */
} FsWire;

FsWire fs_wire_reading(GBytes *bytes);

static inline FsWire fs_wire_writing(GByteArray *out)
{
    return (FsWire){.out = out};
}

void fs_wire_raw(FsWire *wire, void *data, size_t size);

/* Writes what fs_wire_integer reads, in at most 10 bytes, and returns its end. */
static inline uint8_t *fs_varint_write(uint8_t *at, int64_t value)
{
    uint64_t rest = (uint64_t)value << 1 ^ (uint64_t)(value >> 63);
    for (; rest >= 0x80; rest >>= 7)
        *at++ = (uint8_t)(rest | 0x80);
    *at++ = (uint8_t)rest;
    return at;
}

/* Any integer, enum or bool, as a zigzag varint. */
int64_t fs_wire_integer(FsWire *wire, int64_t value);
#define FS_WIRE(wire, field)                                                                       \
    do {                                                                                           \
        int64_t passed_ = fs_wire_integer(wire, (wire)->out ? (int64_t)(field) : 0);               \
        if (!(wire)->out)                                                                          \
            (field) = passed_;                                                                     \
    } while (0)

/* A float, a double or an array of bytes, as it is in memory. */
#define FS_WIRE_BITS(wire, field) fs_wire_raw(wire, &(field), sizeof(field))

/* The number of items that follow, each of which takes at least a byte. */
size_t fs_wire_count(FsWire *wire, size_t count);

/* Passes the array's length, and returns its items for the caller to pass. Reading makes zeros. */
void *fs_wire_items(FsWire *wire, GArray *array);

/* Reading allocates these. */
void fs_wire_text(FsWire *wire, char **text);
void fs_wire_texts(FsWire *wire, GStrv *texts);

/* Breaks a wire that is being read, unless the condition holds. */
static inline bool fs_wire_expect(FsWire *wire, bool condition)
{
    wire->broken |= !condition;
    return !wire->broken;
}

/* Appends the data as its packed size and a zstd frame. */
void fs_wire_pack(FsWire *wire, const void *data, size_t size);

/* The next frame's data; empty if the wire is broken. */
GBytes *fs_wire_unpack(FsWire *wire);
void fs_wire_skip_frame(FsWire *wire);

/* Passes `count` items of `size` bytes, `stride` apart, as a frame with all first bytes, then all
 * second ones, and so on. Numbers that are alike then pack well. */
void fs_wire_planes(FsWire *wire, void *items, size_t count, size_t size, size_t stride);
