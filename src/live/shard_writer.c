#include "base/wire.h"
#include "jetstream/publish.h"
#include "live/batch.h"
#include "live/inbox_writer.h"
#include "live/shards.h"

enum { MOST_RECORD_BYTES = 1 << 19 };

#define LONGEST_SEGMENT G_TIME_SPAN_HOUR

typedef struct {
    uint32_t name, size; /* within `names` */
    uint32_t shard;
    uint32_t number; /* within the record of that stamp */
    uint64_t stamp;
} Series;

typedef struct {
    FsBatch batch;
    uint64_t stamp;
    int64_t newest;
} Shard;

typedef struct {
    char *subject;
    GBytes *record;
    int64_t newest;
    bool has_more;
} Piece;

typedef struct {
    FsInboxWriter base;
    const FsNats *link;
    int64_t opened;
    GByteArray *names;
    GArray *series, *pieces;
    uint64_t stamps;
    size_t count;
    Shard shards[];
} Writer;

static void piece_clear(void *piece)
{
    g_free(((Piece *)piece)->subject);
    g_bytes_unref(((Piece *)piece)->record);
}

static void begin_piece(Writer *writer, Shard *shard)
{
    fs_batch_begin(&shard->batch, 0);
    shard->stamp = ++writer->stamps;
    shard->newest = 0;
}

static void end_piece(Writer *writer, Shard *shard, bool has_more)
{
    if (shard->batch.filled == 0)
        return;
    const GByteArray *record = fs_batch_end(&shard->batch);
    Piece piece = {fs_shard_subject(writer->link, (size_t)(shard - writer->shards)),
                   g_bytes_new(record->data, record->len), shard->newest / 1000, has_more};
    g_array_append_val(writer->pieces, piece);
    begin_piece(writer, shard);
}

static bool begin(FsInboxWriter *base, bool *is_new, GError **error G_GNUC_UNUSED)
{
    Writer *writer = (Writer *)base;
    *is_new = !writer->opened || g_get_monotonic_time() - writer->opened > LONGEST_SEGMENT;
    if (*is_new) {
        writer->opened = g_get_monotonic_time();
        g_byte_array_set_size(writer->names, 0);
        g_array_set_size(writer->series, 0);
    }
    /* The last record may have been given up. */
    for (size_t i = 0; i < writer->count; i++)
        begin_piece(writer, &writer->shards[i]);
    g_clear_pointer(&writer->pieces, g_array_unref);
    writer->pieces = g_array_new(false, false, sizeof(Piece));
    g_array_set_clear_func(writer->pieces, piece_clear);
    return true;
}

static uint32_t name_series(FsInboxWriter *base, FsSeriesName name)
{
    Writer *writer = (Writer *)base;
    Series series = {writer->names->len,
                     .shard = (uint32_t)fs_shard_of(name.datacenter, name.cluster, writer->count)};
    fs_batch_spell(writer->names, name);
    series.size = writer->names->len - series.name;
    return g_array_append_val(writer->series, series)->len - 1;
}

static void add(FsInboxWriter *base, uint32_t number, int64_t milliseconds, double value)
{
    Writer *writer = (Writer *)base;
    Series *series = &g_array_index(writer->series, Series, number);
    Shard *shard = &writer->shards[series->shard];
    if (shard->batch.names->len + shard->batch.filled > MOST_RECORD_BYTES)
        end_piece(writer, shard, true);
    if (series->stamp != shard->stamp) {
        g_byte_array_append(shard->batch.names, writer->names->data + series->name, series->size);
        series->number = shard->batch.series++;
        series->stamp = shard->stamp;
    }
    fs_batch_add(&shard->batch, series->number, milliseconds, value);
    shard->newest = MAX(shard->newest, milliseconds);
}

static void *end(FsInboxWriter *base, GError **error G_GNUC_UNUSED)
{
    Writer *writer = (Writer *)base;
    for (size_t i = 0; i < writer->count; i++)
        end_piece(writer, &writer->shards[i], false);
    return g_steal_pointer(&writer->pieces);
}

static natsMsg *message_of(const Piece *piece)
{
    g_autoptr(GByteArray) packed = g_byte_array_new();
    fs_wire_pack(&(FsWire){.out = packed, .is_hasty = true}, g_bytes_get_data(piece->record, NULL),
                 g_bytes_get_size(piece->record));
    natsMsg *message = fs_message_new(piece->subject, NULL, packed->data, packed->len);
    fs_message_set_number(message, FS_NEWEST_HEADER, (uint64_t)piece->newest);
    if (piece->has_more)
        fs_message_set_number(message, FS_MORE_HEADER, true);
    return message;
}

/* A sender tries again, and samples that come twice do no harm. So this tries only once. */
static bool sync_pieces(FsInboxWriter *base, void *receipt, GError **error)
{
    g_autoptr(GArray) pieces = receipt;
    g_autoptr(GPtrArray) messages = g_ptr_array_new_with_free_func((GDestroyNotify)natsMsg_Destroy);
    for (size_t i = 0; i < pieces->len; i++)
        g_ptr_array_add(messages, message_of(&g_array_index(pieces, Piece, i)));
    return fs_nats_publish_all(((Writer *)base)->link, (natsMsg *const *)messages->pdata,
                               messages->len, error);
}

static void trim(FsInboxWriter *base G_GNUC_UNUSED, int64_t segment G_GNUC_UNUSED) {}

static void close_writer(FsInboxWriter *base, bool is_spent G_GNUC_UNUSED)
{
    Writer *writer = (Writer *)base;
    for (size_t i = 0; i < writer->count; i++)
        fs_batch_clear(&writer->shards[i].batch);
    g_byte_array_unref(writer->names);
    g_array_unref(writer->series);
    g_clear_pointer(&writer->pieces, g_array_unref);
    g_free(writer);
}

FsInboxWriter *fs_shard_writer_open(const FsShelf *shelf)
{
    static const FsInboxOperations operations = {begin,       name_series, add,         end,
                                                 sync_pieces, trim,        close_writer};
    size_t count = fs_shelf_shards(shelf);
    Writer *writer = g_malloc(sizeof *writer + count * sizeof(Shard));
    *writer = (Writer){{&operations},
                       fs_shelf_link(shelf),

                       .names = g_byte_array_new(),
                       .series = g_array_new(false, false, sizeof(Series)),
                       .count = count};
    for (size_t i = 0; i < count; i++)
        writer->shards[i] = (Shard){fs_batch_new(), ++writer->stamps, 0};
    return &writer->base;
}
