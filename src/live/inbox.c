#include "live/inbox.h"

#include <string.h>
#include <xxhash.h>

#include "base/error.h"
#include "base/wire.h"
#include "live/shards.h"

enum { AT_ONCE = 32, WAIT_MS = 20, MOST_WAITS = 100, CHECK_SECONDS = 5 };

char *fs_inbox_folder(const char *store)
{
    g_autofree char *real = realpath(store, NULL);
    return g_strconcat(real ? real : store, "-inbox", NULL);
}

char *fs_inbox_segment_path(const char *folder, int64_t segment)
{
    return g_strdup_printf("%s/%010" G_GINT64_FORMAT, folder, segment);
}

static int by_number(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

GArray *fs_inbox_segments(const char *folder)
{
    GArray *segments = g_array_new(false, false, sizeof(int64_t));
    g_autoptr(GDir) files = g_dir_open(folder, 0, NULL);
    int64_t number;
    for (const char *name; files && (name = g_dir_read_name(files));)
        if (g_ascii_string_to_signed(name, 10, 1, INT64_MAX / 2, &number, NULL))
            g_array_append_val(segments, number);
    g_array_sort(segments, by_number);
    return segments;
}

uint32_t fs_inbox_hash(const void *data, size_t size)
{
    return (uint32_t)XXH3_64bits(data, size);
}

struct FsInboxReader {
    const FsNats *link; /* or NULL */
    size_t shard;
    char *folder;
    FsPending *pending;
    FsInboxPlace named; /* the series are those up to here */
    GPtrArray *series;  /* of FsPendingSeries, by number */
    int64_t checked_until;
};

FsInboxReader *fs_inbox_reader_new(const FsShelf *shelf, size_t shard, FsPending *pending)
{
    FsInboxReader reader = {
        fs_shelf_link(shelf), shard, fs_inbox_folder(shelf->place), pending, {0},
        g_ptr_array_new(),    0};
    return g_memdup2(&reader, sizeof reader);
}

void fs_inbox_reader_free(FsInboxReader *reader)
{
    if (!reader)
        return;
    g_ptr_array_unref(reader->series);
    g_free(reader->folder);
    g_free(reader);
}

static const char *take_text(FsWire *wire)
{
    const uint8_t *text = wire->at, *end = memchr(text, 0, (size_t)(wire->end - text));
    if (!fs_wire_expect(wire, end))
        return "";
    wire->at = end + 1;
    return (const char *)text;
}

static void take_names(FsInboxReader *reader, FsWire *record)
{
    size_t number = (size_t)fs_wire_integer(record, 0);
    fs_wire_expect(record, number <= reader->series->len);
    for (size_t left = fs_wire_count(record, 0); left > 0 && !record->broken; left--, number++) {
        const char *texts[4];
        for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
            texts[i] = take_text(record);
        if (number == reader->series->len && !record->broken)
            g_ptr_array_add(reader->series,
                            fs_pending_name(reader->pending,
                                            (FsSeriesName){texts[0], texts[1], texts[2], texts[3]},
                                            reader->named.segment));
    }
}

typedef struct {
    FsPendingSeries *series;
    FsTime time;
    double value;
} Sample;

/* Each sample goes to another place in memory, so a few are fetched ahead at once. */
static uint64_t take_samples(const FsInboxReader *reader, FsWire *record)
{
    uint64_t number = 0, milliseconds = 0, total = 0;
    while (record->at < record->end && !record->broken) {
        Sample samples[AT_ONCE];
        size_t count = 0;
        for (; count < AT_ONCE && record->at < record->end; count++, record->at += 8) {
            number += (uint64_t)fs_wire_integer(record, 0);
            milliseconds += (uint64_t)fs_wire_integer(record, 0);
            if (!fs_wire_expect(record,
                                number < reader->series->len && record->end - record->at >= 8))
                break;
            samples[count] =
                (Sample){reader->series->pdata[number], (FsTime)(milliseconds * 1000000), 0};
            memcpy(&samples[count].value, record->at, 8);
            __builtin_prefetch(samples[count].series);
        }
        for (size_t i = 0; i < count; i++)
            fs_pending_prefetch(samples[i].series);
        for (size_t i = 0; i < count; i++)
            fs_pending_add(reader->pending, samples[i].series, samples[i].time, samples[i].value);
        total += count;
    }
    return total;
}

typedef enum { WHOLE, TORN, DAMAGED } Soundness;

/* Only the last record can be torn, by a crash or a full disk, and it was never acknowledged. */
static Soundness open_record(const uint8_t *at, const uint8_t *end, FsWire *record)
{
    uint32_t head[2] = {0};
    memcpy(head, at, MIN(sizeof head, (size_t)(end - at)));
    if (head[0] == 0 || end - at < FS_RECORD_HEAD + (int64_t)head[0])
        return TORN;
    *record = (FsWire){.at = at + FS_RECORD_HEAD, .end = at + FS_RECORD_HEAD + head[0]};
    return fs_inbox_hash(record->at, head[0]) == head[1] ? WHOLE
           : record->end == end                          ? TORN
                                                         : DAMAGED;
}

static bool read_segment(FsInboxReader *reader, FsInboxPlace *place, uint64_t *left, GError **error)
{
    g_autofree char *path = fs_inbox_segment_path(reader->folder, place->segment);
    g_autoptr(GError) cause = NULL;
    g_autoptr(GMappedFile) file = g_mapped_file_new(path, false, &cause);
    /* A server removes what it has stored. */
    if (!file)
        return cause->code == G_FILE_ERROR_NOENT ||
               fs_fail(error, FS_ERROR_SYSTEM, "%s", cause->message);
    if (reader->named.segment != place->segment) {
        reader->named = (FsInboxPlace){place->segment, 0, 0};
        g_ptr_array_set_size(reader->series, 0);
    }
    const uint8_t *start = (const uint8_t *)g_mapped_file_get_contents(file);
    int64_t size = (int64_t)g_mapped_file_get_length(file);
    for (int64_t offset = MIN(place->offset, reader->named.offset); *left > 0 && offset < size;) {
        FsWire record = {0};
        Soundness soundness = open_record(start + offset, start + size, &record);
        if (soundness == TORN)
            break;
        if (soundness == WHOLE)
            take_names(reader, &record);
        if (soundness == WHOLE && !record.broken && offset >= place->offset) {
            uint64_t count = take_samples(reader, &record);
            *left -= MIN(count, *left);
        }
        if (soundness == DAMAGED || record.broken)
            return fs_fail(error, FS_ERROR_STORE,
                           "%s is damaged at byte %" G_GINT64_FORMAT
                           "; move it away to go on without its samples",
                           path, offset);
        offset = record.end - start;
        reader->named.offset = MAX(reader->named.offset, offset);
        place->offset = MAX(place->offset, offset);
    }
    return true;
}

/* One that is damaged could never be read, so it is passed over once it has been told of. */
static bool take_message(FsInboxReader *reader, natsMsg *message, FsInboxPlace *place,
                         uint64_t *left, GError **error)
{
    *place =
        (FsInboxPlace){MAX(place->segment, natsMsg_GetTime(message) / FS_NANOSECONDS / FS_HOUR),
                       (int64_t)natsMsg_GetSequence(message), place->epoch};
    reader->named = *place;
    g_ptr_array_set_size(reader->series, 0);
    g_autoptr(GBytes) packed = fs_message_bytes(message);
    FsWire wire = fs_wire_reading(packed), record = {0};
    g_autoptr(GBytes) plain = fs_wire_unpack(&wire);
    wire = fs_wire_reading(plain);
    bool is_whole = wire.at != wire.end && open_record(wire.at, wire.end, &record) == WHOLE;
    if (is_whole) {
        take_names(reader, &record);
        uint64_t count = take_samples(reader, &record);
        *left -= MIN(count, *left);
    }
    return (is_whole && !record.broken) ||
           fs_fail(error, FS_ERROR_STORE,
                   "message %" G_GINT64_FORMAT " of %s is damaged, and is left out", place->offset,
                   natsMsg_GetSubject(message));
}

/* A gap is as a rule what another worker has stored, but only the leader can say. */
static bool get_next(const FsNats *link, const char *stream, const char *subject, uint64_t after,
                     natsMsg **message, GError **error)
{
    g_autoptr(natsMsg) next = NULL, missed = NULL;
    if (!fs_stream_get_next(link, stream, subject, after, &next, error) ||
        (next && natsMsg_GetSequence(next) > after + 1 &&
         !fs_stream_get(link, stream, after + 1, &missed, error)))
        return false;
    *message = missed ? g_steal_pointer(&missed) : g_steal_pointer(&next);
    return true;
}

/* A stream that was made again, or restored, has other messages under the numbers that were read.
 */
static bool check_epoch(FsInboxReader *reader, const char *stream, FsInboxPlace *place,
                        GError **error)
{
    g_autoptr(jsStreamInfo) info = NULL;
    if (g_get_monotonic_time() < reader->checked_until)
        return true;
    if (!fs_stream_find(reader->link, stream, &info, error))
        return false;
    if (!info)
        return fs_fail(error, FS_ERROR_STORE,
                       "the stream %s is gone; start a worker or a server to make it again",
                       stream);
    if (info->Created > place->epoch || (int64_t)info->State.LastSeq < place->offset)
        *place = (FsInboxPlace){place->segment, 0, MAX(info->Created, place->epoch + 1)};
    reader->checked_until = g_get_monotonic_time() + CHECK_SECONDS * G_USEC_PER_SEC;
    return true;
}

static bool read_shard(FsInboxReader *reader, FsInboxPlace *place, uint64_t most, bool *is_all,
                       GError **error)
{
    g_autofree char *stream = fs_shard_stream(reader->link, reader->shard),
                    *subject = fs_shard_subject(reader->link, reader->shard);
    *is_all = false;
    if (!check_epoch(reader, stream, place, error))
        return false;
    for (int waits = 0; waits > 0 || (most > 0 && !*is_all);) {
        g_autoptr(natsMsg) message = NULL;
        if (!get_next(reader->link, stream, subject, (uint64_t)place->offset, &message, error) ||
            (message && !take_message(reader, message, place, &most, error)))
            return false;
        *is_all = !message;
        waits = message ? (fs_message_number(message, FS_MORE_HEADER) ? MOST_WAITS : 0) : waits - 1;
        if (!message && waits > 0)
            g_usleep(WAIT_MS * 1000);
    }
    return true;
}

bool fs_inbox_read(FsInboxReader *reader, FsInboxPlace *place, uint64_t most, bool *is_all,
                   GError **error)
{
    if (reader->link)
        return read_shard(reader, place, most, is_all, error);
    /* A segment is complete before the next one is made, so the list comes first. */
    g_autoptr(GArray) segments = fs_inbox_segments(reader->folder);
    for (size_t i = 0; i < segments->len && most > 0; i++) {
        int64_t segment = g_array_index(segments, int64_t, i);
        if (segment > place->segment)
            *place = (FsInboxPlace){segment, 0, 0};
        if (segment == place->segment && !read_segment(reader, place, &most, error))
            return false;
    }
    *is_all = most > 0;
    return true;
}
