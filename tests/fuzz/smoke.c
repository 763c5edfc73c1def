/* Stands in for libFuzzer in the unit tests: gives a target each seed, and then damaged copies.
 * The arguments are the number of copies, and files or folders of seeds. */
#include <string.h>

#include "fuzz.h"

static void add_seeds(GPtrArray *seeds, const char *path)
{
    g_autoptr(GDir) folder = g_dir_open(path, 0, NULL);
    for (const char *name; folder && (name = g_dir_read_name(folder));) {
        g_autofree char *below = g_build_filename(path, name, NULL);
        add_seeds(seeds, below);
    }
    char *bytes;
    gsize size;
    if (!folder && g_file_get_contents(path, &bytes, &size, NULL))
        g_ptr_array_add(seeds, g_bytes_new_take(bytes, size));
    else
        g_assert_nonnull(folder);
}

static int by_contents(const void *a, const void *b)
{
    return g_bytes_compare(*(GBytes *const *)a, *(GBytes *const *)b);
}

static void damage(GString *text, GRand *random)
{
    int at = g_rand_int_range(random, 0, (int)text->len + 1);
    int from = g_rand_int_range(random, 0, (int)text->len + 1);
    int length = g_rand_int_range(random, 1, 9), kind = g_rand_int_range(random, 0, 3);
    if (kind == 0)
        g_string_erase(text, at, MIN(length, (int)text->len - at));
    else if (kind == 1)
        g_string_insert_len(text, at, text->str + from, MIN(length, (int)text->len - from));
    else
        g_string_insert_c(text, at, (char)g_rand_int(random));
}

int main(int argc, char **argv)
{
    g_autoptr(GPtrArray) seeds = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);
    for (int i = 2; i < argc; i++)
        add_seeds(seeds, argv[i]);
    g_assert_cmpuint(seeds->len, >, 0);
    g_ptr_array_sort(seeds, by_contents);
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (guint64 round = 0; round < seeds->len + g_ascii_strtoull(argv[1], NULL, 10); round++) {
        gsize size;
        const char *seed = g_bytes_get_data(seeds->pdata[round % seeds->len], &size);
        g_autoptr(GString) text = g_string_new_len(seed, (gssize)size);
        for (int edits = round < seeds->len ? 0 : g_rand_int_range(random, 1, 5); edits > 0;
             edits--)
            damage(text, random);
        /* Exactly as long, so that the sanitizer sees a read past its end. */
        g_autofree uint8_t *data = memcpy(g_malloc(MAX(text->len, 1)), text->str, text->len);
        LLVMFuzzerTestOneInput(data, text->len);
    }
    return 0;
}
