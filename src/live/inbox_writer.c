#include "live/inbox_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/error.h"
#include "base/wire.h"

enum {
    SMALLEST_SEGMENT = 32 << 20,
    SEGMENT_OVER_NAMES = 20,
    MOST_SAMPLE_BYTES = 28,
    SPARE_BYTES = 64 << 20
};

#define LONGEST_SEGMENT G_TIME_SPAN_HOUR

struct FsInboxWriter {
    char *folder;
    int lock, file;
    atomic_bool is_broken;         /* what is in the segment is not known for sure */
    _Atomic int64_t waiting_bytes; /* in all segments */
    int64_t segment, opened, size, name_bytes;
    uint32_t series;

    /* The record. */
    uint32_t first_series;
    GByteArray *names, *samples;
    size_t filled;
    int64_t last_series, last_time;
};

static bool fail(const char *folder, GError **error)
{
    return fs_fail(error, FS_ERROR_SYSTEM, "cannot write to %s: %s", folder, g_strerror(errno));
}

static bool sync_folder(const char *path)
{
    int folder = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    bool done = folder >= 0 && fsync(folder) == 0;
    if (folder >= 0)
        close(folder);
    return done;
}

FsInboxWriter *fs_inbox_writer_open(const char *folder, int64_t last_segment, GError **error)
{
    g_autofree char *parent = g_path_get_dirname(folder);
    int lock = (mkdir(folder, 0777) == 0 ? sync_folder(parent) : errno == EEXIST)
                   ? open(folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC)
                   : -1;
    if (lock < 0) {
        fail(folder, error);
        return NULL;
    }
    if (flock(lock, LOCK_EX | LOCK_NB) != 0) {
        close(lock);
        fs_fail(error, FS_ERROR_BUSY, "another server receives the samples of this store");
        return NULL;
    }
    g_autoptr(GArray) segments = fs_inbox_segments(folder);
    FsInboxWriter *writer = g_new(FsInboxWriter, 1);
    *writer = (FsInboxWriter){
        .folder = g_strdup(folder),
        .lock = lock,
        .file = -1,
        .segment = MAX(last_segment,
                       segments->len ? g_array_index(segments, int64_t, segments->len - 1) : 0),
        .names = g_byte_array_new(),
        .samples = g_byte_array_new()};
    return writer;
}

void fs_inbox_trim(FsInboxWriter *writer, int64_t segment)
{
    g_autoptr(GArray) segments = fs_inbox_segments(writer->folder);
    int64_t bytes = 0;
    for (size_t i = 0; i < segments->len; i++) {
        g_autofree char *path =
            fs_inbox_segment_path(writer->folder, g_array_index(segments, int64_t, i));
        struct stat status;
        if (g_array_index(segments, int64_t, i) < segment)
            unlink(path);
        else if (stat(path, &status) == 0)
            bytes += status.st_size;
    }
    writer->waiting_bytes = bytes;
}

void fs_inbox_writer_close(FsInboxWriter *writer, bool is_spent)
{
    if (!writer)
        return;
    if (is_spent) {
        fs_inbox_trim(writer, INT64_MAX);
        rmdir(writer->folder);
    }
    if (writer->file >= 0)
        close(writer->file);
    close(writer->lock);
    g_byte_array_unref(writer->names);
    g_byte_array_unref(writer->samples);
    g_free(writer->folder);
    g_free(writer);
}

static bool next_segment(FsInboxWriter *writer, GError **error)
{
    if (writer->file >= 0)
        close(writer->file);
    g_autofree char *path = fs_inbox_segment_path(writer->folder, ++writer->segment);
    writer->file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
    writer->opened = g_get_monotonic_time();
    writer->size = writer->name_bytes = writer->series = 0;
    writer->is_broken = writer->file < 0 || fsync(writer->lock) != 0;
    return !writer->is_broken || fail(writer->folder, error);
}

bool fs_inbox_begin(FsInboxWriter *writer, bool *is_new, GError **error)
{
    /* The store needs room to take in what waits, or nothing would ever be freed. */
    struct statvfs disk;
    if (fstatvfs(writer->lock, &disk) == 0 &&
        disk.f_bavail * disk.f_frsize <
            MIN(SPARE_BYTES + (uint64_t)writer->waiting_bytes, disk.f_blocks * disk.f_frsize / 8))
        return fs_fail(error, FS_ERROR_SYSTEM, "the disk of %s is nearly full", writer->folder);
    /* Each segment names its series again, so a new one drops those that are gone. */
    *is_new = writer->file < 0 || writer->is_broken ||
              g_get_monotonic_time() - writer->opened > LONGEST_SEGMENT ||
              writer->size > MAX(SMALLEST_SEGMENT, SEGMENT_OVER_NAMES * writer->name_bytes);
    if (*is_new && !next_segment(writer, error))
        return false;
    writer->first_series = writer->series;
    writer->filled = writer->last_series = writer->last_time = 0;
    g_byte_array_set_size(writer->names, 0);
    return true;
}

uint32_t fs_inbox_name(FsInboxWriter *writer, FsSeriesName name)
{
    const char *texts[] = {name.node, name.datacenter, name.cluster, name.metric};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_byte_array_append(writer->names, (const uint8_t *)texts[i], (guint)strlen(texts[i]) + 1);
    return writer->series++;
}

void fs_inbox_add(FsInboxWriter *writer, uint32_t series, int64_t milliseconds, double value)
{
    if (writer->filled + MOST_SAMPLE_BYTES > writer->samples->len)
        g_byte_array_set_size(writer->samples, 2 * writer->samples->len + MOST_SAMPLE_BYTES);
    uint8_t *at =
        fs_varint_write(writer->samples->data + writer->filled, series - writer->last_series);
    at = mempcpy(fs_varint_write(at, milliseconds - writer->last_time), &value, sizeof value);
    writer->filled = (size_t)(at - writer->samples->data);
    writer->last_series = series;
    writer->last_time = milliseconds;
}

int fs_inbox_end(FsInboxWriter *writer, GError **error)
{
    uint8_t start[FS_RECORD_HEAD + 20] = {0};
    uint8_t *end = fs_varint_write(fs_varint_write(start + FS_RECORD_HEAD, writer->first_series),
                                   writer->series - writer->first_series);
    writer->name_bytes += writer->names->len;
    GByteArray *record =
        g_byte_array_append(g_byte_array_prepend(writer->names, start, (guint)(end - start)),
                            writer->samples->data, (guint)writer->filled);
    uint32_t size = record->len - FS_RECORD_HEAD;
    memcpy(record->data, (uint32_t[]){size, fs_inbox_hash(record->data + FS_RECORD_HEAD, size)},
           FS_RECORD_HEAD);
    errno = ENOSPC; /* a short write sets none */
    int file = write(writer->file, record->data, record->len) == (ssize_t)record->len
                   ? fcntl(writer->file, F_DUPFD_CLOEXEC, 0)
                   : -1;
    writer->size += record->len;
    writer->waiting_bytes += record->len;
    if (file < 0)
        writer->is_broken = !fail(writer->folder, error);
    return file;
}

bool fs_inbox_sync(FsInboxWriter *writer, int file, GError **error)
{
    bool done = fdatasync(file) == 0 || fail(writer->folder, error);
    close(file);
    if (!done)
        writer->is_broken = true;
    return done;
}
