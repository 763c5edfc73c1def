#include "store/layout.h"

static void test_integers(void)
{
    static const struct {
        int64_t value;
        size_t size;
    } cases[] = {{0, 1}, {-1, 1}, {63, 1}, {-64, 1}, {64, 2}, {INT64_MAX, 10}, {INT64_MIN, 10}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        FsWire out = fs_wire_writing(g_byte_array_new());
        fs_wire_integer(&out, cases[i].value);
        g_autoptr(GBytes) bytes = g_byte_array_free_to_bytes(out.out);
        FsWire in = fs_wire_reading(bytes);
        g_assert_cmpuint(g_bytes_get_size(bytes), ==, cases[i].size);
        g_assert_cmpint(fs_wire_integer(&in, 0), ==, cases[i].value);
        g_assert_false(in.broken);
        g_assert_cmpint(fs_wire_integer(&in, 0), ==, 0);
        g_assert_true(in.broken);
    }
}

static void test_count_beyond_the_bytes(void)
{
    static const uint8_t four_items_of_three[] = {8, 0, 0, 0};
    FsWire in = {.at = four_items_of_three, .end = four_items_of_three + 4};
    g_assert_cmpuint(fs_wire_count(&in, 0), ==, 0);
    g_assert_true(in.broken);
}

static GByteArray *write_node(FsStoredNode *node)
{
    GByteArray *bytes = g_byte_array_new();
    fs_pass_node(&(FsWire){.out = bytes}, node);
    return bytes;
}

/* NULL if it is broken. */
static FsStoredNode *read_node(const uint8_t *data, size_t size)
{
    g_autoptr(GBytes) bytes = g_bytes_new(data, size);
    g_autoptr(FsStoredNode) node = fs_stored_node_new();
    FsWire in = fs_wire_reading(bytes);
    fs_pass_node(&in, node);
    return in.broken ? NULL : g_steal_pointer(&node);
}

static GByteArray *write_example(void)
{
    FsSeriesRecord series[] = {{"cpu", "%", .step = 60},
                               {"sent_total", "", .is_counter = true, .step = 300, .origin = -1.5}};
    g_autoptr(GArray) findings = g_array_new(false, false, sizeof(FsFinding));
    g_autoptr(GArray) chunks = g_array_new(false, false, sizeof(FsChunk));
    g_array_append_val(findings, ((FsFinding){.series = 1, .start = -600, .step = 300}));
    g_array_append_val(chunks, ((FsChunk){-1, 99, true}));
    FsNodeRecord record = {"web-1", "", "web", 2, series, findings, 60, .buckets = {300, -2, 9, 0}};
    return write_node(&(FsStoredNode){.record = &record,
                                      .span = FS_DAY,
                                      .chunks = chunks,
                                      .settled = INT64_MAX,
                                      .moves = (FsMoves[]){{0}, {97, 1, 0}}});
}

static void test_node(void)
{
    g_autoptr(GByteArray) bytes = write_example();
    g_autoptr(FsStoredNode) node = read_node(bytes->data, bytes->len);
    g_assert_nonnull(node);
    g_assert_cmpstr(node->record->series[1].metric, ==, "sent_total");
    g_assert_cmpint(fs_record_finding(node->record, 0)->start, ==, -600);
    g_assert_cmpint(node->moves[1].rises, ==, 97);
    g_autoptr(GByteArray) again = write_node(node);
    g_assert_cmpmem(again->data, again->len, bytes->data, bytes->len);
}

static void test_damaged_node(void)
{
    g_autoptr(GByteArray) bytes = write_example();
    for (size_t size = 0; size < bytes->len; size++)
        g_assert_null(read_node(bytes->data, size));
    for (size_t bit = 0; bit < 8 * (size_t)bytes->len; bit++) {
        bytes->data[bit / 8] ^= 1 << bit % 8;
        g_autoptr(FsStoredNode) node = read_node(bytes->data, bytes->len);
        bytes->data[bit / 8] ^= 1 << bit % 8;
        for (size_t i = 0; node && i < node->record->findings->len; i++)
            g_assert_cmpuint(fs_record_finding(node->record, i)->series, <,
                             node->record->series_count);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/wire/integers", test_integers);
    g_test_add_func("/wire/count-beyond-the-bytes", test_count_beyond_the_bytes);
    g_test_add_func("/wire/node", test_node);
    g_test_add_func("/wire/damaged-node", test_damaged_node);
    return g_test_run();
}
