#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <sys/statvfs.h>
#include <unistd.h>

#include "base/error.h"
#include "live/batch.h"
#include "live/inbox_writer.h"

enum { SMALLEST_SEGMENT = 32 << 20, SEGMENT_OVER_NAMES = 20, SPARE_BYTES = 64 << 20 };

#define LONGEST_SEGMENT G_TIME_SPAN_HOUR

typedef struct {
    FsInboxWriter base;
    char *folder;
    int lock, file;
    atomic_bool is_broken;         /* what is in the segment is not known for sure */
    _Atomic int64_t waiting_bytes; /* in all segments */
    int64_t segment, opened, size, name_bytes;
    FsBatch batch;
} Writer;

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

static void trim(FsInboxWriter *base, int64_t segment)
{
    Writer *writer = (Writer *)base;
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

static void close_writer(FsInboxWriter *base, bool is_spent)
{
    Writer *writer = (Writer *)base;
    if (is_spent) {
        trim(base, INT64_MAX);
        rmdir(writer->folder);
    }
    if (writer->file >= 0)
        close(writer->file);
    close(writer->lock);
    fs_batch_clear(&writer->batch);
    g_free(writer->folder);
    g_free(writer);
}

static bool next_segment(Writer *writer, GError **error)
{
    if (writer->file >= 0)
        close(writer->file);
    g_autofree char *path = fs_inbox_segment_path(writer->folder, ++writer->segment);
    writer->file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_APPEND | O_CLOEXEC, 0666);
    writer->opened = g_get_monotonic_time();
    writer->size = writer->name_bytes = writer->batch.series = 0;
    writer->is_broken = writer->file < 0 || fsync(writer->lock) != 0;
    return !writer->is_broken || fail(writer->folder, error);
}

static bool begin(FsInboxWriter *base, bool *is_new, GError **error)
{
    Writer *writer = (Writer *)base;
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
    fs_batch_begin(&writer->batch, writer->batch.series);
    return true;
}

static uint32_t name_series(FsInboxWriter *base, FsSeriesName name)
{
    FsBatch *batch = &((Writer *)base)->batch;
    fs_batch_spell(batch->names, name);
    return batch->series++;
}

static void add(FsInboxWriter *base, uint32_t series, int64_t milliseconds, double value)
{
    fs_batch_add(&((Writer *)base)->batch, series, milliseconds, value);
}

/* The receipt is a file of its own, since the segment may change before it is synced. */
static void *end(FsInboxWriter *base, GError **error)
{
    Writer *writer = (Writer *)base;
    writer->name_bytes += writer->batch.names->len;
    const GByteArray *record = fs_batch_end(&writer->batch);
    errno = ENOSPC; /* a short write sets none */
    int file = write(writer->file, record->data, record->len) == (ssize_t)record->len
                   ? fcntl(writer->file, F_DUPFD_CLOEXEC, 0)
                   : -1;
    writer->size += record->len;
    writer->waiting_bytes += record->len;
    if (file < 0)
        writer->is_broken = !fail(writer->folder, error);
    return file < 0 ? NULL : g_memdup2(&file, sizeof file);
}

static bool sync_record(FsInboxWriter *base, void *receipt, GError **error)
{
    Writer *writer = (Writer *)base;
    g_autofree int *file = receipt;
    bool done = fdatasync(*file) == 0 || fail(writer->folder, error);
    close(*file);
    if (!done)
        writer->is_broken = true;
    return done;
}

FsInboxWriter *fs_folder_writer_open(const char *folder, int64_t last_segment, GError **error)
{
    static const FsInboxOperations operations = {begin,       name_series, add,         end,
                                                 sync_record, trim,        close_writer};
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
    Writer *writer = g_new(Writer, 1);
    *writer = (Writer){
        {&operations},
        .folder = g_strdup(folder),
        .lock = lock,
        .file = -1,
        .segment = MAX(last_segment,
                       segments->len ? g_array_index(segments, int64_t, segments->len - 1) : 0),
        .batch = fs_batch_new()};
    return &writer->base;
}
