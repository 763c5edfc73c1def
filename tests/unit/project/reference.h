/* Reads the tables that tools/project_reference.py writes. */
#pragma once

#include <glib.h>

typedef struct {
    size_t rows, columns;
    double *values;
    float *floats; /* the same */
} Table;

static inline void clear_table(void *table)
{
    g_free(((Table *)table)->values);
    g_free(((Table *)table)->floats);
}

/* An array of Table, which must hold `expected` of them. */
static inline GArray *read_tables(const char *name, size_t expected)
{
    g_autofree char *path = g_build_filename(FS_TEST_DATA, "project", name, NULL);
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    GArray *tables = g_array_new(FALSE, FALSE, sizeof(Table));
    g_array_set_clear_func(tables, clear_table);
    for (char *at = g_strchomp(text); *at;) {
        Table table = {.rows = g_ascii_strtoull(at, &at, 10)};
        table.columns = g_ascii_strtoull(at, &at, 10);
        size_t size = table.rows * table.columns;
        g_assert_cmpuint(size, >, 0);
        table.values = g_new(double, size);
        table.floats = g_new(float, size);
        for (size_t i = 0; i < size; i++)
            table.floats[i] = (float)(table.values[i] = g_ascii_strtod(at, &at));
        g_array_append_val(tables, table);
    }
    g_assert_cmpuint(tables->len, ==, expected);
    return tables;
}
