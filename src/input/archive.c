#include "input/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <pthread.h>
#include <string.h>

#include "base/error.h"
#include "input/complaint.h"
#include "input/read_ahead.h"

enum { READ_SIZE = 64 << 10 };

struct FsArchive {
    struct archive *reader;
    const char *name;
    bool is_bundle, is_compressed;
    char *member_path;

    FsProgress *progress;
    uint64_t reported;

    FsArchive *outer;
    char *outer_bytes;
    GError *outer_error;

    FsReadAhead *ahead;
    bool in_member;   /* for the unpacking thread: there may be more bytes */
    FsParcel *parcel; /* for the caller: the one being used up */
    size_t parcel_used;
};

static bool fail(FsArchive *archive, GError **error)
{
    if (archive->outer_error) {
        g_propagate_error(error, g_steal_pointer(&archive->outer_error));
        return false;
    }
    int code = archive_errno(archive->reader);
    if (code > 0 && code != EILSEQ && code != EINVAL)
        return fs_fail(error, FS_ERROR_SYSTEM, "%s: %s", archive->name, g_strerror(code));
    const char *cause = archive_error_string(archive->reader);
    return fs_fail_at(error, archive->name, 0,
                      "cannot be unpacked (%s); if it is cut short or damaged, copy it again",
                      cause ? cause : "unexpected end");
}

/* Not archive_read_support_*_all: some of those take plain text for their own, or run programs. */
static FsArchive *archive_new(const char *name)
{
    FsArchive *archive = g_new(FsArchive, 1);
    struct archive *reader = archive_read_new();
    *archive = (FsArchive){.reader = reader, .name = name};
    archive_read_support_filter_gzip(reader);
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

static FsArchive *opened(FsArchive *archive, int status, GError **error)
{
    if (status == ARCHIVE_OK)
        return archive;
    fail(archive, error);
    fs_archive_free(archive);
    return NULL;
}

FsArchive *fs_archive_open(const char *path, const char *name, FsProgress *progress, GError **error)
{
    FsArchive *archive = archive_new(name);
    archive->progress = progress;
    return opened(archive, archive_read_open_filename(archive->reader, path, READ_SIZE), error);
}

static la_ssize_t read_outer(struct archive *reader G_GNUC_UNUSED, void *data, const void **bytes)
{
    FsArchive *archive = data;
    *bytes = archive->outer_bytes;
    if (archive->outer_error)
        return -1;
    return fs_archive_read(archive->outer, archive->outer_bytes, READ_SIZE, &archive->outer_error);
}

FsArchive *fs_archive_open_member(FsArchive *outer, const char *name, GError **error)
{
    FsArchive *archive = archive_new(name);
    archive->outer = outer;
    archive->outer_bytes = g_malloc(READ_SIZE);
    return opened(archive, archive_read_open(archive->reader, archive, NULL, read_outer, NULL),
                  error);
}

void fs_archive_free(FsArchive *archive)
{
    if (!archive)
        return;
    fs_read_ahead_free(archive->ahead);
    archive_read_free(archive->reader);
    g_clear_error(&archive->outer_error);
    g_free(archive->outer_bytes);
    g_free(archive->member_path);
    g_free(archive);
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
    int status;
    do
        status = archive_read_next_header(reader, entry);
    while (status == ARCHIVE_OK && archive_entry_filetype(*entry) == AE_IFDIR);
    if (status == ARCHIVE_OK || status == ARCHIVE_WARN)
        *path = g_strdup(archive_entry_pathname(*entry));
    uselocale(usual);
    return status;
}

static bool unpack_member(FsArchive *archive, char **path, bool *is_link, GError **error)
{
    struct archive *reader = archive->reader;
    struct archive_entry *entry;
    int status = next_header(reader, &entry, path);
    if (status == ARCHIVE_EOF) {
        /* libarchive accepts a tar file that stops between two members, without its end mark. */
        if ((archive_format(reader) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR &&
            archive_filter_bytes(reader, 0) == archive_read_header_position(reader))
            return fail(archive, error);
        return true;
    }
    if (!*path)
        return fail(archive, error);
    *is_link = archive_entry_filetype(entry) != AE_IFREG || archive_entry_hardlink(entry);
    return true;
}

static void report_progress(FsArchive *archive, uint64_t position)
{
    if (position > archive->reported) {
        fs_progress_add(archive->progress, position - archive->reported);
        archive->reported = position;
    }
}

void fs_archive_skip_rest(FsArchive *archive, uint64_t size)
{
    report_progress(archive, size);
}

static gssize unpack_bytes(FsArchive *archive, char *buffer, size_t size, GError **error)
{
    la_ssize_t count = archive_read_data(archive->reader, buffer, size);
    if (count < 0 || archive->outer_error) {
        fail(archive, error);
        return -1;
    }
    report_progress(archive, (uint64_t)archive_filter_bytes(archive->reader, -1));
    return count;
}

/* A member travels as parcels of bytes, an empty one, and then one with the next member's path. */
static bool fill_parcel(void *data, FsParcel *parcel)
{
    FsArchive *archive = data;
    if (!archive->in_member) {
        archive->in_member = true;
        unpack_member(archive, &parcel->path, &parcel->is_link, &parcel->error);
        return parcel->path;
    }
    gssize count = unpack_bytes(archive, parcel->bytes, sizeof parcel->bytes, &parcel->error);
    parcel->size = (size_t)MAX(count, 0);
    archive->in_member = count > 0;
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
        archive->is_compressed = archive_filter_count(archive->reader) > 1;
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
