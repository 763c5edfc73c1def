#include "input/labels.h"

#include <math.h>
#include <string.h>

#include "input/numbering.h"

/* A column that may be a label. */
typedef struct {
    const FsColumn *column;
    uint32_t *codes; /* of its cell in each row */
    size_t distinct;
    size_t parted; /* rows that it alone tells from an earlier one of the same time */
} Suspect;

static const FsTag *tags_of(const FsSheet *sheet)
{
    return sheet->columns[1];
}

static const double *values_of(const FsTable *table, const FsSheet *sheet, const FsColumn *column)
{
    return sheet->columns[table->first_value + column->index];
}

static bool may_number_things(const FsTable *table, const FsSheet *sheet, const FsColumn *column)
{
    if (column->meaning.kind != FS_NAME_LABEL_OR_METRIC)
        return false;
    const double *values = values_of(table, sheet, column);
    for (size_t row = 0; row < sheet->count; row++)
        if (values[row] != floor(values[row]))
            return false;
    return true;
}

static GArray *list_suspects(const FsTable *table, const FsSheet *sheet)
{
    const FsLayout *layout = &table->layout;
    GArray *suspects = g_array_new(false, false, sizeof(Suspect));
    for (size_t index = 0; index < fs_layout_count(layout, FS_ROLE_NOTE); index++)
        g_array_append_val(suspects,
                           (Suspect){.column = fs_layout_column(layout, FS_ROLE_NOTE, index)});
    size_t values = table->owners ? 0 : fs_layout_count(layout, FS_ROLE_VALUE);
    for (size_t index = 0; values > 1 && index < values; index++) {
        const FsColumn *column = fs_layout_column(layout, FS_ROLE_VALUE, index);
        if (may_number_things(table, sheet, column))
            g_array_append_val(suspects, (Suspect){.column = column});
    }
    return suspects;
}

static void code_cells(Suspect *suspect, const FsTable *table, const FsSheet *sheet)
{
    const FsColumn *column = suspect->column;
    suspect->codes = g_new(uint32_t, sheet->count);
    if (column->role == FS_ROLE_VALUE) {
        suspect->distinct =
            fs_number_distinct(values_of(table, sheet, column), sheet->count, suspect->codes);
        return;
    }
    g_autoptr(GHashTable) codes = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t row = 0; row < sheet->count; row++) {
        char *cell =
            (char *)fs_dictionary_cell(table->notes, tags_of(sheet)[row].note, column->index);
        void *code;
        if (!g_hash_table_lookup_extended(codes, cell, NULL, &code)) {
            code = GSIZE_TO_POINTER(suspect->distinct++);
            g_hash_table_insert(codes, cell, code);
        }
        suspect->codes[row] = GPOINTER_TO_UINT(code);
    }
}

/* A status that differs in a few repeated rows is no label, and nor is a row's serial number. A
 * label parts a good share of the rows that lack its commonest value. A column of numbers may
 * simply have been corrected, so it must also part a third of all rows, with few values. */
static bool is_label(const Suspect *suspect, size_t parted, size_t rows, size_t moments)
{
    g_autofree size_t *uses = g_new0(size_t, suspect->distinct);
    size_t commonest = 0;
    for (size_t row = 0; row < rows; row++) {
        size_t count = ++uses[suspect->codes[row]];
        commonest = MAX(commonest, count);
    }
    bool recurs = parted >= 2 && 2 * suspect->distinct <= rows;
    if (suspect->column->role == FS_ROLE_VALUE)
        return recurs && 3 * parted >= rows && 4 * parted >= 3 * (rows - commonest);
    return parted > 0 && (recurs || moments == 1) && 4 * parted >= rows - commonest;
}

static int by_parted(const void *left, const void *right)
{
    const Suspect *a = left, *b = right;
    if (a->column->role != b->column->role)
        return a->column->role == FS_ROLE_NOTE ? -1 : 1;
    return (a->parted < b->parted) - (a->parted > b->parted);
}

static bool rises(const FsTime *times, size_t count)
{
    size_t row = 1;
    while (row < count && times[row] > times[row - 1])
        row++;
    return row >= count;
}

static void try_suspects(FsGroups *groups, GArray *suspects, const FsTable *table,
                         const FsSheet *sheet)
{
    size_t rows = sheet->count;
    /* Rows in one slot would be merged as repeats. */
    g_autofree uint32_t *slots = g_new(uint32_t, rows), *finer = g_new(uint32_t, rows);
    size_t moments = fs_number_distinct(sheet->columns[0], rows, slots);
    if (!groups->of_row)
        groups->of_row = g_new0(uint32_t, rows);
    size_t filled = fs_number_pairs(slots, groups->of_row, rows, slots);
    if (filled == rows)
        return;
    for (guint i = 0; i < suspects->len; i++) {
        Suspect *suspect = &g_array_index(suspects, Suspect, i);
        code_cells(suspect, table, sheet);
        suspect->parted = fs_number_pairs(slots, suspect->codes, rows, finer) - filled;
    }
    g_array_sort(suspects, by_parted);
    for (guint i = 0; i < suspects->len; i++) {
        Suspect *suspect = &g_array_index(suspects, Suspect, i);
        size_t parted = fs_number_pairs(slots, suspect->codes, rows, finer) - filled;
        if (is_label(suspect, parted, rows, moments)) {
            memcpy(slots, finer, rows * sizeof *slots);
            filled += parted;
            groups->count = fs_number_pairs(groups->of_row, suspect->codes, rows, groups->of_row);
            g_ptr_array_add(groups->labels, (void *)g_steal_pointer(&suspect->column));
        }
        g_free(suspect->codes);
    }
}

static void group_by_key(FsGroups *groups, const FsTable *table, const FsSheet *sheet)
{
    const FsLayout *layout = &table->layout;
    for (size_t index = 0; index < fs_layout_count(layout, FS_ROLE_KEY); index++) {
        const FsColumn *column = fs_layout_column(layout, FS_ROLE_KEY, index);
        if (layout->serving[column->meaning.kind] != column)
            g_ptr_array_add(groups->labels, (void *)column);
    }
    const FsTag *tags = tags_of(sheet);
    g_autofree FsTag *keys = table->notes ? g_new(FsTag, sheet->count) : NULL;
    for (size_t row = 0; keys && row < sheet->count; row++)
        keys[row] = (FsTag){.key = tags[row].key};
    groups->of_row = g_new(uint32_t, sheet->count);
    groups->count = fs_number_distinct(keys ? keys : tags, sheet->count, groups->of_row);
}

static int by_name(const void *left, const void *right)
{
    return strcmp((*(const FsColumn *const *)left)->name, (*(const FsColumn *const *)right)->name);
}

FsGroups fs_groups_find(FsTable *table, const FsSheet *sheet)
{
    FsGroups groups = {.count = 1, .labels = g_ptr_array_new()};
    if (table->keys)
        group_by_key(&groups, table, sheet);
    g_autoptr(GArray) suspects = list_suspects(table, sheet);
    if (suspects->len > 0 && !rises(sheet->columns[0], sheet->count))
        try_suspects(&groups, suspects, table, sheet);
    for (guint i = 0; i < suspects->len; i++) {
        const FsColumn *column = g_array_index(suspects, Suspect, i).column;
        if (column && column->role == FS_ROLE_NOTE && column->meaning.rank != FS_RANK_CERTAIN)
            fs_table_skip_column(table, column);
    }
    if (groups.count == 1)
        g_clear_pointer(&groups.of_row, g_free);
    g_ptr_array_sort(groups.labels, by_name);
    return groups;
}

void fs_groups_clear(FsGroups *groups)
{
    g_free(groups->of_row);
    g_ptr_array_unref(groups->labels);
}

char *fs_groups_spell(const FsGroups *groups, const FsTable *table, const FsSheet *sheet,
                      size_t row)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < groups->labels->len; i++) {
        const FsColumn *column = groups->labels->pdata[i];
        g_autofree char *value =
            column->role == FS_ROLE_VALUE
                ? g_strdup_printf("%.0f", values_of(table, sheet, column)[row])
            : column->role == FS_ROLE_KEY
                ? g_strdup(fs_dictionary_cell(table->keys, tags_of(sheet)[row].key, column->index))
                : g_utf8_make_valid(
                      fs_dictionary_cell(table->notes, tags_of(sheet)[row].note, column->index),
                      -1);
        /* sadf gives the whole machine as CPU -1. */
        if (!*value || (table->layout.header.dialect == FS_INTERVALS && g_str_equal(value, "-1")))
            continue;
        fs_label_append(g_string_append(text, text->len > 0 ? "," : ""), column->name, value);
    }
    return g_string_free(text, false);
}
