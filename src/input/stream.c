#include "input/stream.h"

#include <string.h>
#include <zlib.h>

#include "input/complaint.h"

enum { BLOCK = 64 << 10, GZIP_ONLY = 16 };

struct FsStream {
    FsStreamRead read;
    void *source;
    const char *name;
    z_stream zlib; /* its input is the unused part of `packed`, with or without gzip */
    bool in_member;
    Bytef *unpacked; /* NULL without gzip */
    Bytef packed[BLOCK];
};

static bool refill(FsStream *stream, GError **error)
{
    if (stream->zlib.avail_in > 0)
        return true;
    gssize count = stream->read(stream->source, (char *)stream->packed, BLOCK, error);
    stream->zlib.next_in = stream->packed;
    stream->zlib.avail_in = (uInt)MAX(count, 0);
    return count >= 0;
}

FsStream *fs_stream_open(FsStreamRead read, void *source, const char *name, GError **error)
{
    FsStream *stream = g_new(FsStream, 1);
    memset(stream, 0, offsetof(FsStream, packed));
    stream->read = read;
    stream->source = source;
    stream->name = name;
    if (!refill(stream, error)) {
        g_free(stream);
        return NULL;
    }
    if (stream->zlib.avail_in > 0 && stream->packed[0] == 0x1f &&
        (stream->zlib.avail_in == 1 || stream->packed[1] == 0x8b)) {
        stream->unpacked = g_malloc(BLOCK);
        inflateInit2(&stream->zlib, GZIP_ONLY + MAX_WBITS);
    }
    return stream;
}

void fs_stream_free(FsStream *stream)
{
    if (stream && stream->unpacked) {
        inflateEnd(&stream->zlib);
        g_free(stream->unpacked);
    }
    g_free(stream);
}

bool fs_stream_is_gzip(const FsStream *stream)
{
    return stream->unpacked;
}

size_t fs_stream_discard(FsStream *stream)
{
    size_t unused = stream->zlib.avail_in;
    stream->zlib.avail_in = 0;
    return unused;
}

/* A gzip file is any number of members, and tar may pad it with zeros. */
static bool inflate_block(FsStream *stream, GError **error)
{
    z_stream *zlib = &stream->zlib;
    zlib->next_out = stream->unpacked;
    zlib->avail_out = BLOCK;
    while (zlib->avail_out == BLOCK) {
        if (!refill(stream, error))
            return false;
        if (!stream->in_member && zlib->avail_in == 0)
            break;
        if (!stream->in_member && *zlib->next_in == 0) {
            zlib->next_in++;
            zlib->avail_in--;
            continue;
        }
        int status = inflate(zlib, Z_NO_FLUSH);
        stream->in_member = status != Z_STREAM_END;
        if (status == Z_STREAM_END)
            inflateReset(zlib);
        else if (status != Z_OK)
            return fs_fail_to_unpack(error, stream->name, zlib->msg);
    }
    return true;
}

gssize fs_stream_next(FsStream *stream, const void **block, GError **error)
{
    if (stream->unpacked) {
        *block = stream->unpacked;
        return inflate_block(stream, error) ? BLOCK - (gssize)stream->zlib.avail_out : -1;
    }
    *block = stream->packed;
    return refill(stream, error) ? (gssize)fs_stream_discard(stream) : -1;
}

bool fs_stream_finish(FsStream *stream, GError **error)
{
    gssize count = fs_stream_is_gzip(stream);
    for (const void *block; count > 0;)
        count = fs_stream_next(stream, &block, error);
    return count == 0;
}
