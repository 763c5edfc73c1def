#include "input/number_column.h"

#include <math.h>
#include <string.h>

#include "input/decimal.h"

static bool is_one_of(FsCell cell, const char *const *words)
{
    for (; *words; words++)
        if (strlen(*words) == cell.length &&
            g_ascii_strncasecmp(cell.text, *words, cell.length) == 0)
            return true;
    return false;
}

/* Digits with grouping or a percent sign. Points alone make a version or an address, unless they
 * group by three. */
static bool is_formatted(FsCell cell, const char *after_number)
{
    bool only_points = true, by_three = true;
    for (size_t at = 0; at < cell.length; at++) {
        char byte = cell.text[at];
        if (!byte || !strchr("0123456789.,%' \u00a0\u202f", byte)) {
            if (at > 0 || byte != '-')
                return false;
        }
        only_points &= g_ascii_isdigit(byte) || byte == '.' || byte == '-';
        by_three &= cell.text + at < after_number || (byte == '.') == ((cell.length - at) % 4 == 0);
    }
    return !only_points || (by_three && cell.length - (size_t)(after_number - cell.text) == 4);
}

static FsCellKind classify_word(FsCell cell)
{
    static const char *const missing[] = {"nan",  "na",     "null",   "-",         "n/a", "none",
                                          "#n/a", "-nan",   "nil",    "--",        "\\n", "<na>",
                                          "?",    "\u2013", "\u2014", "undefined", NULL};
    static const char *const infinite[] = {"inf",      "+inf",      "-inf",      "\u221e",
                                           "infinity", "+infinity", "-infinity", NULL};
    return is_one_of(cell, missing)    ? FS_CELL_MISSING
           : is_one_of(cell, infinite) ? FS_CELL_INFINITE
                                       : FS_CELL_TEXT;
}

FsCellKind fs_cell_number(FsCell cell, double *value, char *mark)
{
    *value = NAN;
    *mark = 0;
    if (cell.length == 0)
        return FS_CELL_MISSING;
    FsDecimal number = fs_decimal_scan(cell.text, cell.text + cell.length);
    if (!number.end)
        return classify_word(cell);
    if (number.end != cell.text + cell.length)
        return is_formatted(cell, number.end) ? FS_CELL_FORMATTED : FS_CELL_TEXT;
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

void fs_sighting_add(FsSighting *sighting, uint64_t line, FsCell cell)
{
    if (sighting->count++ > 0 && line >= sighting->line)
        return;
    sighting->line = line;
    sighting->cell = fs_excerpt(cell.text, cell.length);
}

static bool may_be_thousands(FsCell cell)
{
    size_t sign = !g_ascii_isdigit(*cell.text) && *cell.text != ',', length = cell.length - sign;
    return length >= 5 && length <= 7 && cell.text[cell.length - 4] == ',' &&
           cell.text[sign] != '0';
}

size_t fs_numbers_read(FsNumbers *numbers, const FsRows *rows, size_t column, double *values)
{
    if (numbers->kernel->read_decimals(rows, column, values, &numbers->has_point))
        return rows->count;
    for (size_t row = 0; row < rows->count; row++) {
        if (!isnan(values[row]))
            continue;
        FsCell cell = fs_rows_cell(rows, row, column);
        char mark;
        FsCellKind kind = fs_cell_number(cell, &values[row], &mark);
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

bool fs_numbers_check(const FsNumbers *numbers, char separator, const char *file, GError **error)
{
    const FsSighting *commas = &numbers->commas;
    if (commas->count > 0 && numbers->has_point)
        return fs_fail_at(error, file, commas->line,
                          "%s has a comma while other numbers have a point; save the table with "
                          "one decimal mark and no thousands separators",
                          commas->cell.text);
    /* Spreadsheets separate by semicolons just where the comma is the decimal mark. */
    if (commas->count > 0 && !numbers->comma_is_decimal && separator != ';')
        return fs_fail_at(error, file, commas->line,
                          "the comma in %s may mark decimals or thousands; save the table with "
                          "decimal points and no thousands separators",
                          commas->cell.text);
    return true;
}
