/* A remote-write request: as its body, and as the message within, which is packed here. */
#include "fuzz.h"
#include "prometheus/write_request.h"

static void read_request(const void *body, size_t size)
{
    static const FsLabelRules usual;
    g_autoptr(GByteArray) buffer = g_byte_array_new();
    g_autoptr(GArray) all = g_array_new(false, false, sizeof(FsWrittenSeries));
    g_autoptr(GError) error = NULL;
    bool is_read = fs_write_request_read(body, size, buffer, all, &error);
    g_assert_true(is_read == !error);
    g_autoptr(FsNamer) namer = is_read ? fs_namer_new(&usual, NULL, NULL) : NULL;
    for (guint i = 0; is_read && i < all->len; i++) {
        FsWrittenSeries series = g_array_index(all, FsWrittenSeries, i);
        char texts[FS_MOST_LABEL_BYTES];
        FsLabel labels[FS_MOST_LABELS];
        size_t count;
        if (!fs_written_labels(series.labels, texts, labels, &count)) {
            FsSeriesName name = fs_namer_name(namer, NULL, labels, count);
            g_assert_true(*name.node && g_utf8_validate(name.node, -1, NULL));
            g_assert_true(g_utf8_validate(name.metric, -1, NULL));
        }
        int64_t milliseconds;
        for (double value; fs_written_sample(&series.samples, &milliseconds, &value);)
            g_assert_true(series.samples.at <= series.samples.end);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_request(data, size);
    g_autoptr(GByteArray) message =
        g_byte_array_append(g_byte_array_sized_new(1), data, (guint)size);
    g_autoptr(GBytes) packed = fs_write_request_pack(message);
    read_request(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed));
    return 0;
}
