#include "report/inspection.h"

#include <math.h>

#include "base/number.h"
#include "report/json_writer.h"
#include "report/listing.h"
#include "report/text.h"
#include "series/step.h"

enum { MOST_SHAPES = 5, SHOWN_DIGITS = 6 };

typedef struct {
    const char *node, *datacenter, *cluster, *metric, *unit;
    uint64_t samples;
    int64_t first, last, step; /* seconds */
    double least, most;
} Summary;

static Summary summarise(const FsSeries *series)
{
    Summary summary = {.least = INFINITY, .most = -INFINITY};
    for (size_t i = 0; i < series->count; i++) {
        if (isnan(series->values[i]))
            continue;
        summary.last = fs_time_seconds(series->times[i]);
        if (summary.samples++ == 0)
            summary.first = summary.last;
        summary.least = MIN(summary.least, series->values[i]);
        summary.most = MAX(summary.most, series->values[i]);
    }
    return summary;
}

static void add_node(FsInspection *inspection, const FsNode *node, size_t top)
{
    inspection->nodes++;
    for (guint i = 0; i < node->series->len; i++) {
        const FsSeries *series = &g_array_index(node->series, FsSeries, i);
        Summary summary = summarise(series);
        inspection->samples += summary.samples;
        if (inspection->series++ >= top)
            continue;
        summary.node = g_string_chunk_insert_const(inspection->texts, node->name);
        summary.datacenter = g_string_chunk_insert_const(inspection->texts, node->datacenter);
        summary.cluster = g_string_chunk_insert_const(inspection->texts, node->cluster);
        summary.metric = g_string_chunk_insert_const(inspection->texts, series->metric);
        summary.unit = g_string_chunk_insert_const(inspection->texts, series->unit);
        summary.step = fs_series_step(series);
        g_array_append_val(inspection->listed, summary);
    }
}

static int by_order(const void *left, const void *right)
{
    const FsSkipped *a = left, *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

bool fs_inspect(FsInspection *inspection, FsInput *input, size_t top, GError **error)
{
    *inspection = (FsInspection){.listed = g_array_new(false, false, sizeof(Summary)),
                                 .shapes = g_array_new(false, false, sizeof(FsSkipped)),
                                 .texts = g_string_chunk_new(4096)};
    for (size_t index = 0; index < fs_input_count(input); index++) {
        g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func((GDestroyNotify)fs_node_free);
        if (!fs_input_load(input, index, nodes, error))
            return false;
        for (guint i = 0; i < nodes->len; i++)
            add_node(inspection, nodes->pdata[i], top);
    }
    const GArray *shapes = fs_input_shapes(input);
    g_array_sort(g_array_append_vals(inspection->shapes, shapes->data, shapes->len), by_order);
    return true;
}

void fs_inspection_clear(FsInspection *inspection)
{
    g_clear_pointer(&inspection->listed, g_array_unref);
    g_clear_pointer(&inspection->shapes, g_array_unref);
    g_clear_pointer(&inspection->texts, g_string_chunk_free);
}

/* Each heading, and then its text. */
static GStrv split_shape(const FsSkipped *shape)
{
    return g_strsplit_set(shape->what, "\t\n", -1);
}

static void print_shape(const FsSkipped *shape, FILE *out)
{
    char number[FS_COUNT_TEXT_SIZE];
    g_autoptr(GString) text = g_string_new(NULL);
    fs_text_append_printable(text, shape->first);
    if (shape->count > 1)
        g_string_append_printf(text, ", and %s more like it",
                               fs_text_count(shape->count - 1, number));
    g_auto(GStrv) parts = split_shape(shape);
    for (char **part = parts; part[0] && part[1]; part += 2) {
        g_string_append_printf(text, "\n  %-17s", part[0]);
        fs_text_append_printable(text, part[1]);
    }
    fprintf(out, "%s\n\n", text->str);
}

static void list_series(FsListing *listing, const Summary *series)
{
    char samples[FS_COUNT_TEXT_SIZE], step[FS_DURATION_TEXT_SIZE], first[FS_TIME_TEXT_SIZE],
        last[FS_TIME_TEXT_SIZE], least[FS_NUMBER_TEXT_SIZE + 1], most[FS_NUMBER_TEXT_SIZE + 1];
    *fs_number_write(least, series->least, SHOWN_DIGITS) = '\0';
    *fs_number_write(most, series->most, SHOWN_DIGITS) = '\0';
    g_autofree char *place = g_build_path("/", series->datacenter, series->cluster, NULL);
    g_autofree char *node = g_strdup_printf(*place ? "%s (%s)" : "%s%s", series->node, place);
    g_autofree char *values =
        g_strdup_printf("%s to %s%s%s", least, most, *series->unit ? " " : "", series->unit);
    fs_listing_add(listing,
                   (const char *[]){node, series->metric, fs_text_count(series->samples, samples),
                                    series->step ? fs_duration_describe(series->step, step) : "",
                                    fs_time_format(series->first, first),
                                    fs_time_format(series->last, last), values});
}

void fs_inspection_table(const FsInspection *inspection, FILE *out)
{
    const GArray *shapes = inspection->shapes, *listed = inspection->listed;
    for (guint i = 0; i < MIN(shapes->len, MOST_SHAPES); i++)
        print_shape(&g_array_index(shapes, FsSkipped, i), out);
    if (shapes->len > MOST_SHAPES)
        fprintf(out, "Other kinds of table: %u. --format json lists all.\n\n",
                shapes->len - MOST_SHAPES);
    g_auto(FsListing) listing = fs_listing_new(
        (const char *[]){"NODE", "METRIC", "SAMPLES", "STEP", "FIRST", "LAST", "VALUES", NULL});
    for (guint i = 0; i < listed->len; i++)
        list_series(&listing, &g_array_index(listed, Summary, i));
    fs_listing_print(&listing, out);
    char counts[3][FS_COUNT_TEXT_SIZE];
    fprintf(out, "\nNodes: %s. Series: %s%s. Samples: %s.\n",
            fs_text_count(inspection->nodes, counts[0]),
            fs_text_count(inspection->series, counts[1]),
            inspection->series > listed->len ? " (--top lists more)" : "",
            fs_text_count(inspection->samples, counts[2]));
}

static void write_exact(yajl_gen json, const char *name, double value)
{
    char digits[FS_NUMBER_TEXT_SIZE + 1];
    *fs_number_write_exact(digits, value) = '\0';
    fs_json_digits(json, name, digits);
}

static void write_shape(yajl_gen json, const FsSkipped *shape)
{
    fs_json_open_object(json, NULL);
    fs_json_text(json, "first", shape->first);
    fs_json_integer(json, "count", (int64_t)shape->count);
    g_auto(GStrv) parts = split_shape(shape);
    for (char **part = parts; part[0] && part[1]; part += 2) {
        g_autofree char *key = g_strdelimit(g_ascii_strdown(part[0], -1), " ", '_');
        fs_json_text(json, key, part[1]);
    }
    yajl_gen_map_close(json);
}

static void write_series(yajl_gen json, const Summary *series)
{
    fs_json_open_object(json, NULL);
    fs_json_text(json, "node", series->node);
    fs_json_text(json, "datacenter", series->datacenter);
    fs_json_text(json, "cluster", series->cluster);
    fs_json_text(json, "metric", series->metric);
    fs_json_text(json, "unit", series->unit);
    fs_json_integer(json, "samples", (int64_t)series->samples);
    fs_json_integer(json, "step_seconds", series->step);
    fs_json_time(json, "from", series->first);
    fs_json_time(json, "to", series->last);
    write_exact(json, "min", series->least);
    write_exact(json, "max", series->most);
    yajl_gen_map_close(json);
}

void fs_inspection_json(const FsInspection *inspection, FILE *out)
{
    yajl_gen json = fs_json_begin(out);
    fs_json_open_object(json, "summary");
    fs_json_integer(json, "nodes", (int64_t)inspection->nodes);
    fs_json_integer(json, "series", (int64_t)inspection->series);
    fs_json_integer(json, "samples", (int64_t)inspection->samples);
    yajl_gen_map_close(json);
    fs_json_open_array(json, "tables");
    for (guint i = 0; i < inspection->shapes->len; i++)
        write_shape(json, &g_array_index(inspection->shapes, FsSkipped, i));
    yajl_gen_array_close(json);
    fs_json_open_array(json, "series");
    for (guint i = 0; i < inspection->listed->len; i++)
        write_series(json, &g_array_index(inspection->listed, Summary, i));
    yajl_gen_array_close(json);
    fs_json_end(json);
}
