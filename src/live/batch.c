#include "live/batch.h"

#include <string.h>

#include "base/wire.h"

enum { MOST_SAMPLE_BYTES = 28 };

FsBatch fs_batch_new(void)
{
    return (FsBatch){.names = g_byte_array_new(), .samples = g_byte_array_new()};
}

void fs_batch_clear(FsBatch *batch)
{
    g_byte_array_unref(batch->names);
    g_byte_array_unref(batch->samples);
}

void fs_batch_begin(FsBatch *batch, uint32_t first_series)
{
    *batch = (FsBatch){first_series, first_series, g_byte_array_set_size(batch->names, 0),
                       .samples = batch->samples};
}

void fs_batch_spell(GByteArray *out, FsSeriesName name)
{
    const char *texts[] = {name.node, name.datacenter, name.cluster, name.metric};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_byte_array_append(out, (const uint8_t *)texts[i], (guint)strlen(texts[i]) + 1);
}

void fs_batch_add(FsBatch *batch, uint32_t series, int64_t milliseconds, double value)
{
    if (batch->filled + MOST_SAMPLE_BYTES > batch->samples->len)
        g_byte_array_set_size(batch->samples, 2 * batch->samples->len + MOST_SAMPLE_BYTES);
    uint8_t *at =
        fs_varint_write(batch->samples->data + batch->filled, series - batch->last_series);
    at = mempcpy(fs_varint_write(at, milliseconds - batch->last_time), &value, sizeof value);
    batch->filled = (size_t)(at - batch->samples->data);
    batch->last_series = series;
    batch->last_time = milliseconds;
}

const GByteArray *fs_batch_end(FsBatch *batch)
{
    uint8_t start[FS_RECORD_HEAD + 20] = {0};
    uint8_t *end = fs_varint_write(fs_varint_write(start + FS_RECORD_HEAD, batch->first_series),
                                   batch->series - batch->first_series);
    GByteArray *record =
        g_byte_array_append(g_byte_array_prepend(batch->names, start, (guint)(end - start)),
                            batch->samples->data, (guint)batch->filled);
    uint32_t size = record->len - FS_RECORD_HEAD;
    memcpy(record->data, (uint32_t[]){size, fs_inbox_hash(record->data + FS_RECORD_HEAD, size)},
           FS_RECORD_HEAD);
    return record;
}
