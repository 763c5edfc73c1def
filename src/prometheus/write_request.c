#include "prometheus/write_request.h"

#include <snappy-c.h>
#include <string.h>

#include "base/error.h"

enum { VARINT = 0, FIXED64 = 1, DELIMITED = 2, FIXED32 = 5 };

#define TAG(field, type) ((field) << 3 | (type))

enum {
    REQUEST_SERIES = TAG(1, DELIMITED),
    SERIES_LABEL = TAG(1, DELIMITED),
    SERIES_SAMPLE = TAG(2, DELIMITED),
    SERIES_HISTOGRAM = TAG(4, DELIMITED),
    LABEL_NAME = TAG(1, DELIMITED),
    LABEL_VALUE = TAG(2, DELIMITED),
    SAMPLE_VALUE = TAG(1, FIXED64),
    SAMPLE_TIME = TAG(2, VARINT),
};

typedef struct {
    uint64_t tag, number;
    FsSpan bytes;
} Field;

static inline bool take_varint(FsSpan *span, uint64_t *number)
{
    *number = 0;
    for (int shift = 0; span->at < span->end && shift < 64; shift += 7) {
        *number |= (uint64_t)(*span->at & 0x7f) << shift;
        if (*span->at++ < 0x80)
            return true;
    }
    return false;
}

/* False at the end, where `at` is NULL if the message is malformed. */
static inline bool take_field(FsSpan *span, Field *field)
{
    if (span->at == span->end)
        return false;
    bool is_sound = take_varint(span, &field->tag);
    uint64_t type = field->tag & 7, size = type == FIXED64 ? 8 : type == FIXED32 ? 4 : 0;
    if (type == VARINT || type == DELIMITED)
        is_sound = is_sound && take_varint(span, type == VARINT ? &field->number : &size);
    else
        is_sound &= size > 0;
    if (!is_sound || size > (uint64_t)(span->end - span->at)) {
        *span = (FsSpan){0};
        return false;
    }
    field->bytes = (FsSpan){span->at, span->at + size};
    span->at += size;
    return true;
}

static bool read_series(FsSpan span, FsWrittenSeries *series)
{
    *series = (FsWrittenSeries){{span.end, span.end}, {span.end, span.end}, 0};
    Field field;
    for (const uint8_t *start = span.at; take_field(&span, &field); start = span.at) {
        FsSpan *part = field.tag == SERIES_LABEL    ? &series->labels
                       : field.tag == SERIES_SAMPLE ? &series->samples
                                                    : NULL;
        if (part)
            *part = (FsSpan){MIN(part->at, start), span.at};
        series->histograms += field.tag == SERIES_HISTOGRAM;
    }
    return span.at;
}

bool fs_write_request_read(const void *body, size_t size, GByteArray *buffer, GArray *series,
                           GError **error)
{
    size_t length = 0;
    bool is_snappy = snappy_uncompressed_length(body, size, &length) == SNAPPY_OK;
    if (is_snappy && length > FS_MOST_UNPACKED_WRITE_BYTES)
        return fs_fail(error, FS_ERROR_INPUT,
                       "the request unpacks to over %d MiB; send fewer samples at once",
                       FS_MOST_UNPACKED_WRITE_BYTES >> 20);
    /* No element of snappy's makes more than 64 bytes out of 3. */
    if (!is_snappy || length > 22 * size ||
        snappy_uncompress(body, size,
                          (char *)g_byte_array_set_size(buffer, (guint)length + 1)->data,
                          &length) != SNAPPY_OK)
        return fs_fail(error, FS_ERROR_INPUT, "the body is not in snappy's block format");
    FsSpan span = {buffer->data, buffer->data + length};
    bool is_sound = true;
    for (Field field; is_sound && take_field(&span, &field);) {
        FsWrittenSeries one;
        if (field.tag == REQUEST_SERIES && (is_sound = read_series(field.bytes, &one)) &&
            (one.samples.at < one.samples.end || one.histograms))
            g_array_append_val(series, one);
    }
    return (is_sound && span.at) ||
           fs_fail(error, FS_ERROR_INPUT, "the body is not a WriteRequest of remote write 1.0");
}

bool fs_written_sample(FsSpan *samples, int64_t *milliseconds, double *value)
{
    Field sample, field;
    while (take_field(samples, &sample)) {
        if (sample.tag != SERIES_SAMPLE)
            continue;
        *milliseconds = 0;
        *value = 0;
        while (take_field(&sample.bytes, &field)) {
            if (field.tag == SAMPLE_VALUE)
                memcpy(value, field.bytes.at, sizeof *value);
            else if (field.tag == SAMPLE_TIME)
                *milliseconds = (int64_t)field.number;
        }
        *samples = sample.bytes.at ? *samples : (FsSpan){0};
        return samples->at;
    }
    return false;
}

const char *fs_written_labels(FsSpan span, char texts[FS_MOST_LABEL_BYTES],
                              FsLabel labels[FS_MOST_LABELS], size_t *count)
{
    /* Each text has at least two bytes before it in the message, so its copy has room for an end.
     */
    if (span.end - span.at > FS_MOST_LABEL_BYTES)
        return "its labels are over 16 KiB";
    bool has_name = false;
    *count = 0;
    for (Field label, field; take_field(&span, &label);) {
        if (label.tag != SERIES_LABEL)
            continue;
        FsLabel read = {"", ""};
        while (take_field(&label.bytes, &field)) {
            if (field.tag != LABEL_NAME && field.tag != LABEL_VALUE)
                continue;
            size_t size = (size_t)(field.bytes.end - field.bytes.at);
            if (!g_utf8_validate_len((const char *)field.bytes.at, size, NULL))
                return "a label is not UTF-8";
            *(field.tag == LABEL_NAME ? &read.name : &read.value) = texts;
            texts = mempcpy(texts, field.bytes.at, size);
            *texts++ = '\0';
        }
        if (!label.bytes.at || !*read.name)
            return "a label has no name";
        for (size_t i = 0; i < *count; i++)
            if (g_str_equal(labels[i].name, read.name))
                return "it has a label twice";
        if (*count == FS_MOST_LABELS)
            return "it has over 128 labels";
        has_name |= *read.value && g_str_equal(read.name, "__name__");
        labels[(*count)++] = read;
    }
    return has_name ? NULL : "it has no __name__";
}

static void put_varint(GByteArray *out, uint64_t number)
{
    for (; number >= 0x80; number >>= 7)
        g_byte_array_append(out, &(uint8_t){(uint8_t)(number | 0x80)}, 1);
    g_byte_array_append(out, &(uint8_t){(uint8_t)number}, 1);
}

static void put_bytes(GByteArray *out, uint64_t tag, const void *data, size_t size)
{
    put_varint(out, tag);
    if ((tag & 7) == DELIMITED)
        put_varint(out, size);
    g_byte_array_append(out, data, (guint)size);
}

void fs_write_request_add(GByteArray *message, const FsLabel *labels, size_t count,
                          int64_t milliseconds, double value)
{
    g_autoptr(GByteArray) series = g_byte_array_new(), part = g_byte_array_new();
    for (const FsLabel *label = labels; label < labels + count; label++) {
        put_bytes(part, LABEL_NAME, label->name, strlen(label->name));
        put_bytes(part, LABEL_VALUE, label->value, strlen(label->value));
        put_bytes(series, SERIES_LABEL, part->data, part->len);
        g_byte_array_set_size(part, 0);
    }
    put_bytes(part, SAMPLE_VALUE, &value, sizeof value);
    put_varint(part, SAMPLE_TIME);
    put_varint(part, (uint64_t)milliseconds);
    put_bytes(series, SERIES_SAMPLE, part->data, part->len);
    put_bytes(message, REQUEST_SERIES, series->data, series->len);
}

GBytes *fs_write_request_pack(const GByteArray *message)
{
    size_t size = snappy_max_compressed_length(message->len);
    char *packed = g_malloc(size);
    snappy_compress((const char *)message->data, message->len, packed, &size);
    return g_bytes_new_take(packed, size);
}
