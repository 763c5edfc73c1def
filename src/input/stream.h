/* The bytes of a file, or of an archive's member, as libarchive takes them.
 *
 * gzip is undone here, by zlib. libarchive does not check its checksum, and so would pass a damaged
 * file on as other digits. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct FsStream FsStream;

/* Returns the bytes read: 0 at the end, -1 on failure. */
typedef gssize (*FsStreamRead)(void *source, char *buffer, size_t size, GError **error);

/* `name` is for messages, and outlives the stream. */
FsStream *fs_stream_open(FsStreamRead read, void *source, const char *name, GError **error);
void fs_stream_free(FsStream *stream);

bool fs_stream_is_gzip(const FsStream *stream);

/* Returns the size of the next block, which lasts until the next call: as FsStreamRead. */
gssize fs_stream_next(FsStream *stream, const void **block, GError **error);

/* Forgets what was read ahead, as the source is about to move. Returns its size. Not for gzip. */
size_t fs_stream_discard(FsStream *stream);

/* Reads on to gzip's checksum, which a tar file's reader stops short of. */
bool fs_stream_finish(FsStream *stream, GError **error);
