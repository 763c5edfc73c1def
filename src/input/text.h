/* A file's bytes as a moving window of whole UTF-8 lines. */
#pragma once

#include "input/archive.h"

enum {
    FS_LONGEST_LINE = 16 << 20,
    FS_TEXT_MARGIN = 64, /* bytes that a vector may load on either side of any text */
};

typedef struct {
    const char *name; /* of the file */
    char *lines;      /* each ends with '\n' */
    size_t length;    /* 0 only at the end of the file */
    uint64_t line;    /* the number of the first */
    bool is_last;     /* the window reaches the end of the file */
    bool is_binary;   /* the file is no text, and so has no lines */
    bool is_json;     /* the window then ends anywhere, as one line may be the whole file */
    const char *encoding;
    GPtrArray
        *defaults; /* for empty cells, from the last #default line passed: see fs_annotation_read */
    char signature[16]; /* the file's first bytes, and then zeros */
} FsText;

/* Reads the archive's current member, and fills the first window. `encoding` is NULL to detect it.
 */
FsText *fs_text_open(FsArchive *archive, const char *name, const char *encoding, GError **error);
void fs_text_free(FsText *text);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsText, fs_text_free)

/* Extends the window to about `size` bytes, and to one line at least. It may move. */
bool fs_text_fill(FsText *text, size_t size, GError **error);

/* Drops the window's first bytes, which hold that many lines. To look ahead, do it to a copy. */
static inline void fs_text_drop(FsText *text, size_t bytes, uint64_t lines)
{
    text->lines += bytes;
    text->length -= bytes;
    text->line += lines;
}
