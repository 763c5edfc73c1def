#include "prometheus/matrix.h"

#include <math.h>
#include <string.h>
#include <yajl/yajl_parse.h>

#include "base/error.h"

/* {"data": {"result": [{"metric": {...}, "values": [[time, "value"], ...]}, ...]}} */
enum { TOP = 1, DATA, RESULT, SERIES, MEMBER, SAMPLE, DEEPEST = 16 };

typedef enum { OTHER, IN_DATA, IN_REMARKS, IN_STATUS, IN_RESULT, IN_METRIC, IN_VALUES } Key;

typedef struct {
    FsMatrixReader reader;
    int depth;
    Key keys[DEEPEST + 1]; /* the last at each depth */
    bool has_succeeded;
    size_t items;
    GStringChunk *texts;
    GArray *labels, *times, *values;
    const char *label;
    double seconds;
    GError **error;
} Reading;

static bool is(const unsigned char *text, size_t size, const char *word)
{
    return size == strlen(word) && memcmp(text, word, size) == 0;
}

static bool in_series(const Reading *reading, Key key, int depth)
{
    return reading->depth == depth && reading->keys[SERIES] == key &&
           reading->keys[DATA] == IN_RESULT && reading->keys[TOP] == IN_DATA;
}

static const char *keep(Reading *reading, const unsigned char *text, size_t size)
{
    return g_string_chunk_insert_len(reading->texts, (const char *)text, (gssize)size);
}

static int on_key(void *context, const unsigned char *text, size_t size)
{
    static const struct {
        const char *word;
        Key key;
    } keys[] = {{"data", IN_DATA},     {"warnings", IN_REMARKS}, {"infos", IN_REMARKS},
                {"status", IN_STATUS}, {"result", IN_RESULT},    {"metric", IN_METRIC},
                {"values", IN_VALUES}};
    Reading *reading = context;
    if (in_series(reading, IN_METRIC, MEMBER))
        reading->label = keep(reading, text, size);
    reading->keys[reading->depth] = OTHER;
    for (size_t i = 0; i < G_N_ELEMENTS(keys); i++)
        if (is(text, size, keys[i].word))
            reading->keys[reading->depth] = keys[i].key;
    return true;
}

static double number_of(const char *text, size_t size)
{
    char copy[64];
    if (size >= sizeof copy) {
        g_autofree char *longer = g_strndup(text, size);
        return g_ascii_strtod(longer, NULL);
    }
    *(char *)mempcpy(copy, text, size) = '\0';
    return g_ascii_strtod(copy, NULL);
}

static int on_number(void *context, const char *text, size_t size)
{
    ((Reading *)context)->seconds = number_of(text, size);
    return true;
}

static int on_text(void *context, const unsigned char *text, size_t size)
{
    Reading *reading = context;
    if (in_series(reading, IN_VALUES, SAMPLE)) {
        double value = number_of((const char *)text, size);
        if (isfinite(value) && fabs(reading->seconds) < 9e9) {
            g_array_append_val(reading->times,
                               (FsTime){llround(reading->seconds * 1000) * 1000000});
            g_array_append_val(reading->values, value);
        }
    } else if (in_series(reading, IN_METRIC, MEMBER) && reading->label) {
        g_array_append_val(reading->labels, ((FsLabel){reading->label, keep(reading, text, size)}));
    } else if (reading->depth == TOP && reading->keys[TOP] == IN_STATUS) {
        reading->has_succeeded = is(text, size, "success");
    } else if (reading->depth == DATA && reading->keys[TOP] == IN_REMARKS) {
        reading->reader.remark(keep(reading, text, size), reading->reader.context);
    } else if (reading->depth == DATA && reading->keys[TOP] == IN_DATA) {
        reading->items++;
    }
    return true;
}

static int on_open(void *context)
{
    Reading *reading = context;
    if (++reading->depth > DEEPEST)
        return false;
    reading->keys[reading->depth] = OTHER;
    return true;
}

static int on_close(void *context)
{
    ((Reading *)context)->depth--;
    return true;
}

static int on_close_object(void *context)
{
    Reading *reading = context;
    if (!in_series(reading, reading->keys[SERIES], SERIES))
        return on_close(context);
    size_t count = reading->times->len;
    bool done = reading->reader.series((FsLabel *)reading->labels->data, reading->labels->len,
                                       g_memdup2(reading->times->data, count * sizeof(FsTime)),
                                       g_memdup2(reading->values->data, count * sizeof(double)),
                                       count, reading->reader.context, reading->error);
    reading->labels->len = reading->times->len = reading->values->len = 0;
    reading->label = NULL;
    g_string_chunk_clear(reading->texts);
    return done && on_close(context);
}

bool fs_matrix_read(const char *json, size_t size, FsMatrixReader reader, size_t *items,
                    GError **error)
{
    static const yajl_callbacks callbacks = {.yajl_number = on_number,
                                             .yajl_string = on_text,
                                             .yajl_start_map = on_open,
                                             .yajl_map_key = on_key,
                                             .yajl_end_map = on_close_object,
                                             .yajl_start_array = on_open,
                                             .yajl_end_array = on_close};
    g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
    g_autoptr(GArray) labels = g_array_sized_new(false, false, sizeof(FsLabel), 1); /* never NULL */
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(FsTime)),
                      values = g_array_new(false, false, sizeof(double));
    GError *cause = NULL;
    Reading reading = {reader,         .texts = texts,   .labels = labels,
                       .times = times, .values = values, .error = &cause};
    yajl_handle parser = yajl_alloc(&callbacks, NULL, &reading);
    bool is_read = yajl_parse(parser, (const unsigned char *)json, size) == yajl_status_ok &&
                   yajl_complete_parse(parser) == yajl_status_ok && reading.has_succeeded;
    yajl_free(parser);
    *items = reading.items;
    if (cause)
        g_propagate_error(error, cause);
    return !cause && (is_read || fs_fail(error, FS_ERROR_INPUT,
                                         "its answer is not that of the Prometheus API; is the URL "
                                         "that of the server itself?"));
}
