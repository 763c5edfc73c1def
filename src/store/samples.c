/* A chunk is tables, and then a 0. A table is neighbouring series that share their times: its rows,
 * the place of its first series, how many there are, the times, and the values of each. */
#include "store/samples.h"

#include <inttypes.h>
#include <math.h>

#include "store/columns.h"
#include "store/entry.h"

enum { CHUNK_CELLS = 4096, LONGEST_SPAN_DAYS = 1 << 17, MOST_ROWS = 1 << 28 };

static int64_t common_multiple(int64_t a, int64_t b)
{
    int64_t divisor = a;
    for (int64_t rest = b; rest;) {
        int64_t next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    return a / MAX(divisor, 1) * b;
}

int64_t fs_chunk_span(const FsGridCursor *cursors, size_t count)
{
    const int64_t longest = (int64_t)LONGEST_SPAN_DAYS * FS_DAY;
    int64_t span = FS_DAY, finest = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        span = MIN(common_multiple(span, cursors[i].step), longest);
        finest = MIN(finest, cursors[i].step);
    }
    while (4 * span < 3 * CHUNK_CELLS * finest && 2 * span <= longest)
        span *= 2;
    return span;
}

size_t fs_chunk_of(const FsStoredNode *node, int64_t time)
{
    size_t place = node->chunks->len - 1;
    while (place > 0 &&
           g_array_index(node->chunks, FsChunk, place).number > fs_floor_div(time, node->span))
        place--;
    return place;
}

size_t fs_checkpoint_before(const FsStoredNode *node, size_t chunk)
{
    while (chunk > 0 && !g_array_index(node->chunks, FsChunk, chunk).has_checkpoint)
        chunk--;
    return chunk;
}

static char *key_of(const char *kind, const char *node, int64_t number)
{
    return g_strdup_printf("%s/%" PRId64 "/%s", kind, number, node);
}

typedef struct {
    const FsNode *node;
    FsTime start, end;
    uint64_t samples;
} Writing;

static size_t count_samples(const double *values, size_t count)
{
    size_t samples = 0;
    for (size_t i = 0; i < count; i++)
        samples += !isnan(values[i]);
    return samples;
}

static void write_chunk(FsWire *wire, void *data)
{
    Writing *writing = data;
    const FsSeries *all = (const FsSeries *)writing->node->series->data;
    for (size_t first = 0, end; first < writing->node->series->len; first = end) {
        for (end = first + 1;
             end < writing->node->series->len && all[end].times == all[first].times;)
            end++;
        size_t row = fs_series_find(&all[first], writing->start);
        size_t rows = fs_series_find(&all[first], writing->end) - row;
        if (rows == 0)
            continue;
        fs_wire_integer(wire, (int64_t)rows);
        fs_wire_integer(wire, (int64_t)first);
        fs_wire_integer(wire, (int64_t)(end - first));
        fs_times_write(wire, all[first].times + row, rows);
        for (size_t i = first; i < end; i++) {
            fs_values_write(wire, all[i].values + row, rows);
            writing->samples += count_samples(all[i].values + row, rows);
        }
    }
    fs_wire_integer(wire, 0);
}

bool fs_samples_write(FsShelf *shelf, const FsNode *node, int64_t span, FsChunk *chunk,
                      GError **error)
{
    g_autofree char *key = key_of("samples", node->name, chunk->number);
    Writing writing = {node, fs_time_of(chunk->number * span),
                       fs_time_of((chunk->number + 1) * span), 0};
    bool done = fs_entry_write(shelf, key, FS_ENTRY_PLAIN, write_chunk, &writing, error);
    chunk->samples = writing.samples;
    return done;
}

/* A series' share of one chunk. */
typedef struct {
    const FsTime *times;
    double *values;
    size_t rows;
} Piece;

typedef struct {
    size_t stored_count;
    const int32_t *places; /* for each stored series, its place among the wanted, or -1 */
    Piece *pieces;         /* for each wanted series */
    FsNode *keeper;
} Reading;

static void read_chunk(FsWire *wire, void *data)
{
    Reading *reading = data;
    for (size_t rows; (rows = (size_t)fs_wire_integer(wire, 0)) != 0;) {
        size_t first = (size_t)fs_wire_integer(wire, 0), count = fs_wire_count(wire, 0);
        if (!fs_wire_expect(wire, rows <= MOST_ROWS && first < reading->stored_count &&
                                      count <= reading->stored_count - first))
            return;
        FsTime *times = fs_node_keep(reading->keeper, g_new(FsTime, rows));
        fs_times_read(wire, times, rows);
        for (const int32_t *place = reading->places + first;
             place < reading->places + first + count; place++) {
            if (*place < 0) {
                fs_values_skip(wire);
                continue;
            }
            reading->pieces[*place] =
                (Piece){times, fs_node_keep(reading->keeper, g_new(double, rows)), rows};
            fs_values_read(wire, reading->pieces[*place].values, rows);
        }
    }
}

/* `pieces` has a row of `count` for each chunk. A series shares its neighbour's times if it can. */
static void join_pieces(FsNode *node, const Piece *pieces, size_t chunks, size_t count)
{
    FsSeries *all = (FsSeries *)node->series->data;
    for (size_t i = 0; i < count; i++) {
        bool shares = i > 0;
        for (const Piece *piece = pieces + i; piece < pieces + chunks * count; piece += count) {
            all[i].count += piece->rows;
            shares = shares && piece->times == piece[-1].times;
        }
        FsTime *times = shares ? NULL : fs_node_keep(node, g_new(FsTime, all[i].count + 1));
        double *values = fs_node_keep(node, g_new(double, all[i].count + 1));
        all[i].times = shares ? all[i - 1].times : times;
        all[i].values = values;
        for (const Piece *piece = pieces + i; piece < pieces + chunks * count; piece += count) {
            if (piece->rows > 0 && times)
                times = mempcpy(times, piece->times, piece->rows * sizeof *times);
            if (piece->rows > 0)
                values = mempcpy(values, piece->values, piece->rows * sizeof *values);
        }
    }
}

FsNode *fs_samples_read(FsShelf *shelf, const FsStoredNode *stored, size_t first, size_t end,
                        const uint32_t *wanted, size_t count, GError **error)
{
    const FsNodeRecord *record = stored->record;
    count = wanted ? count : record->series_count;
    g_autoptr(FsNode) node = fs_node_new(record->name, record->datacenter, record->cluster);
    g_autofree int32_t *places = g_new(int32_t, record->series_count);
    memset(places, -1, record->series_count * sizeof *places);
    for (size_t i = 0; i < count; i++) {
        const FsSeriesRecord *series = &record->series[wanted ? wanted[i] : i];
        places[series - record->series] = (int32_t)i;
        FsSeries empty = {.metric = fs_node_keep(node, g_strdup(series->metric)),
                          .unit = fs_node_keep(node, g_strdup(series->unit))};
        g_array_append_val(node->series, empty);
    }

    g_autoptr(FsNode) keeper = fs_node_new("", "", "");
    g_autofree Piece *pieces = g_new0(Piece, (end - first + 1) * count + 1);
    for (size_t i = first; i < end; i++) {
        g_autofree char *key =
            key_of("samples", record->name, g_array_index(stored->chunks, FsChunk, i).number);
        Reading reading = {record->series_count, places, pieces + (i - first) * count, keeper};
        if (!fs_entry_read(shelf, key, FS_ENTRY_PLAIN, read_chunk, &reading, NULL, error))
            return NULL;
    }
    join_pieces(node, pieces, end - first, count);
    return g_steal_pointer(&node);
}

static void pass_checkpoint(FsWire *wire, void *data)
{
    for (GByteArray **part = data; part < (GByteArray **)data + 2; part++) {
        size_t size = fs_wire_count(wire, (*part)->len);
        if (!wire->out)
            g_byte_array_set_size(*part, (guint)size);
        fs_wire_raw(wire, (*part)->data, size);
    }
}

bool fs_checkpoint_write(FsShelf *shelf, const char *node, int64_t number,
                         const GByteArray *scoring, const GByteArray *watch, GError **error)
{
    g_autofree char *key = key_of("checkpoint", node, number);
    return fs_entry_write(shelf, key, FS_ENTRY_PACKED, pass_checkpoint,
                          (const GByteArray *[]){scoring, watch}, error);
}

bool fs_checkpoint_read(FsShelf *shelf, const char *node, int64_t number, GByteArray *scoring,
                        GByteArray *watch, GError **error)
{
    g_autofree char *key = key_of("checkpoint", node, number);
    return fs_entry_read(shelf, key, FS_ENTRY_PACKED, pass_checkpoint,
                         (GByteArray *[]){scoring, watch}, NULL, error);
}

bool fs_chunks_remove(FsShelf *shelf, const FsStoredNode *node, size_t first, GError **error)
{
    for (size_t i = first; i < node->chunks->len; i++) {
        int64_t number = g_array_index(node->chunks, FsChunk, i).number;
        g_autofree char *samples = key_of("samples", node->record->name, number);
        g_autofree char *checkpoint = key_of("checkpoint", node->record->name, number);
        if (!fs_entry_remove(shelf, samples, error) || !fs_entry_remove(shelf, checkpoint, error))
            return false;
    }
    return true;
}
