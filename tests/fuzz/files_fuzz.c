/* Any file: tables, JSON replies, encodings and archives. Its size chooses the options. */
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

#include "fuzz.h"
#include "input/input.h"
#include "input/legend.h"

static void check_node(const FsNode *node)
{
    g_assert_true(*node->name && g_utf8_validate(node->name, -1, NULL));
    g_assert_true(g_utf8_validate(node->cluster, -1, NULL));
    g_autoptr(GHashTable) metrics = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < node->series->len; i++) {
        const FsSeries *series = &g_array_index(node->series, FsSeries, i);
        g_assert_true(*series->metric && g_utf8_validate(series->metric, -1, NULL));
        g_assert_true(g_utf8_validate(series->unit, -1, NULL));
        g_assert_true(g_hash_table_add(metrics, (char *)series->metric));
        size_t samples = 0;
        for (size_t k = 0; k < series->count; k++) {
            g_assert_true(k == 0 || series->times[k] > series->times[k - 1]);
            g_assert_false(isinf(series->values[k]));
            samples += !isnan(series->values[k]);
        }
        g_assert_cmpuint(samples, >, 0);
    }
}

static FsInputOptions choose_options(size_t choice)
{
    static GTimeZone *berlin;
    static char *host[] = {"host", NULL};
    static FsOverrides overrides[3] = {
        {.date_order = FS_YEAR_FIRST, .decimal = ',', .encoding = "WINDOWS-1252"},
        {.columns = {[FS_METRIC_COLUMN] = host}, .date_order = FS_DAY_FIRST},
    };
    if (!berlin) {
        berlin = g_time_zone_new_identifier("CET-1CEST,M3.5.0,M10.5.0/3");
        overrides[2].legend = fs_legend_pattern("{node} {metric}", NULL);
    }
    static const char *const metrics[] = {"*u*", NULL};
    return (FsInputOptions){.zone = choice % 2 ? berlin : NULL,
                            .metrics = choice % 13 == 0 ? metrics : NULL,
                            .marks = choice % 7 == 0 ? "label" : NULL,
                            .overrides = choice % 11 < 3 ? &overrides[choice % 11] : NULL,
                            .describes = true};
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    int file = memfd_create("input", 0);
    g_assert_cmpint(write(file, data, size), ==, size);
    g_autofree char *path = g_strdup_printf("/proc/self/fd/%d", file);
    FsInputOptions options = choose_options(size);
    g_autoptr(GError) error = NULL;
    g_autoptr(FsInput) input = fs_input_open((const char *[]){path, NULL}, &options, &error);
    g_assert_true(!input != !error);
    for (size_t index = 0; !error && index < fs_input_count(input); index++) {
        g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func((GDestroyNotify)fs_node_free);
        bool is_loaded = fs_input_load(input, index, nodes, &error);
        g_assert_true(is_loaded == !error);
        for (guint i = 0; is_loaded && i < nodes->len; i++)
            check_node(nodes->pdata[i]);
    }
    close(file);
    return 0;
}
