#include "base/wire.h"

#include <pthread.h>
#include <string.h>
#include <zstd.h>

G_STATIC_ASSERT(G_BYTE_ORDER == G_LITTLE_ENDIAN);

FsWire fs_wire_reading(GBytes *bytes)
{
    size_t size = 0;
    const uint8_t *data = g_bytes_get_data(bytes, &size);
    return (FsWire){.at = data, .end = size ? data + size : data};
}

void fs_wire_raw(FsWire *wire, void *data, size_t size)
{
    if (size == 0)
        return;
    if (wire->out) {
        g_byte_array_append(wire->out, data, (guint)size);
    } else if (fs_wire_expect(wire, size <= (size_t)(wire->end - wire->at))) {
        memcpy(data, wire->at, size);
        wire->at += size;
    } else {
        memset(data, 0, size);
    }
}

int64_t fs_wire_integer(FsWire *wire, int64_t value)
{
    if (wire->out) {
        uint8_t bytes[10];
        fs_wire_raw(wire, bytes, (size_t)(fs_varint_write(bytes, value) - bytes));
        return value;
    }
    uint64_t bits = 0;
    for (int shift = 0; fs_wire_expect(wire, wire->at < wire->end && shift < 64); shift += 7) {
        bits |= (uint64_t)(*wire->at & 0x7f) << shift;
        if (*wire->at++ < 0x80)
            return (int64_t)(bits >> 1 ^ -(bits & 1));
    }
    return 0;
}

size_t fs_wire_count(FsWire *wire, size_t count)
{
    FS_WIRE(wire, count);
    return wire->out || fs_wire_expect(wire, count <= (size_t)(wire->end - wire->at)) ? count : 0;
}

void *fs_wire_items(FsWire *wire, GArray *array)
{
    size_t count = fs_wire_count(wire, array->len);
    if (!wire->out && count > 0)
        memset(g_array_set_size(array, (guint)count)->data, 0,
               count * g_array_get_element_size(array));
    return array->data;
}

void fs_wire_text(FsWire *wire, char **text)
{
    size_t length = fs_wire_count(wire, wire->out && *text ? strlen(*text) : 0);
    if (!wire->out)
        *text = g_malloc0(length + 1);
    fs_wire_raw(wire, *text, length);
}

void fs_wire_texts(FsWire *wire, GStrv *texts)
{
    size_t count = fs_wire_count(wire, wire->out && *texts ? g_strv_length(*texts) : 0);
    if (!wire->out)
        *texts = g_new0(char *, count + 1);
    for (size_t i = 0; i < count; i++)
        fs_wire_text(wire, &(*texts)[i]);
}

/* Setting up a context costs more than packing a small frame, so each thread keeps its own. */
typedef struct {
    ZSTD_CCtx *packer;
    ZSTD_DCtx *unpacker;
} Contexts;

static void free_contexts(void *data)
{
    ZSTD_freeCCtx(((Contexts *)data)->packer);
    ZSTD_freeDCtx(((Contexts *)data)->unpacker);
    g_free(data);
}

static pthread_key_t contexts_key;

static void make_key(void)
{
    pthread_key_create(&contexts_key, free_contexts);
}

static Contexts *contexts(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_key);
    Contexts *own = pthread_getspecific(contexts_key);
    if (!own) {
        own = g_new(Contexts, 1);
        *own = (Contexts){ZSTD_createCCtx(), ZSTD_createDCtx()};
        pthread_setspecific(contexts_key, own);
    }
    return own;
}

void fs_wire_pack(FsWire *wire, const void *data, size_t size)
{
    g_autofree char *frame = g_malloc(ZSTD_compressBound(size));
    size_t packed = ZSTD_compressCCtx(contexts()->packer, frame, ZSTD_compressBound(size), data,
                                      size, wire->is_hasty ? -1 : 1);
    if (ZSTD_isError(packed))
        g_error("zstd: %s", ZSTD_getErrorName(packed));
    fs_wire_raw(wire, frame, fs_wire_count(wire, packed));
}

void fs_wire_skip_frame(FsWire *wire)
{
    size_t packed = fs_wire_count(wire, 0);
    wire->at += packed;
}

GBytes *fs_wire_unpack(FsWire *wire)
{
    size_t packed = fs_wire_count(wire, 0);
    unsigned long long size = ZSTD_getFrameContentSize(wire->at, packed);
    if (!fs_wire_expect(wire, size <= UINT32_MAX))
        return g_bytes_new(NULL, 0);
    void *data = g_malloc(size + 1);
    fs_wire_expect(wire,
                   ZSTD_decompressDCtx(contexts()->unpacker, data, size, wire->at, packed) == size);
    wire->at += packed;
    return g_bytes_new_take(data, wire->broken ? 0 : size);
}

void fs_wire_planes(FsWire *wire, void *items, size_t count, size_t size, size_t stride)
{
    uint8_t *restrict bytes = items;
    if (wire->out) {
        g_autofree uint8_t *planes = g_malloc(count * size + 1);
        for (size_t plane = 0; plane < size; plane++)
            for (size_t i = 0; i < count; i++)
                planes[plane * count + i] = bytes[i * stride + plane];
        fs_wire_pack(wire, planes, count * size);
        return;
    }
    g_autoptr(GBytes) frame = fs_wire_unpack(wire);
    if (!fs_wire_expect(wire, g_bytes_get_size(frame) == count * size))
        return;
    const uint8_t *planes = g_bytes_get_data(frame, NULL);
    for (size_t plane = 0; plane < size; plane++)
        for (size_t i = 0; i < count; i++)
            bytes[i * stride + plane] = planes[plane * count + i];
}
