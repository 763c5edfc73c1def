#include "report/export.h"

#include <math.h>

#include "base/error.h"
#include "base/number.h"
#include "base/parallel.h"
#include "base/relay.h"
#include "input/column_names.h"
#include "report/text.h"
#include "store/samples.h"

enum { STAMP_SIZE = FS_TIME_TEXT_SIZE + 10 };

typedef struct {
    FsShelf *shelf;
    const FsStored *stored;
    bool has_places, has_units;
    FsRelay *relay;
} Export;

/* A series' rows are its time, `before`, its value and `after`. */
typedef struct {
    const FsSeries *series;
    GString *before, *after;
    size_t next;
} Column;

static char *write_stamp(char *out, FsTime time)
{
    fs_time_format(fs_time_seconds(time), out);
    out += FS_TIME_TEXT_SIZE - 1;
    int64_t fraction = fs_floor_mod(time, FS_NANOSECONDS);
    int digits = 9;
    for (; fraction && fraction % 1000 == 0; digits -= 3)
        fraction /= 1000;
    return fraction ? out - 1 + g_snprintf(out - 1, 12, ".%0*dZ", digits, (int)fraction) : out;
}

static bool has_own_unit(const char *metric, const char *unit)
{
    FsCell named = fs_name_unit((FsCell){metric, strlen(metric)});
    return *unit && (named.length != strlen(unit) || memcmp(named.text, unit, named.length) != 0);
}

static Column column_for(const Export *export, const FsNode *node, const FsSeries *series)
{
    Column column = {series, g_string_new(","), g_string_new(NULL), 0};
    fs_text_append_exact_cell(column.before, node->name);
    fs_text_append_exact_cell(g_string_append_c(column.before, ','), series->metric);
    g_string_append_c(column.before, ',');
    if (export->has_places) {
        fs_text_append_exact_cell(g_string_append_c(column.after, ','), node->datacenter);
        fs_text_append_exact_cell(g_string_append_c(column.after, ','), node->cluster);
    }
    if (export->has_units)
        fs_text_append_exact_cell(g_string_append_c(column.after, ','), series->unit);
    g_string_append_c(column.after, '\n');
    return column;
}

static FsTime next_time(const Column *column)
{
    return column->next < column->series->count ? column->series->times[column->next] : INT64_MAX;
}

static void append_rows(const Export *export, const FsNode *node, size_t job, GString *text)
{
    size_t count = node->series->len;
    g_autofree Column *columns = g_new(Column, count);
    FsTime now = INT64_MAX;
    for (size_t i = 0; i < count; i++) {
        columns[i] = column_for(export, node, &g_array_index(node->series, FsSeries, i));
        now = MIN(now, next_time(&columns[i]));
    }
    for (FsTime next = INT64_MAX; now != INT64_MAX; now = next, next = INT64_MAX) {
        char stamp[STAMP_SIZE], number[FS_NUMBER_TEXT_SIZE];
        gssize stamp_length = write_stamp(stamp, now) - stamp;
        for (Column *column = columns; column < columns + count; column++) {
            double value = next_time(column) == now ? column->series->values[column->next++] : NAN;
            next = MIN(next, next_time(column));
            if (isnan(value))
                continue;
            g_string_append_len(text, stamp, stamp_length);
            g_string_append_len(text, column->before->str, (gssize)column->before->len);
            g_string_append_len(text, number, fs_number_write_exact(number, value) - number);
            g_string_append_len(text, column->after->str, (gssize)column->after->len);
        }
        fs_relay_offer(export->relay, job, text);
    }
    for (size_t i = 0; i < count; i++) {
        g_string_free(columns[i].before, true);
        g_string_free(columns[i].after, true);
    }
}

static bool export_node(size_t index, void *context, GError **error)
{
    const Export *export = context;
    const FsStoredNode *stored = export->stored->nodes->pdata[index];
    g_autoptr(GString) text = g_string_new(NULL);
    bool done = true;
    for (size_t chunk = 0; chunk < stored->chunks->len && done; chunk++) {
        g_autoptr(FsNode) node =
            fs_samples_read(export->shelf, stored, chunk, chunk + 1, NULL, 0, error);
        if ((done = node))
            append_rows(export, node, index, text);
    }
    int failure = fs_relay_finish(export->relay, index, text);
    return done && (!failure || fs_fail(error, FS_ERROR_SYSTEM, "cannot write standard output: %s",
                                        g_strerror(failure)));
}

bool fs_export(FsShelf *shelf, int threads, FILE *out, GError **error)
{
    g_autoptr(FsStored) stored =
        shelf->to->begin(shelf, false, error) ? fs_stored_load(shelf, error) : NULL;
    if (!stored)
        return false;
    g_autoptr(FsRelay) relay = fs_relay_new(out);
    Export export = {.shelf = shelf, .stored = stored, .relay = relay};
    for (size_t i = 0; i < stored->nodes->len; i++) {
        const FsNodeRecord *node = ((const FsStoredNode *)stored->nodes->pdata[i])->record;
        export.has_places |= *node->datacenter || *node->cluster;
        for (size_t j = 0; j < node->series_count; j++)
            export.has_units |= has_own_unit(node->series[j].metric, node->series[j].unit);
    }
    fprintf(out, "timestamp,node,metric,value%s%s\n",
            export.has_places ? ",datacenter,cluster" : "", export.has_units ? ",unit" : "");
    return fs_parallel_for(stored->nodes->len, threads, export_node, &export, error);
}
