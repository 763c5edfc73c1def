#include "report/export.h"

#include <math.h>

#include "base/error.h"
#include "base/number.h"
#include "base/parallel.h"
#include "base/relay.h"
#include "input/column_names.h"
#include "report/text.h"
#include "store/format_1.h"
#include "store/overview.h"
#include "store/samples.h"

enum { STAMP_SIZE = FS_TIME_TEXT_SIZE + 10 };

typedef struct {
    FsShelf *shelf;
    GArray *members;      /* of FsMember, in order of arrival */
    const FsFormat1 *old; /* in their place, for a store that is not upgraded */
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

/* Sets `own` to the node if it had to be read. */
static const FsStoredNode *node_at(const Export *export, size_t index, FsStoredNode **own,
                                   GError **error)
{
    if (export->old)
        return export->old->nodes->pdata[index];
    return *own = fs_stored_node_read(export->shelf,
                                      g_array_index(export->members, FsMember, index).name, error);
}

static bool export_node(size_t index, void *context, GError **error)
{
    const Export *export = context;
    g_autoptr(FsStoredNode) own = NULL;
    const FsStoredNode *stored = node_at(export, index, &own, error);
    g_autoptr(GString) text = g_string_new(NULL);
    bool done = stored;
    for (size_t chunk = 0; done && chunk < stored->chunks->len; chunk++) {
        g_autoptr(FsNode) node =
            fs_samples_read(export->shelf, stored, chunk, chunk + 1, NULL, 0, error);
        if ((done = node))
            append_rows(export, node, index, text);
    }
    int failure = fs_relay_finish(export->relay, index, text);
    return done && (!failure || fs_fail(error, FS_ERROR_SYSTEM, "cannot write standard output: %s",
                                        g_strerror(failure)));
}

static bool export_nodes(Export export, size_t count, int threads, FILE *out, GError **error)
{
    for (size_t i = 0; i < count; i++) {
        g_autoptr(FsStoredNode) own = NULL;
        const FsStoredNode *stored = node_at(&export, i, &own, error);
        if (!stored)
            return false;
        const FsNodeRecord *node = stored->record;
        export.has_places |= *node->datacenter || *node->cluster;
        for (size_t j = 0; j < node->series_count; j++)
            export.has_units |= has_own_unit(node->series[j].metric, node->series[j].unit);
    }
    fprintf(out, "timestamp,node,metric,value%s%s\n",
            export.has_places ? ",datacenter,cluster" : "", export.has_units ? ",unit" : "");
    g_autoptr(FsRelay) relay = fs_relay_new(out);
    export.relay = relay;
    return fs_parallel_for(count, threads, export_node, &export, error);
}

static int by_arrival(const void *left, const void *right)
{
    const FsMember *a = left, *b = right;
    return (a->arrival > b->arrival) - (a->arrival < b->arrival);
}

bool fs_export(FsShelf *shelf, int threads, FILE *out, GError **error)
{
    if (!shelf->to->begin(shelf, false, error))
        return false;
    if (shelf->format == 1) {
        g_autoptr(FsFormat1) old = fs_format_1_read(shelf, error);
        return old && export_nodes((Export){.shelf = shelf, .old = old}, old->nodes->len, threads,
                                   out, error);
    }
    g_autoptr(FsOverview) overview = fs_overview_read(shelf, error);
    if (!overview)
        return false;
    g_autoptr(GPtrArray) rosters = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GArray) members = g_array_new(false, false, sizeof(FsMember));
    for (size_t i = 0; i < overview->partitions->len; i++) {
        GArray *roster = fs_roster_read(shelf, fs_overview_partition(overview, i), error);
        if (!roster)
            return false;
        g_ptr_array_add(rosters, roster);
        g_array_append_vals(members, roster->data, roster->len);
    }
    g_array_sort(members, by_arrival);
    return export_nodes((Export){.shelf = shelf, .members = members}, members->len, threads, out,
                        error);
}
