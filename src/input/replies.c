/* A series is any object with the keys below, however deep it lies. So a reply that jq has
 * unwrapped, or a list of replies, reads like the reply itself. */
#include "input/replies.h"

#include <math.h>
#include <yajl/yajl_parse.h>

#include "input/column_names.h"
#include "input/legend_sets.h"
#include "input/number_column.h"
#include "input/span.h"
#include "input/time_text.h"

enum { DEEPEST = 32, WINDOW = 256 << 10, MOST_LABELS = 1000 };

typedef enum {
    OTHER,
    /* Of a series */
    METRIC,
    VALUES,
    VALUE,
    HISTOGRAMS,
    LABEL,
    ID,
    TIMESTAMPS,
    STATUS_CODE,
    DATAPOINTS,
    /* Of one of its Datapoints */
    TIMESTAMP,
    UNIT,
    AVERAGE,
    MAXIMUM,
    MINIMUM,
    SUM,
    SAMPLE_COUNT,
    /* Of the reply */
    WARNINGS,
    ERROR,
    NEXT_TOKEN,
    KEYS
} Key;

enum { STATISTICS = SAMPLE_COUNT - AVERAGE + 1 };

static const char *const key_names[KEYS] = {
    "",           "metric",     "values",      "value",     "histograms", "Label",    "Id",
    "Timestamps", "StatusCode", "Datapoints",  "Timestamp", "Unit",       "Average",  "Maximum",
    "Minimum",    "Sum",        "SampleCount", "warnings",  "error",      "NextToken"};

/* The series being read. */
typedef struct {
    int depth; /* of its object; 0 outside any */
    bool has_labels;
    const char *label_name, *legend, *id, *status, *unit;
    size_t item;  /* within a [time, value] */
    size_t width; /* values for each time: 1, or STATISTICS */
} Series;

/* A series of CloudWatch's, which is named once all are known. */
typedef struct {
    guint index;
    const char *legend, *id, *statistic, *status;
} Unnamed;

typedef struct {
    const FsLegends *legends;
    GArray *found, *unnamed;
    GArray *labels, *times, *values;
    Series series;
    FsTimeSpan span;
    int depth;
    Key keys[DEEPEST + 2]; /* the last at each depth; OTHER in an array */
    bool has_token;        /* since the last window began */
    char *fault;
    GError **error;
} Reader;

static int G_GNUC_PRINTF(2, 3) refuse(Reader *reader, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    reader->fault = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    return false;
}

static void skip(const Reader *reader, const char *what)
{
    const FsLegends *legends = reader->legends;
    fs_tally_add(legends->reading->skipped, what, 1, legends->order, "%s", legends->file);
}

static void remark(const Reader *reader, const char *kind, const char *start, const char *rest)
{
    const FsLegends *legends = reader->legends;
    fs_tally_add(legends->reading->remarks, kind, 1, legends->order, "%s: %s%s.", legends->file,
                 start, rest);
}

static Key member(const Reader *reader)
{
    return reader->series.depth ? reader->keys[reader->series.depth] : OTHER;
}

static int on_key(void *context, const unsigned char *bytes, size_t size)
{
    Reader *reader = context;
    FsCell text = {(const char *)bytes, size};
    Key key = KEYS - 1;
    while (key > OTHER && !fs_cell_is_one_of(text, (const char *[]){key_names[key], NULL}))
        key--;
    /* CloudWatch's messages have a "Value", and many things an "id". */
    if ((key == VALUE || key == ID) && *text.text != *key_names[key])
        key = OTHER;
    reader->has_token = true;
    if (member(reader) == METRIC && reader->depth > reader->series.depth)
        reader->series.label_name = fs_legends_keep(reader->legends, text.text, size);
    else if (!reader->series.depth && key >= METRIC && key <= DATAPOINTS)
        reader->series = (Series){.depth = reader->depth, .unit = "", .width = 1};
    reader->keys[reader->depth] = key;
    return true;
}

static int read_time(Reader *reader, FsCell text, FsTime *time)
{
    FsStamp stamp;
    bool is_read = fs_stamp_read(text.text, text.length, &stamp);
    *time = stamp.epoch;
    if (is_read &&
        (stamp.has_epoch || (stamp.has_zone && !stamp.either_order && fs_stamp_time(&stamp, time))))
        return true;
    g_autofree char *copy = g_strndup(text.text, text.length);
    return fs_time_parse(copy, reader->legends->reading->zone, time, NULL) ||
           refuse(reader, "%s is not a time", fs_excerpt(text.text, text.length).text);
}

static int read_value(Reader *reader, FsCell text, double *value)
{
    char mark;
    FsCellKind kind = fs_cell_number(text, value, &mark);
    if (kind == FS_CELL_INFINITE)
        skip(reader, "infinite values");
    return (kind <= FS_CELL_INFINITE && mark != ',') ||
           refuse(reader, "%s is not a number", fs_excerpt(text.text, text.length).text);
}

static void *extend(GArray *array)
{
    g_array_set_size(array, array->len + 1);
    return array->data + (array->len - 1) * (size_t)FS_SHEET_CELL;
}

static int read_datapoint(Reader *reader, Key key, FsCell text)
{
    size_t row = reader->values->len / STATISTICS;
    if (row == 0 || reader->series.width != STATISTICS)
        return true;
    if (key == UNIT && !fs_cell_is_one_of(text, (const char *[]){"None", "Count", NULL}))
        reader->series.unit = fs_legends_keep(reader->legends, text.text, text.length);
    if (key == TIMESTAMP)
        return read_time(reader, text, extend(reader->times));
    return key < AVERAGE || key > SAMPLE_COUNT ||
           read_value(
               reader, text,
               &g_array_index(reader->values, double, (row - 1) * STATISTICS + key - AVERAGE));
}

static int read_member(Reader *reader, Key key, int below, FsCell text)
{
    Series *series = &reader->series;
    bool is_pair = (key == VALUES && below == 2) || (key == VALUE && below == 1);
    if ((key == TIMESTAMPS && below == 1) || (is_pair && series->item++ == 0))
        return read_time(reader, text, extend(reader->times));
    if ((key == VALUES && below == 1) || is_pair)
        return read_value(reader, text, extend(reader->values));
    if (key == DATAPOINTS && below == 2)
        return read_datapoint(reader, reader->keys[reader->depth], text);
    if (key == METRIC && below == 1 && series->label_name) {
        FsLegendLabel label = {series->label_name,
                               fs_legends_keep(reader->legends, text.text, text.length)};
        g_array_append_val(reader->labels, label);
        return reader->labels->len <= MOST_LABELS ||
               refuse(reader, "a series has more than %d labels", MOST_LABELS);
    }
    const char **word = key == LABEL         ? &series->legend
                        : key == ID          ? &series->id
                        : key == STATUS_CODE ? &series->status
                                             : NULL;
    if (word && below == 0)
        *word = fs_legends_keep(reader->legends, text.text, text.length);
    return true;
}

static int on_number(void *context, const char *bytes, size_t size)
{
    Reader *reader = context;
    reader->has_token = true;
    if (reader->series.depth)
        return read_member(reader, member(reader), reader->depth - reader->series.depth,
                           fs_cell_trim((FsCell){bytes, size}));
    if (size > 0 && reader->keys[1] == ERROR && reader->depth == 1)
        return refuse(reader, "the server answered with the error %s; run the query again",
                      fs_excerpt(bytes, size).text);
    if (size > 0 && reader->keys[1] == WARNINGS)
        remark(reader, "warnings", "the server warned: ", fs_excerpt(bytes, size).text);
    if (reader->keys[1] == NEXT_TOKEN && size > 0)
        remark(reader, "pages", "the reply has a NextToken, so it is one page of several", "");
    return true;
}

static int on_text(void *context, const unsigned char *bytes, size_t size)
{
    return on_number(context, (const char *)bytes, size);
}

static int on_null(void *context)
{
    return on_number(context, "", 0);
}

static int on_open(void *context)
{
    Reader *reader = context;
    Series *series = &reader->series;
    reader->has_token = true;
    if (++reader->depth > DEEPEST)
        return refuse(reader, "the JSON nests more than %d deep", DEEPEST);
    reader->keys[reader->depth] = OTHER;
    series->item = 0;
    series->has_labels |= member(reader) == METRIC;
    if (member(reader) == HISTOGRAMS && reader->depth == series->depth + 2)
        skip(reader, "native histograms");
    if (member(reader) == DATAPOINTS && reader->depth == series->depth + 2) {
        series->width = STATISTICS;
        for (int i = 0; i < STATISTICS; i++)
            *(double *)extend(reader->values) = NAN;
    }
    return true;
}

/* Stores one of each `width` values. */
static bool store(Reader *reader, size_t offset, FsShelf *shelf)
{
    size_t count = reader->times->len;
    g_auto(FsSheet) sheet = fs_sheet_new(2, count);
    for (size_t row = 0; row < count; row++) {
        double value = g_array_index(reader->values, double, row * reader->series.width + offset);
        *(FsTime *)fs_sheet_end(&sheet, 0) = g_array_index(reader->times, FsTime, row);
        *(double *)fs_sheet_end(&sheet, 1) = value;
        sheet.count += !isnan(value);
    }
    return fs_pool_store(reader->legends->reading->pool, &sheet, NULL, shelf, reader->error);
}

static int end_series(Reader *reader)
{
    const Series *series = &reader->series;
    if (reader->times->len * series->width != reader->values->len)
        return refuse(reader, "a series has %u times but %zu values; save the reply again",
                      reader->times->len, reader->values->len / series->width);
    fs_time_span_add(&reader->span, (FsTime *)reader->times->data, reader->times->len, NULL);
    guint first = reader->found->len;
    for (size_t offset = 0; offset < series->width; offset++) {
        FsReplySeries found = {.unit = offset == SAMPLE_COUNT - AVERAGE ? "" : series->unit};
        if (!store(reader, offset, &found.shelf))
            return false;
        if (found.shelf.rows == 0)
            continue;
        Unnamed unnamed = {reader->found->len, series->legend ? series->legend : "",
                           series->id ? series->id : "",
                           series->width > 1 ? key_names[AVERAGE + offset] : NULL, series->status};
        if (series->has_labels)
            found.name = fs_legend_of_labels(reader->legends, "", reader->labels);
        else
            g_array_append_val(reader->unnamed, unnamed);
        g_array_append_val(reader->found, found);
    }
    if (reader->found->len == first && (series->has_labels || series->legend))
        skip(reader, "series without samples");
    if (reader->found->len == first && series->status && !g_str_equal(series->status, "Complete"))
        remark(reader, "status", "CloudWatch gave no samples for a series, with the status ",
               series->status);
    reader->labels->len = reader->times->len = reader->values->len = 0;
    reader->series = (Series){0};
    return reader->found->len <= FS_MOST_NAMES ||
           refuse(reader, "holds more than %d series; split the query", FS_MOST_NAMES);
}

static int on_close(void *context)
{
    Reader *reader = context;
    reader->has_token = true;
    return reader->depth-- != reader->series.depth || end_series(reader);
}

/* Less any namespace: "AWS/EC2 i-0123abcd CPUUtilization". */
static const char *legend_of(const Reader *reader, const Unnamed *series)
{
    const char *space =
        g_str_has_prefix(series->legend, "AWS/") ? strchr(series->legend, ' ') : NULL;
    return space             ? space + strspn(space, " ")
           : *series->legend ? series->legend
           : *series->id     ? series->id
                             : reader->legends->title;
}

/* What the series of one legend have in common. */
typedef struct {
    guint index;
    const Unnamed *last;
    bool has_several_ids, has_several_statistics;
} Namesakes;

/* Queries may share a legend, and each page of a long reply repeats its series. */
static void name_series(Reader *reader)
{
    const Unnamed *all = (const Unnamed *)reader->unnamed->data;
    size_t count = reader->unnamed->len, distinct = 0;
    g_autoptr(GHashTable) legends = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, g_free);
    g_autofree FsSeriesName *names = g_new(FsSeriesName, count);
    for (size_t i = 0; i < count; i++) {
        const char *legend = legend_of(reader, &all[i]);
        Namesakes *same = g_hash_table_lookup(legends, legend);
        if (!same) {
            same = g_memdup2(&(Namesakes){.index = (guint)distinct, &all[i]}, sizeof *same);
            g_hash_table_insert(legends, (char *)legend, same);
            names[distinct++].metric = legend;
        }
        same->has_several_ids |= !g_str_equal(same->last->id, all[i].id);
        same->has_several_statistics |= same->last->statistic != all[i].statistic;
        same->last = &all[i];
    }
    FsLegends of_cloudwatch = *reader->legends;
    of_cloudwatch.names_resources = true;
    fs_legends_read_all(&of_cloudwatch, names, distinct);
    for (size_t i = 0; i < count; i++) {
        const Namesakes *same = g_hash_table_lookup(legends, legend_of(reader, &all[i]));
        FsSeriesName name = names[same->index];
        g_autoptr(GString) metric = g_string_new(name.metric);
        bool by_statistic = same->has_several_statistics && all[i].statistic;
        if (by_statistic || same->has_several_ids) {
            fs_label_append(g_string_append_c(metric, '{'), by_statistic ? "statistic" : "id",
                            by_statistic ? all[i].statistic : all[i].id);
            g_string_append_c(metric, '}');
        }
        name.metric = fs_legends_keep(reader->legends, metric->str, metric->len);
        g_array_index(reader->found, FsReplySeries, all[i].index).name = name;
        if (same->last == &all[i] && all[i].status && !g_str_equal(all[i].status, "Complete"))
            remark(reader, "status", "samples may be missing, as a series has the status ",
                   all[i].status);
    }
}

bool fs_replies_recognise(const FsText *text)
{
    static const char *const signs[] = {"\"MetricDataResults\"", "\"Timestamps\"", "\"Datapoints\"",
                                        "\"resultType\"",        "\"errorType\"",  "\"__name__\""};
    for (size_t i = 0; text->is_json && i < G_N_ELEMENTS(signs); i++)
        if (memmem(text->lines, text->length, signs[i], strlen(signs[i])))
            return true;
    return text->is_json && memmem(text->lines, text->length, "\"metric\"", 8) &&
           memmem(text->lines, text->length, "\"values\"", 8);
}

static uint64_t count_lines(const char *text, size_t length)
{
    uint64_t lines = 0;
    for (size_t at = 0; at < length; at++)
        lines += text[at] == '\n';
    return lines;
}

static bool parse(Reader *reader, yajl_handle parser, FsText *text, GError **error)
{
    for (size_t unfinished = 0;;) {
        reader->has_token = false;
        bool is_read =
            yajl_parse(parser, (unsigned char *)text->lines, text->length) == yajl_status_ok;
        size_t used = is_read ? text->length : MIN(yajl_get_bytes_consumed(parser), text->length);
        unfinished = reader->has_token ? 0 : unfinished + used;
        fs_text_drop(text, used, count_lines(text->lines, used));
        if (is_read && unfinished >= FS_LONGEST_LINE)
            is_read = refuse(reader, "a text is longer than %d MiB", FS_LONGEST_LINE >> 20);
        if (is_read && text->is_last &&
            (yajl_complete_parse(parser) != yajl_status_ok || reader->depth > 0))
            is_read =
                !reader->fault && refuse(reader, "the JSON is cut short; save the reply again");
        if (!is_read)
            return !*error &&
                   fs_fail_at(error, text->name, text->line, "%s",
                              reader->fault ? reader->fault
                                            : "the JSON is malformed; save the reply again");
        if (text->is_last)
            return true;
        /* yajl starts over with a long token at each call. */
        if (!fs_text_fill(text, MAX(WINDOW, unfinished), error))
            return false;
    }
}

bool fs_replies_read(FsText *text, const FsLegends *legends, GArray *series, GError **error)
{
    static const yajl_callbacks callbacks = {.yajl_null = on_null,
                                             .yajl_number = on_number,
                                             .yajl_string = on_text,
                                             .yajl_start_map = on_open,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_close,
                                             .yajl_start_array = on_open,
                                             .yajl_end_array = on_close};
    g_autoptr(GArray) unnamed = g_array_new(false, false, sizeof(Unnamed));
    g_autoptr(GArray) labels = g_array_new(false, false, sizeof(FsLegendLabel));
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(FsTime));
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    GError *cause = NULL;
    Reader reader = {legends, series, unnamed, labels, times, values, .error = &cause};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &reader);
    yajl_config(parser, yajl_allow_multiple_values, 1);
    bool is_read = parse(&reader, parser, text, &cause);
    yajl_free(parser);
    g_free(reader.fault);
    fs_time_span_remark(&reader.span, legends);
    if (is_read)
        name_series(&reader);
    else
        g_propagate_error(error, cause);
    return is_read;
}
