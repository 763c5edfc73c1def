/* Writes sources into a scratch folder, reads them, and spells out what came of it. */
#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <ftw.h>
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/parallel.h"
#include "input/input.h"

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})

static inline int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                               int kind G_GNUC_UNUSED, struct FTW *place G_GNUC_UNUSED)
{
    return remove(path);
}

/* Not G_TEST_OPTION_ISOLATE_DIRS, which leaks the paths that it replaces. */
static inline void run_in_scratch_folder(const void *test)
{
    g_autofree char *folder = g_dir_make_tmp("forestall-test-XXXXXX", NULL);
    g_assert_cmpint(chdir(folder), ==, 0);
    ((GTestFunc)test)();
    g_assert_cmpint(chdir("/"), ==, 0);
    g_assert_cmpint(nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS), ==, 0);
}

#define ADD_TEST(name)                                                                             \
    g_test_add_data_func("/" #name, (const void *)test_##name, run_in_scratch_folder)

static inline void put_bytes(const char *path, const char *bytes, gssize size)
{
    g_autofree char *folder = g_path_get_dirname(path);
    g_mkdir_with_parents(folder, 0700);
    g_unlink(path); /* GLib would write over it without truncating it */
    g_assert_true(
        g_file_set_contents_full(path, bytes, size, G_FILE_SET_CONTENTS_NONE, 0600, NULL));
}

static inline void put(const char *path, const char *text)
{
    put_bytes(path, text, -1);
}

/* Packs files as the path's extension says. A .gz alone compresses one file. */
static inline void pack(const char *path, const char *const *files)
{
    struct archive *writer = archive_write_new();
    if (g_str_has_suffix(path, ".csv.gz")) {
        archive_write_set_format_raw(writer);
        archive_write_add_filter_gzip(writer);
    } else {
        g_assert_cmpint(archive_write_set_format_filter_by_ext(writer, path), ==, ARCHIVE_OK);
    }
    g_assert_cmpint(archive_write_open_filename(writer, path), ==, ARCHIVE_OK);
    for (; *files; files++) {
        g_autofree char *bytes = NULL;
        gsize size;
        g_assert_true(g_file_get_contents(*files, &bytes, &size, NULL));
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, *files);
        archive_entry_set_mode(entry, AE_IFREG | 0600);
        archive_entry_set_size(entry, (la_int64_t)size);
        archive_write_header(writer, entry);
        archive_write_data(writer, bytes, size);
        archive_entry_free(entry);
    }
    g_assert_cmpint(archive_write_free(writer), ==, ARCHIVE_OK);
}

/* "dc:cluster:node metric <unit> 0=1 60=2", after checking what FsSeries promises. */
static inline void spell_series(GString *out, const FsNode *node, const FsSeries *series)
{
    g_assert_true(g_utf8_validate(node->name, -1, NULL) && *node->name);
    g_assert_true(g_utf8_validate(series->metric, -1, NULL));
    if (*node->datacenter || *node->cluster)
        g_string_append_printf(out, "%s:%s:", node->datacenter, node->cluster);
    g_string_append_printf(out, *series->unit ? "%s %s <%s>" : "%s %s%s", node->name,
                           series->metric, series->unit);
    size_t samples = 0;
    for (size_t i = 0; i < series->count; i++) {
        g_assert_true(i == 0 || series->times[i] > series->times[i - 1]);
        g_assert_false(isinf(series->values[i]));
        if (isnan(series->values[i]))
            continue;
        g_string_append_printf(out, " %.15g=%.15g", (double)series->times[i] / 1e9,
                               series->values[i]);
        samples++;
    }
    g_assert_cmpuint(samples, >, 0);
    g_string_append_c(out, '\n');
}

typedef struct {
    FsInput *input;
    GString **texts;
} Loading;

static inline bool spell_entry(size_t index, void *context, GError **error)
{
    Loading *loading = context;
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func((GDestroyNotify)fs_node_free);
    if (!fs_input_load(loading->input, index, nodes, error))
        return false;
    for (guint i = 0; i < nodes->len; i++) {
        const FsNode *node = nodes->pdata[i];
        for (guint k = 0; k < node->series->len; k++)
            spell_series(loading->texts[index], node, &g_array_index(node->series, FsSeries, k));
    }
    return true;
}

/* A line for each series, then any repeats and what was skipped. Or "error: " and the message. */
static inline char *read_with(const char *const *sources, FsInputOptions options)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(FsInput) input = fs_input_open(sources, &options, &error);
    size_t count = input ? fs_input_count(input) : 0;
    g_autofree GString **texts = g_new(GString *, count);
    for (size_t i = 0; i < count; i++)
        texts[i] = g_string_new(NULL);
    fs_parallel_for(count, options.threads, spell_entry, &(Loading){input, texts}, &error);
    GString *out = g_string_new(NULL);
    for (size_t i = 0; i < count; i++) {
        g_string_append(out, texts[i]->str);
        g_string_free(texts[i], true);
    }
    if (error) {
        g_string_printf(out, "error: %s", error->message);
        return g_string_free(out, false);
    }
    if (fs_input_totals(input).repeats > 0)
        g_string_append_printf(out, "%zu repeats\n", (size_t)fs_input_totals(input).repeats);
    const GArray *skipped = fs_input_skipped(input);
    for (guint i = 0; i < skipped->len; i++) {
        const FsSkipped *kind = &g_array_index(skipped, FsSkipped, i);
        g_string_append_printf(out, "%zu %s: %s\n", (size_t)kind->count, kind->what, kind->first);
    }
    return g_string_free(out, false);
}

/* An error need only start as expected. */
static inline void expect_with(const char *const *sources, FsInputOptions options,
                               const char *expected)
{
    g_autofree char *result = read_with(sources, options);
    if (!g_str_has_prefix(expected, "error: ") || !g_str_has_prefix(result, expected))
        g_assert_cmpstr(result, ==, expected);
}

static inline void expect(const char *const *sources, const char *expected)
{
    expect_with(sources, (FsInputOptions){.threads = 1}, expected);
    expect_with(sources, (FsInputOptions){.threads = 2, .memory_budget = 1}, expected);
}

static inline void expect_table(const char *text, const char *expected)
{
    put("t.csv", text);
    expect(LIST("t.csv"), expected);
}
