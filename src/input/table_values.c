#include "input/table_values.h"

#include <math.h>

FsTableValues fs_table_values_new(const FsTable *table)
{
    const FsLayout *layout = &table->layout;
    FsTableValues state = {
        .numbers = fs_numbers_new(fs_cpu_lanes(), layout->header.separator, layout->grouping)};
    state.numbers.is_chosen = table->reading->overrides->decimal;
    /* InfluxDB's fields of text share the column of values. */
    state.numbers.skips_text = layout->header.dialect == FS_FLUX;
    return state;
}

static bool refuse(const FsTable *table, const FsRows *rows, size_t row, size_t position,
                   const char *fault, GError **error)
{
    FsCell cell = fs_rows_cell(rows, row, position);
    return fs_fail_at(error, table->name, fs_rows_line(rows, row), "%s in column %s %s",
                      fs_excerpt(cell.text, cell.length).text,
                      fs_quoted(table->layout.columns[position].name).text, fault);
}

static const char *fault_of(const FsColumn *column, FsCell cell)
{
    double value;
    char mark;
    FsCellKind kind = fs_cell_number(cell, &value, &mark);
    if (column->is_marks)
        return "is no label; write 1 or true for anomalous, and 0, false or nothing for normal";
    return kind == FS_CELL_TEXT
               ? "is not a number; correct it, leave the cell empty, or give --ignore-column"
           : kind == FS_CELL_FORMATTED
               ? "is not a plain number; save it without thousands separators"
               : "has another decimal mark than --decimal says";
}

/* A column that the first rows left empty is whatever its first filled cell is. */
static void learn_kind(FsColumn *column, bool is_the_value, const FsRows *rows, size_t position)
{
    for (size_t row = 0; row < rows->count && !column->has_numbers && !column->has_text; row++) {
        double value;
        char mark;
        FsCellKind kind = fs_cell_number(fs_rows_cell(rows, row, position), &value, &mark);
        column->has_text = kind == FS_CELL_TEXT && !is_the_value;
        column->has_numbers = kind != FS_CELL_MISSING && !column->has_text;
    }
}

static bool read_numbers(FsNumbers *numbers, FsTable *table, const FsRows *rows,
                         const FsSheet *sheet, GError **error)
{
    FsLayout *layout = &table->layout;
    size_t bad_row = rows->count, bad_position = 0;
    for (size_t index = 0; index < fs_layout_count(layout, FS_ROLE_VALUE); index++) {
        size_t position = fs_layout_position(layout, FS_ROLE_VALUE, index);
        FsColumn *column = &layout->columns[position];
        double *values = fs_sheet_end(sheet, table->first_value + index);
        learn_kind(column, column == layout->serving[FS_NAME_VALUE], rows, position);
        if (!column->has_numbers) {
            for (size_t row = 0; row < rows->count; row++)
                values[row] = NAN;
            numbers->has_gaps = true;
            continue;
        }
        size_t read = column->is_marks ? fs_marks_read(rows, position, values)
                                       : fs_numbers_read(numbers, rows, position, values);
        if (read < bad_row) {
            bad_row = read;
            bad_position = position;
        }
    }
    return bad_row == rows->count || refuse(table, rows, bad_row, bad_position,
                                            fault_of(&layout->columns[bad_position],
                                                     fs_rows_cell(rows, bad_row, bad_position)),
                                            error);
}

static bool convert_column(FsTable *table, const FsRows *rows, const FsSheet *sheet, size_t index,
                           GError **error)
{
    const FsLayout *layout = &table->layout;
    size_t position = fs_layout_position(layout, FS_ROLE_VALUE, index);
    const FsColumn *column = &layout->columns[position];
    const FsTag *tags = fs_layout_is_long(layout) ? fs_sheet_end(sheet, 1) : NULL;
    double *values = fs_sheet_end(sheet, table->first_value + index);
    for (size_t row = 0; row < rows->count && !column->is_marks; row++) {
        if (isnan(values[row]))
            continue;
        uint32_t key = tags ? tags[row].key : 0;
        FsSeriesUnit *unit =
            &g_array_index(table->units, FsSeriesUnit, fs_table_unit(table, key, index));
        FsCell stated = {"", 0};
        if (!fs_series_unit_is_known(unit) && tags)
            stated = fs_series_unit_stated(fs_table_key_cell(table, FS_NAME_METRIC, key),
                                           fs_table_key_cell(table, FS_NAME_UNIT, key));
        if (!fs_series_unit_is_known(unit) && stated.length == 0)
            stated = fs_series_unit_stated(column->series.metric, "");
        const char *fault =
            fs_series_unit_convert(unit, stated, fs_rows_cell(rows, row, position), &values[row]);
        if (fault)
            return refuse(table, rows, row, position, fault, error);
    }
    return true;
}

bool fs_table_values_read(FsTableValues *state, FsTable *table, const FsRows *rows,
                          const FsSheet *sheet, GError **error)
{
    const FsLayout *layout = &table->layout;
    const GArray *columns = layout->with_role[FS_ROLE_VALUE];
    FsNumbers *numbers = &state->numbers, before = *numbers;
    if (!read_numbers(numbers, table, rows, sheet, error) ||
        (fs_numbers_reconsider(numbers, &before, rows, columns) &&
         !read_numbers(numbers, table, rows, sheet, error)))
        return false;
    size_t earlier = state->series_seen;
    state->series_seen =
        fs_layout_is_long(layout) ? fs_dictionary_count(table->keys) : columns->len;
    if (!numbers->has_units) {
        for (guint i = 0; i < columns->len; i++) {
            FsColumn *column = &table->layout.columns[g_array_index(columns, size_t, i)];
            column->has_bare = column->has_numbers;
        }
        return true;
    }
    if (!table->units) {
        table->units = g_array_new(false, true, sizeof(FsSeriesUnit));
        for (size_t i = 0; i < earlier; i++) {
            bool has_bare =
                fs_layout_is_long(layout) || fs_layout_column(layout, FS_ROLE_VALUE, i)->has_bare;
            g_array_append_val(table->units, (FsSeriesUnit){.has_bare = has_bare});
        }
    }
    g_array_set_size(table->units, (guint)state->series_seen);
    for (size_t index = 0; index < columns->len; index++)
        if (!convert_column(table, rows, sheet, index, error))
            return false;
    return true;
}
