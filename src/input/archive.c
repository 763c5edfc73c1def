#include "input/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <fcntl.h>
#include <locale.h>
#include <pthread.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"
#include "input/complaint.h"
#include "input/read_ahead.h"
#include "input/stream.h"

/* Tables shrink 5 to 100 times. The bytes that are free let any small file through. */
enum { MOST_EXPANSION = 500, FREE_BYTES = 32 << 20, MEMBER_BYTES = 512 };
enum { PIPE_BYTES = 1 << 20 };

struct FsArchive {
    FsArchive *outermost;
    _Atomic uint64_t packed,
        unpacked; /* of the outermost: its own bytes, and those at all depths */
    struct archive *reader;
    const char *name;
    bool is_bundle, is_compressed;
    char *member_path;

    int file; /* -1 within another archive */
    FsStream *stream;
    GError *stream_error;

    FsProgress *progress;

    FsReadAhead *ahead;
    bool in_member;   /* for the thread that unpacks: there may be more bytes */
    FsParcel *parcel; /* for the caller: the one being used up */
    size_t parcel_used;
};

static bool fail(FsArchive *archive, GError **error)
{
    if (!archive->stream_error)
        return fs_fail_to_unpack(error, archive->name, archive_error_string(archive->reader));
    g_propagate_error(error, g_steal_pointer(&archive->stream_error));
    return false;
}

static bool fail_in_system(const char *name, GError **error)
{
    return fs_fail(error, FS_ERROR_SYSTEM, "%s: %s", name, g_strerror(errno));
}

static gssize read_file(void *data, char *buffer, size_t size, GError **error)
{
    FsArchive *archive = data;
    ssize_t count = TEMP_FAILURE_RETRY(read(archive->file, buffer, size));
    if (count < 0) {
        fail_in_system(archive->name, error);
        return -1;
    }
    fs_progress_add(archive->progress, (uint64_t)count);
    archive->packed += (uint64_t)count;
    return count;
}

static gssize read_member(void *outer, char *buffer, size_t size, GError **error)
{
    return fs_archive_read(outer, buffer, size, error);
}

static la_ssize_t give_block(struct archive *reader G_GNUC_UNUSED, void *data, const void **block)
{
    FsArchive *archive = data;
    return archive->stream_error ? -1
                                 : fs_stream_next(archive->stream, block, &archive->stream_error);
}

/* zip and 7z keep their index at the end. */
static la_int64_t seek(struct archive *reader G_GNUC_UNUSED, void *data, la_int64_t offset,
                       int whence)
{
    FsArchive *archive = data;
    la_int64_t unused = (la_int64_t)fs_stream_discard(archive->stream);
    off_t place = lseek(archive->file, whence == SEEK_CUR ? offset - unused : offset, whence);
    return place < 0 ? ARCHIVE_FATAL : place;
}

/* Not archive_read_support_*_all: some of those take plain text for their own, or run programs. */
static FsArchive *archive_new(const char *name, int file)
{
    FsArchive *archive = g_new(FsArchive, 1);
    struct archive *reader = archive_read_new();
    *archive = (FsArchive){.outermost = archive, .reader = reader, .name = name, .file = file};
    archive_read_support_filter_bzip2(reader);
    archive_read_support_filter_xz(reader);
    archive_read_support_filter_zstd(reader);
    archive_read_support_filter_lz4(reader);
    archive_read_support_format_tar(reader);
    archive_read_support_format_zip(reader);
    archive_read_support_format_7zip(reader);
    archive_read_support_format_empty(reader);
    archive_read_support_format_raw(reader);
    return archive;
}

static bool start(FsArchive *archive, bool can_seek, GError **error)
{
    if (can_seek && !fs_stream_is_gzip(archive->stream))
        archive_read_set_seek_callback(archive->reader, seek);
    return archive_read_open(archive->reader, archive, NULL, give_block, NULL) == ARCHIVE_OK ||
           fail(archive, error);
}

FsArchive *fs_archive_open(const char *path, const char *name, FsProgress *progress, GError **error)
{
    int file = path ? open(path, O_RDONLY | O_CLOEXEC) : dup(STDIN_FILENO);
    if (file < 0) {
        fail_in_system(name, error);
        return NULL;
    }
    g_autoptr(FsArchive) archive = archive_new(name, file);
    archive->progress = progress;
    bool can_seek = lseek(file, 0, SEEK_CUR) == 0;
    /* With the usual 64 KiB, the two ends of a pipe wake each other for every block. */
    if (!can_seek)
        fcntl(file, F_SETPIPE_SZ, PIPE_BYTES);
    archive->stream = fs_stream_open(read_file, archive, name, error);
    return archive->stream && start(archive, can_seek, error) ? g_steal_pointer(&archive) : NULL;
}

FsArchive *fs_archive_open_member(FsArchive *outer, const char *name, GError **error)
{
    g_autoptr(FsArchive) archive = archive_new(name, -1);
    archive->outermost = outer->outermost;
    archive->stream = fs_stream_open(read_member, outer, name, error);
    return archive->stream && start(archive, false, error) ? g_steal_pointer(&archive) : NULL;
}

void fs_archive_free(FsArchive *archive)
{
    if (!archive)
        return;
    fs_read_ahead_free(archive->ahead);
    archive_read_free(archive->reader);
    fs_stream_free(archive->stream);
    g_clear_error(&archive->stream_error);
    if (archive->file >= 0)
        close(archive->file);
    g_free(archive->member_path);
    g_free(archive);
}

static bool count_unpacked(FsArchive *archive, uint64_t bytes, GError **error)
{
    FsArchive *file = archive->outermost;
    uint64_t unpacked = atomic_fetch_add(&file->unpacked, bytes) + bytes;
    return unpacked <= FREE_BYTES + MOST_EXPANSION * file->packed ||
           fs_fail_at(
               error, file->name, 0,
               "unpacks to more than %d times its size; if that is right, unpack it yourself first",
               MOST_EXPANSION);
}

static gssize unpack_bytes(FsArchive *archive, char *buffer, size_t size, GError **error)
{
    la_ssize_t count = archive_read_data(archive->reader, buffer, size);
    if (count < 0 || archive->stream_error) {
        fail(archive, error);
        return -1;
    }
    archive->in_member = count > 0;
    bool expands = archive->is_bundle || archive->is_compressed;
    return !expands || count_unpacked(archive, (uint64_t)count, error) ? count : -1;
}

static locale_t utf8_locale;

static void make_utf8_locale(void)
{
    utf8_locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", (locale_t)0);
}

/* libarchive gives names in the thread's locale, and none if that cannot spell them. */
static int next_header(struct archive *reader, struct archive_entry **entry, char **path)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_utf8_locale);
    locale_t usual = uselocale(utf8_locale);
    int status = archive_read_next_header(reader, entry);
    if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
        *path = g_strdup(archive_entry_pathname(*entry));
    uselocale(usual);
    return status;
}

static bool unpack_member(FsArchive *archive, char **path, bool *is_link, GError **error)
{
    struct archive *reader = archive->reader;
    struct archive_entry *entry;
    /* libarchive would pass over the rest of a member too, but at any length. */
    for (char rest[16 << 10]; archive->in_member && archive->is_bundle;)
        if (unpack_bytes(archive, rest, sizeof rest, error) < 0)
            return false;
    int status;
    do {
        g_clear_pointer(path, g_free);
        if (!count_unpacked(archive, MEMBER_BYTES, error))
            return false;
        status = next_header(reader, &entry, path);
    } while (status == ARCHIVE_OK && archive_entry_filetype(entry) == AE_IFDIR);
    archive->in_member = true;
    if (status == ARCHIVE_EOF) {
        /* libarchive accepts a tar file that stops between two members, without its end mark. */
        if (archive->stream_error ||
            ((archive_format(reader) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
             archive_filter_bytes(reader, 0) == archive_read_header_position(reader)))
            return fail(archive, error);
        return fs_stream_finish(archive->stream, error);
    }
    if (!*path)
        return fail(archive, error);
    *is_link = archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry);
    return true;
}

void fs_archive_skip_rest(FsArchive *archive, uint64_t size)
{
    fs_progress_add(archive->progress, size - MIN(size, (uint64_t)archive->packed));
}

/* A member travels as parcels of bytes, an empty one, and then one with the next member's path. */
static bool fill_parcel(void *data, FsParcel *parcel)
{
    FsArchive *archive = data;
    if (!archive->in_member) {
        unpack_member(archive, &parcel->path, &parcel->is_link, &parcel->error);
        return parcel->path;
    }
    gssize count = unpack_bytes(archive, parcel->bytes, sizeof parcel->bytes, &parcel->error);
    parcel->size = (size_t)MAX(count, 0);
    return count >= 0;
}

void fs_archive_read_ahead(FsArchive *archive)
{
    archive->in_member = true;
    archive->ahead = fs_read_ahead_new(fill_parcel, archive);
}

static bool take_parcel(FsArchive *archive, GError **error)
{
    archive->parcel = fs_read_ahead_take(archive->ahead);
    archive->parcel_used = 0;
    if (archive->parcel->error)
        g_propagate_error(error, g_error_copy(archive->parcel->error));
    return !archive->parcel->error;
}

static bool at_end_of_member(const FsArchive *archive)
{
    const FsParcel *parcel = archive->parcel;
    return parcel && parcel->size == 0 && !parcel->path && !parcel->error;
}

gssize fs_archive_read(FsArchive *archive, char *buffer, size_t size, GError **error)
{
    if (!archive->ahead)
        return unpack_bytes(archive, buffer, size, error);
    if (at_end_of_member(archive))
        return 0;
    if ((!archive->parcel || archive->parcel_used == archive->parcel->size) &&
        !take_parcel(archive, error))
        return -1;
    size = MIN(size, archive->parcel->size - archive->parcel_used);
    memcpy(buffer, archive->parcel->bytes + archive->parcel_used, size);
    archive->parcel_used += size;
    return (gssize)size;
}

bool fs_archive_next(FsArchive *archive, FsMember *member, GError **error)
{
    g_clear_pointer(&archive->member_path, g_free);
    if (archive->ahead) {
        while (!at_end_of_member(archive))
            if (!take_parcel(archive, error))
                return false;
        if (!take_parcel(archive, error))
            return false;
        archive->member_path = g_strdup(archive->parcel->path);
        member->is_link = archive->parcel->is_link;
    } else {
        if (!unpack_member(archive, &archive->member_path, &member->is_link, error))
            return false;
        int format = archive_format(archive->reader);
        archive->is_bundle = format != ARCHIVE_FORMAT_RAW && format != ARCHIVE_FORMAT_EMPTY;
        archive->is_compressed =
            archive_filter_count(archive->reader) > 1 || fs_stream_is_gzip(archive->stream);
    }
    member->path = archive->member_path;
    return true;
}

bool fs_archive_is_bundle(const FsArchive *archive)
{
    return archive->is_bundle;
}

bool fs_archive_is_compressed(const FsArchive *archive)
{
    return archive->is_compressed;
}
