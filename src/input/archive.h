/* Reads any file as a list of members. A plain or merely compressed file has exactly one. */
#pragma once

#include "base/progress.h"

#include <stdbool.h>

typedef struct FsArchive FsArchive;

typedef struct {
    const char *path; /* within the archive, until the next member; NULL after the last */
    bool is_link;
} FsMember;

/* A NULL path is standard input. `name` is for messages, and outlives the archive. */
FsArchive *fs_archive_open(const char *path, const char *name, FsProgress *progress,
                           GError **error);

/* Reads the current member of `outer` as a file of its own. */
FsArchive *fs_archive_open_member(FsArchive *outer, const char *name, GError **error);

void fs_archive_free(FsArchive *archive);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsArchive, fs_archive_free)

/* Moves to the next member that is not a folder. */
bool fs_archive_next(FsArchive *archive, FsMember *member, GError **error);

/* Both are known after the first fs_archive_next. A bundle is a tar, zip or 7z file. */
bool fs_archive_is_bundle(const FsArchive *archive);
bool fs_archive_is_compressed(const FsArchive *archive);

/* From here on, another thread unpacks while the caller works. */
void fs_archive_read_ahead(FsArchive *archive);

/* Shows a file of `size` bytes as done, though only its start was read. */
void fs_archive_skip_rest(FsArchive *archive, uint64_t size);

/* Returns the bytes read from the member: 0 at its end, -1 on failure. */
gssize fs_archive_read(FsArchive *archive, char *buffer, size_t size, GError **error);
