#include "input/number_column.h"

#include <math.h>
#include <string.h>

#include "input/decimal.h"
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
    static const char *const missing[] = {"nan",  "na",     "null",   "-",         "n/a", "none",
                                          "#n/a", "-nan",   "nil",    "--",        "\\n", "<na>",
                                          "?",    "\u2013", "\u2014", "undefined", NULL};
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

FsCellKind fs_cell_number(FsCell cell, double *value, char *mark)
{
    FsCellKind kind = read_plain(cell, value, mark);
    return kind == FS_CELL_TEXT || kind == FS_CELL_FORMATTED ? read_grouped(cell, 0, value, mark)
                                                             : kind;
}

char fs_numbers_grouping(const FsRows *rows, size_t column)
{
    for (size_t row = 0; row < rows->count; row++) {
        FsCell cell = fs_rows_cell(rows, row, column);
        double value;
        char mark;
        if (read_plain(cell, &value, &mark) < FS_CELL_FORMATTED)
            continue;
        char grouping = fs_thousands_remove(cell, 0).grouping;
        if (grouping)
            return grouping;
    }
    return 0;
}

void fs_sighting_add(FsSighting *sighting, uint64_t line, FsCell cell)
{
    if (sighting->count++ > 0 && line >= sighting->line)
        return;
    sighting->line = line;
    sighting->cell = fs_excerpt(cell.text, cell.length);
}

static bool may_be_thousands(FsCell cell)
{
    size_t plus = *cell.text == '+';
    return fs_thousands_remove((FsCell){cell.text + plus, cell.length - plus}, ',').grouping == ',';
}

FsNumbers fs_numbers_new(int lanes, char separator, char grouping)
{
    return (FsNumbers){
        .kernel = FS_KERNEL_PICK(fs_decimals_kernel, lanes),
        .grouping = grouping,
        /* Spreadsheets separate by semicolons just where the comma is the decimal mark. */
        .comma_is_decimal = separator == ';' || grouping == '.',
    };
}

size_t fs_numbers_read(FsNumbers *numbers, const FsRows *rows, size_t column, double *values)
{
    /* Until commas are known to be decimal, each has to be looked at. */
    bool by_comma =
             numbers->grouping == '.' || (numbers->comma_is_decimal && numbers->commas.count > 0),
         saw_mark = false;
    bool all_read =
        numbers->kernel->read_decimals(rows, column, by_comma ? ',' : '.', values, &saw_mark);
    numbers->has_point |= saw_mark && !by_comma;
    for (size_t row = 0; !all_read && row < rows->count; row++) {
        if (!isnan(values[row]))
            continue;
        FsCell cell = fs_rows_cell(rows, row, column);
        char mark;
        FsCellKind kind = numbers->grouping
                              ? read_grouped(cell, numbers->grouping, &values[row], &mark)
                              : fs_cell_number(cell, &values[row], &mark);
        if (kind == FS_CELL_TEXT || kind == FS_CELL_FORMATTED)
            return row;
        if (kind == FS_CELL_INFINITE)
            fs_sighting_add(&numbers->infinities, fs_rows_line(rows, row), cell);
        numbers->has_gaps |= isnan(values[row]);
        numbers->has_point |= mark == '.';
        if (mark == ',') {
            fs_sighting_add(&numbers->commas, fs_rows_line(rows, row), cell);
            numbers->comma_is_decimal |= !may_be_thousands(cell);
        }
    }
    return rows->count;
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
        return fs_fail_at(
            error, file, commas->line,
            "%s implies a decimal comma while other numbers imply a point; save the table with "
            "one decimal mark and no thousands separators",
            commas->cell.text);
    if (commas->count > 0 && !numbers->comma_is_decimal)
        return fs_fail_at(error, file, commas->line,
                          "the comma in %s may mark decimals or thousands; save the table with "
                          "decimal points and no thousands separators",
                          commas->cell.text);
    return true;
}
