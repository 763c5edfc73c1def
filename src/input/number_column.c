#include "input/number_column.h"

#include <math.h>
#include <string.h>

#include "input/decimal.h"
#include "input/measure.h"
#include "input/thousands.h"

/* Digits in odd groups or with a percent sign. Points alone make a version or an address. */
static bool is_formatted(FsCell cell)
{
    bool only_points = true;
    for (size_t at = *cell.text == '-'; at < cell.length; at++) {
        char byte = cell.text[at];
        if (!byte || !strchr("0123456789.,%' \u00a0\u202f", byte))
            return false;
        only_points &= g_ascii_isdigit(byte) || byte == '.';
    }
    return !only_points;
}

static FsCellKind classify_word(FsCell cell)
{
    static const char *const missing[] = {
        "nan",     "na",      "null", "-",      "n/a",    "none",      "#n/a",    "-nan",
        "nil",     "--",      "\\n",  "<na>",   "?",      "no data",   "missing", "#null!",
        "#div/0!", "#value!", "---",  "\u2013", "\u2014", "undefined", NULL};
    static const char *const infinite[] = {"inf",      "+inf",      "-inf",      "\u221e",
                                           "infinity", "+infinity", "-infinity", NULL};
    return fs_cell_is_one_of(cell, missing)    ? FS_CELL_MISSING
           : fs_cell_is_one_of(cell, infinite) ? FS_CELL_INFINITE
                                               : FS_CELL_TEXT;
}

static FsCellKind read_plain(FsCell cell, double *value, char *mark)
{
    *value = NAN;
    *mark = 0;
    if (cell.length == 0)
        return FS_CELL_MISSING;
    FsDecimal number = fs_decimal_scan(cell.text, cell.text + cell.length);
    if (!number.end)
        return classify_word(cell);
    if (number.end != cell.text + cell.length)
        return is_formatted(cell) ? FS_CELL_FORMATTED : FS_CELL_TEXT;
    if (number.is_exact) {
        *value = fs_decimal_value(number.digits, number.exponent, number.negative);
    } else {
        g_autofree char *text = g_strdelimit(g_strndup(cell.text, cell.length), ",", '.');
        double parsed = g_ascii_strtod(text, NULL);
        if (isinf(parsed))
            return FS_CELL_INFINITE;
        *value = parsed;
    }
    *mark = number.mark;
    return number.mark || number.exponent ? FS_CELL_DECIMAL : FS_CELL_INTEGER;
}

static FsCellKind read_grouped(FsCell cell, char grouping, double *value, char *mark)
{
    FsUngrouped plain = fs_thousands_remove(cell, grouping);
    if (plain.length == 0)
        return read_plain(cell, value, mark);
    FsCellKind kind = read_plain((FsCell){plain.text, plain.length}, value, mark);
    if (plain.grouping)
        *mark = fs_other_mark(plain.grouping);
    return kind;
}

static FsCellKind read_bare(FsCell cell, char grouping, double *value, char *mark)
{
    FsCellKind kind = read_plain(cell, value, mark);
    return kind < FS_CELL_FORMATTED && (!grouping || *mark != grouping)
               ? kind
               : read_grouped(cell, grouping, value, mark);
}

static FsCellKind read_number(FsCell cell, char grouping, double *value, char *mark)
{
    cell = fs_cell_trim_wide(cell);
    FsCell number, unit = fs_measure_cut(cell, &number);
    FsMeasure measure;
    if (unit.length == 0 || !fs_measure_read(unit, &measure))
        return read_bare(cell, grouping, value, mark);
    FsCellKind kind = read_bare(number, grouping, value, mark);
    return kind == FS_CELL_INTEGER || kind == FS_CELL_DECIMAL ? FS_CELL_MEASURED : FS_CELL_TEXT;
}

FsCellKind fs_cell_number(FsCell cell, double *value, char *mark)
{
    return read_number(cell, 0, value, mark);
}

bool fs_cell_is_missing(FsCell cell)
{
    return cell.length == 0 || classify_word(cell) == FS_CELL_MISSING;
}

char fs_numbers_grouping(const FsRows *rows, const GArray *columns, char separator)
{
    bool has_point = false, has_comma = false, has_ungrouped = false;
    for (size_t row = 0; row < rows->count; row++)
        for (guint i = 0; i < columns->len; i++) {
            FsCell cell = fs_rows_cell(rows, row, g_array_index(columns, size_t, i));
            double value;
            char mark, other;
            FsCellKind kind = fs_cell_number(cell, &value, &mark);
            has_ungrouped |= kind == FS_CELL_INTEGER && !mark && value >= 1000;
            if (kind >= FS_CELL_FORMATTED || !mark)
                continue;
            /* It tells if it keeps its mark when that is said to part thousands. */
            read_number(cell, mark, &value, &other);
            if (other == mark)
                return fs_other_mark(mark);
            *(mark == '.' ? &has_point : &has_comma) = true;
        }
    if (has_point && has_comma && strchr(",;", separator))
        return separator == ';' ? '.' : ',';
    return has_point && !has_comma && has_ungrouped ? ',' : 0;
}

void fs_sighting_add(FsSighting *sighting, uint64_t line, FsCell cell)
{
    if (sighting->count++ > 0 && line >= sighting->line)
        return;
    sighting->line = line;
    sighting->cell = fs_excerpt(cell.text, cell.length);
}

FsNumbers fs_numbers_new(int lanes, char separator, char grouping)
{
    return (FsNumbers){.kernel = FS_KERNEL_PICK(fs_decimals_kernel, lanes),
                       .separator = separator,
                       .grouping = grouping};
}

size_t fs_numbers_read(FsNumbers *numbers, const FsRows *rows, size_t column, double *values)
{
    bool by_comma = numbers->grouping == '.', saw_mark = false;
    bool all_read =
        numbers->kernel->read_decimals(rows, column, by_comma ? ',' : '.', values, &saw_mark);
    numbers->has_point |= saw_mark && !by_comma;
    /* The first decimal comma is kept, to be quoted if points turn up too. */
    for (size_t row = 0; by_comma && saw_mark && numbers->commas.count == 0 && row < rows->count;
         row++) {
        FsCell cell = fs_rows_cell(rows, row, column);
        if (memchr(cell.text, ',', cell.length))
            fs_sighting_add(&numbers->commas, fs_rows_line(rows, row), cell);
    }
    for (size_t row = 0; !all_read && row < rows->count; row++) {
        if (!isnan(values[row]))
            continue;
        FsCell cell = fs_rows_cell(rows, row, column);
        char mark;
        FsCellKind kind = read_number(cell, numbers->grouping, &values[row], &mark);
        if (numbers->skips_text && (kind >= FS_CELL_MEASURED || mark == ',')) {
            fs_sighting_add(&numbers->texts, fs_rows_line(rows, row), cell);
            values[row] = NAN;
            mark = 0;
        } else if (kind > FS_CELL_MEASURED || (numbers->is_chosen && mark == numbers->grouping)) {
            return row;
        } else {
            numbers->has_units |= kind == FS_CELL_MEASURED;
        }
        if (kind == FS_CELL_INFINITE)
            fs_sighting_add(&numbers->infinities, fs_rows_line(rows, row), cell);
        numbers->has_gaps |= isnan(values[row]);
        numbers->has_point |= mark == '.';
        if (mark == ',')
            fs_sighting_add(&numbers->commas, fs_rows_line(rows, row), cell);
    }
    return rows->count;
}

/* Spreadsheets separate by semicolons just where the comma is the decimal mark. */
static bool is_in_doubt(const FsNumbers *numbers)
{
    return !numbers->grouping &&
           (numbers->commas.count > 0 || (numbers->has_point && numbers->separator == ';'));
}

bool fs_numbers_reconsider(FsNumbers *numbers, const FsNumbers *before, const FsRows *rows,
                           const GArray *columns)
{
    if (!is_in_doubt(numbers))
        return false;
    char grouping = fs_numbers_grouping(rows, columns, numbers->separator);
    if (grouping)
        *numbers = *before;
    numbers->grouping = grouping;
    return grouping;
}

size_t fs_marks_read(const FsRows *rows, size_t column, double *values)
{
    static const char *const set[] = {"true", "yes", "anomaly", "anomalous", NULL};
    static const char *const clear[] = {"false", "no", "normal", NULL};
    for (size_t row = 0; row < rows->count; row++) {
        FsCell cell = fs_rows_cell(rows, row, column);
        char mark;
        FsCellKind kind = fs_cell_number(cell, &values[row], &mark);
        if (kind == FS_CELL_INTEGER || kind == FS_CELL_DECIMAL)
            continue;
        values[row] = fs_cell_is_one_of(cell, set);
        if (values[row] == 0 && kind != FS_CELL_MISSING && !fs_cell_is_one_of(cell, clear))
            return row;
    }
    return rows->count;
}

bool fs_numbers_check(const FsNumbers *numbers, const char *file, GError **error)
{
    const FsSighting *commas = &numbers->commas;
    if (commas->count > 0 && numbers->has_point)
        return fs_fail_at(error, file, commas->line,
                          "%s implies a decimal comma while other numbers imply a point; give "
                          "--decimal comma or point, or save the table with one decimal mark",
                          commas->cell.text);
    if (!is_in_doubt(numbers) || (commas->count > 0 && numbers->separator == ';'))
        return true;
    if (commas->count > 0)
        return fs_fail_at(error, file, commas->line,
                          "the comma in %s may mark decimals or thousands; give --decimal comma "
                          "or point, or save the table without thousands separators",
                          commas->cell.text);
    return fs_fail_at(error, file, 0,
                      "each point has three digits after it, and may mark decimals or thousands; "
                      "give --decimal point or comma, or save the table without thousands "
                      "separators");
}
