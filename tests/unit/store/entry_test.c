#include "base/random.h"
#include "store/entry.h"

/* A back end that is only a table, and takes no large value. */
typedef struct {
    FsShelf shelf;
    GHashTable *values;
} Table;

static bool get(FsShelf *shelf, const char *key, GBytes **value, GError **error G_GNUC_UNUSED)
{
    *value = g_hash_table_lookup(((Table *)shelf)->values, key);
    *value = *value ? g_bytes_ref(*value) : NULL;
    return true;
}

static bool put(FsShelf *shelf, const char *key, const void *value, size_t size,
                GError **error G_GNUC_UNUSED)
{
    g_assert_cmpuint(size, <=, FS_SHELF_MOST_BYTES);
    g_hash_table_insert(((Table *)shelf)->values, g_strdup(key), g_bytes_new(value, size));
    return true;
}

static bool remove_key(FsShelf *shelf, const char *key, GError **error G_GNUC_UNUSED)
{
    g_hash_table_remove(((Table *)shelf)->values, key);
    return true;
}

static void pass_all(FsWire *wire, void *data)
{
    GByteArray *bytes = data;
    fs_wire_raw(wire, bytes->data, bytes->len);
    fs_wire_expect(wire, wire->at == wire->end);
}

static GByteArray *noise(size_t size)
{
    GByteArray *bytes = g_byte_array_set_size(g_byte_array_new(), (guint)size);
    FsRandom random = fs_random_new(size);
    for (size_t i = 0; i < size; i++)
        bytes->data[i] = (uint8_t)fs_random_below(&random, 256);
    return bytes;
}

static void test_pieces(void)
{
    enum { PIECE = FS_SHELF_MOST_BYTES };
    static const struct {
        size_t size, pieces;
    } steps[] = {{0, 1}, {3 * PIECE + 1, 4}, {2 * PIECE, 2}, {PIECE, 1},
                 {9, 1}, {2 * PIECE + 1, 3}};
    static const FsShelfOperations operations = {.get = get, .put = put, .remove = remove_key};
    g_autoptr(GHashTable) values =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_bytes_unref);
    FsShelf *shelf = &(&(Table){{&operations, "table", FS_STORE_FORMAT}, values})->shelf;
    for (size_t i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autoptr(GByteArray) written = noise(steps[i].size),
                              read = g_byte_array_set_size(g_byte_array_new(), written->len);
        g_assert_true(fs_entry_write(shelf, "key", FS_ENTRY_PLAIN, pass_all, written, NULL));
        g_assert_cmpuint(g_hash_table_size(values), ==, steps[i].pieces);
        g_assert_true(fs_entry_read(shelf, "key", FS_ENTRY_PLAIN, pass_all, read, NULL, NULL));
        g_assert_cmpmem(read->data, read->len, written->data, written->len);
    }

    g_autoptr(GByteArray) whole = noise(2 * PIECE + 1);
    g_hash_table_remove(values, "more/2/key");
    g_assert_false(fs_entry_read(shelf, "key", FS_ENTRY_PLAIN, pass_all, whole, NULL, NULL));
    g_assert_true(fs_entry_remove(shelf, "key", NULL));
    g_assert_cmpuint(g_hash_table_size(values), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/entry/pieces", test_pieces);
    return g_test_run();
}
