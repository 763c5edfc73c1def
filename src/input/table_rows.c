/* fs_table_read. Rows are taken a window at a time and a column at a time, which keeps each loop
 * short and its branches predictable. */
#include <string.h>

#include "input/description.h"
#include "input/odd_rows.h"
#include "input/span.h"
#include "input/table_values.h"

enum { USUAL_WINDOW = 64 << 10, WINDOW_ROWS = 16 };

typedef struct {
    FsTable *table;
    FsSheet *sheet;
    FsTableValues values;
    FsTimeSpan span;
    FsOddRows *odd;
    GArray *owners; /* of uint32_t: each row's node; NULL unless the rows go to the pool */
    GArray *ids;    /* of uint32_t */
} Reader;

static bool check_entry(const FsTable *table, const FsDictionary *dictionary, FsRole role,
                        uint32_t id, uint64_t line, GError **error)
{
    const FsLayout *layout = &table->layout;
    for (size_t index = 0; index < fs_layout_count(layout, role); index++) {
        const FsColumn *column = fs_layout_column(layout, role, index);
        const char *cell = fs_dictionary_cell(dictionary, id, index);
        if (!g_utf8_validate(cell, -1, NULL))
            return fs_fail_at(error, table->name, line,
                              "%s is not in the encoding that the file starts in; give --encoding, "
                              "or save it as UTF-8",
                              fs_excerpt(cell, strlen(cell)).text);
        /* In InfluxDB, a series may lack any tag. */
        if (!*cell && layout->header.dialect != FS_FLUX &&
            (column == layout->serving[FS_NAME_NODE] || column == layout->serving[FS_NAME_METRIC]))
            return fs_fail_at(error, table->name, line,
                              "the \"%s\" cell is empty; fill it in or remove the row",
                              column->name);
    }
    return true;
}

static bool refuse_names(const FsTable *table, FsRole role, uint64_t line, GError **error)
{
    g_autoptr(GString) columns = g_string_new(NULL);
    for (size_t index = 0; index < fs_layout_count(&table->layout, role); index++)
        g_string_append_printf(columns, "%s\"%s\"", index > 0 ? ", " : "",
                               fs_layout_column(&table->layout, role, index)->name);
    return fs_fail_at(
        error, table->name, line,
        "%s holds more than %d different texts; give --ignore-column for any that changes with "
        "every row, or split the table",
        columns->str, FS_MOST_NAMES);
}

static bool read_names(const FsTable *table, FsDictionary *dictionary, FsRole role,
                       const FsRows *rows, uint32_t *ids, GError **error)
{
    if (!dictionary) {
        memset(ids, 0, rows->count * sizeof *ids);
        return true;
    }
    size_t checked = fs_dictionary_count(dictionary);
    fs_dictionary_read(dictionary, rows, ids);
    if (fs_dictionary_count(dictionary) > FS_MOST_NAMES)
        return refuse_names(table, role, fs_rows_line(rows, rows->count - 1), error);
    size_t count = role == FS_ROLE_NOTE ? 0 : fs_dictionary_count(dictionary);
    for (size_t row = 0; checked < count; row++)
        if (ids[row] == checked &&
            !check_entry(table, dictionary, role, checked++, fs_rows_line(rows, row), error))
            return false;
    return true;
}

static bool read_tags(Reader *reader, const FsRows *rows, GError **error)
{
    FsTable *table = reader->table;
    uint32_t *keys = (uint32_t *)g_array_set_size(reader->ids, 2 * (guint)rows->count)->data;
    uint32_t *notes = keys + rows->count;
    if (!read_names(table, table->keys, FS_ROLE_KEY, rows, keys, error) ||
        !read_names(table, table->notes, FS_ROLE_NOTE, rows, notes, error))
        return false;
    FsTag *tags = fs_sheet_end(reader->sheet, 1);
    for (size_t row = 0; row < rows->count; row++)
        tags[row] = (FsTag){keys[row], notes[row]};
    return true;
}

/* For a long table whose metrics' names hold the nodes. */
static void find_owners(FsTable *table, const FsTag *tags, size_t count, uint32_t *owners)
{
    GArray *of_key = table->owners->of_key;
    size_t index = table->layout.serving[FS_NAME_METRIC]->index;
    while (of_key->len < fs_dictionary_count(table->keys))
        fs_owners_add_key(
            table->owners,
            fs_legend_read(&table->legends, fs_dictionary_cell(table->keys, of_key->len, index)));
    for (size_t row = 0; row < count; row++)
        owners[row] = g_array_index(of_key, uint32_t, tags[row].key);
}

static bool read_owners(Reader *reader, const FsRows *rows, GError **error)
{
    FsTable *table = reader->table;
    g_array_set_size(reader->owners, (guint)(reader->sheet->count + rows->count));
    uint32_t *owners = &g_array_index(reader->owners, uint32_t, reader->sheet->count);
    if (!read_names(table, table->nodes, FS_ROLE_NODE, rows, owners, error))
        return false;
    const FsTag *tags = table->keys ? fs_sheet_end(reader->sheet, 1) : NULL;
    if (tags && table->owners && fs_layout_is_long(&table->layout))
        find_owners(table, tags, rows->count, owners);
    g_array_set_size(table->shelves, table->nodes    ? (guint)fs_dictionary_count(table->nodes)
                                     : table->owners ? table->owners->list->len
                                                     : 1);
    /* Keys are numbered as they appear, so one above all that a node has had is new to it. */
    for (size_t row = 0; tags && table->shelves->len > 0 && row < rows->count; row++) {
        FsShelf *shelf = &g_array_index(table->shelves, FsShelf, owners[row]);
        if (tags[row].key >= shelf->next_key) {
            shelf->next_key = tags[row].key + 1;
            shelf->keys++;
        }
    }
    return true;
}

static void report_unnamed(FsTable *table, const FsRows *rows)
{
    for (size_t index = 0; index < fs_layout_count(&table->layout, FS_ROLE_UNNAMED); index++) {
        size_t position = fs_layout_position(&table->layout, FS_ROLE_UNNAMED, index);
        for (size_t row = 0; row < rows->count && !table->reported[position]; row++)
            if (fs_rows_cell(rows, row, position).length > 0)
                fs_table_skip_column(table, &table->layout.columns[position]);
    }
}

/* The rows' times are in the sheet already. */
static bool add_rows(Reader *reader, const FsRows *rows, GError **error)
{
    if (!fs_odd_rows_resume(reader->odd, error) ||
        (reader->table->first_value > 1 && !read_tags(reader, rows, error)) ||
        (reader->owners && !read_owners(reader, rows, error)) ||
        !fs_table_values_read(&reader->values, reader->table, rows, reader->sheet, error))
        return false;
    report_unnamed(reader->table, rows);
    fs_time_span_add(&reader->span, fs_sheet_end(reader->sheet, 0), rows->count, rows);
    reader->sheet->count += rows->count;
    return true;
}

/* The rows before the first of sadf's events, which may be as wide as any. */
static FsRows before_event(const FsTable *table, const FsRows *rows)
{
    size_t count = table->layout.header.dialect == FS_INTERVALS ? 0 : rows->count;
    while (count < rows->count && !fs_is_event(rows, count))
        count++;
    return fs_rows_slice(rows, 0, count);
}

static bool take_rows(Reader *reader, FsRows rows, GError **error)
{
    if (rows.width != reader->table->layout.width)
        return fs_odd_rows_pass(reader->odd, &rows, NULL, error);
    fs_sheet_reserve(reader->sheet, rows.count);
    for (FsRows run = {0}; rows.count > 0 && !reader->odd->next_header;) {
        g_autoptr(GError) fault = NULL;
        if (run.count == 0)
            run = before_event(reader->table, &rows);
        size_t timed =
            fs_time_column_read(reader->table->times, &run, fs_sheet_end(reader->sheet, 0), &fault);
        FsRows good = fs_rows_slice(&rows, 0, timed),
               rest = fs_rows_slice(&rows, timed, rows.count);
        if (timed > 0 && !add_rows(reader, &good, error))
            return false;
        if (rest.count == 0)
            break;
        if (!fs_odd_rows_pass(reader->odd, &rest, fault, error))
            return false;
        rows = fs_rows_slice(&rest, 1, rest.count);
        run = fs_rows_slice(&run, MIN(timed + 1, run.count), run.count);
    }
    return true;
}

static bool store_rows(Reader *reader, bool is_last, GError **error)
{
    FsPool *pool = reader->table->reading->pool;
    FsSheet *sheet = reader->sheet;
    if (!reader->owners ||
        (!is_last && sheet->count * sheet->width * FS_SHEET_CELL < fs_pool_batch_size(pool)))
        return true;
    const FsTable *table = reader->table;
    FsShelf *shelves = (FsShelf *)table->shelves->data;
    if (table->owners && !fs_layout_is_long(&table->layout) && sheet->count > 0)
        return fs_owners_store(table->owners, pool, sheet, table->first_value, shelves, error);
    return fs_pool_store(pool, sheet, (const uint32_t *)reader->owners->data, shelves, error);
}

static bool read_windows(Reader *reader, FsText *text, GError **error)
{
    const FsLayout *layout = &reader->table->layout;
    g_autoptr(FsSplitter) splitter = fs_splitter_new(layout->header.separator);
    size_t size = MAX(USUAL_WINDOW, WINDOW_ROWS * reader->table->row_size);
    while (text->length > 0 || !text->is_last) {
        if (text->length == 0 && !fs_text_fill(text, size, error))
            return false;
        FsRows rows;
        if (!fs_splitter_cut(splitter, text, layout->width, layout->needed, SIZE_MAX, &rows,
                             error) ||
            !take_rows(reader, rows, error) || !store_rows(reader, false, error))
            return false;
        if (reader->odd->next_header) {
            fs_splitter_put_back(splitter, text, reader->odd->next_header);
            break;
        }
        if (rows.count > 0 || text->length == 0)
            continue;
        size_t unfinished = text->length;
        if (!fs_text_fill(text, MAX(size, 2 * unfinished), error) ||
            (text->length == unfinished && !fs_text_fill(text, FS_LONGEST_LINE, error)))
            return false;
        if (text->length == unfinished && !text->is_last)
            return fs_fail_at(error, text->name, text->line,
                              "a quote is not closed within %d MiB; close it or remove it",
                              FS_LONGEST_LINE >> 20);
    }
    return store_rows(reader, true, error);
}

static void report(const FsTable *table, const char *what, const FsSighting *sighting)
{
    if (sighting->count > 0)
        fs_tally_add(table->reading->skipped, what, sighting->count, table->order,
                     "%s:%" G_GUINT64_FORMAT ": %s", table->name, sighting->line,
                     sighting->cell.text);
}

static void report_skipped(const Reader *reader)
{
    FsTable *table = reader->table;
    const FsLayout *layout = &table->layout;
    report(table, "lines above a header", &layout->header.titles);
    report(table, "comment lines", &reader->odd->comments);
    report(table, "rows of units, totals or text", &reader->odd->captions);
    report(table, "restarts and comments of sysstat", &reader->odd->events);
    report(table, "infinite values", &reader->values.numbers.infinities);
    report(table, "text values", &reader->values.numbers.texts);
    if (!reader->odd->after_samples) {
        fs_tally_add(table->reading->skipped, "tables without rows", 1, table->order, "%s",
                     table->name);
        return;
    }
    for (const FsColumn *column = layout->columns; column < layout->columns + layout->width;
         column++)
        if ((column->role == FS_ROLE_NONE && column->meaning.kind == FS_NAME_TIME) ||
            (column->role == FS_ROLE_VALUE && !column->has_numbers))
            fs_table_skip_column(table, column);
}

bool fs_table_read(FsTable *table, FsText *text, FsSheet *sheet, GError **error)
{
    g_auto(FsSheet) batch = {0};
    g_autoptr(GArray) ids = g_array_new(false, false, sizeof(uint32_t));
    g_autoptr(GArray) owners = NULL;
    if (!sheet) {
        batch = fs_sheet_new(fs_table_sheet_width(table), 0);
        owners = g_array_new(false, false, sizeof(uint32_t));
        table->shelves = g_array_new(false, true, sizeof(FsShelf));
    }
    const FsLayout *layout = &table->layout;
    g_auto(FsOddRows)
        odd = {layout, table->reading->overrides, text->defaults, .file = table->name};
    if (layout->header.dialect == FS_FLUX) {
        fs_dictionary_use_defaults(table->nodes, text->defaults);
        fs_dictionary_use_defaults(table->keys, text->defaults);
        fs_dictionary_use_defaults(table->notes, text->defaults);
    }
    Reader reader = {
        .table = table,
        .sheet = sheet ? sheet : &batch,
        .values = fs_table_values_new(table),
        .odd = &odd,
        .owners = owners,
        .ids = ids,
    };
    if (!read_windows(&reader, text, error) || !fs_time_column_finish(table->times, error) ||
        !fs_numbers_check(&reader.values.numbers, table->name, error))
        return false;
    table->has_gaps = reader.values.numbers.has_gaps;
    fs_dictionary_finish(table->nodes);
    fs_dictionary_finish(table->keys);
    fs_dictionary_finish(table->notes);
    report_skipped(&reader);
    fs_time_span_remark(&reader.span, &table->legends);
    fs_table_describe(table, text, &reader.values.numbers);
    return true;
}
