#include "input/odd_rows.h"

#include <string.h>

/* Empty if the row is blank. */
static FsCell first_filled(const FsRows *row)
{
    FsCell cell = {0};
    for (size_t column = 0; column < row->width && cell.length == 0; column++)
        cell = fs_rows_cell(row, 0, column);
    return cell;
}

static bool repeats_header(const FsLayout *layout, const FsRows *row)
{
    for (size_t column = 0; row->width == layout->width && column < row->width; column++) {
        FsCell cell = fs_rows_cell(row, 0, column);
        const char *name = layout->columns[column].name;
        if (column == 0 && cell.length >= 3 && memcmp(cell.text, "\ufeff", 3) == 0)
            cell = (FsCell){cell.text + 3, cell.length - 3};
        if (cell.length != strlen(name) || g_ascii_strncasecmp(cell.text, name, cell.length) != 0)
            return false;
    }
    return row->width == layout->width;
}

static bool names_a_time(const FsRows *row)
{
    for (size_t column = 0; row->width > 1 && column < row->width; column++)
        if (fs_name_meaning(fs_rows_cell(row, 0, column)).kind == FS_NAME_TIME)
            return true;
    return false;
}

/* #N/A, #REF! or the ######## of a narrow column: a lost time, and no comment. */
static bool is_spreadsheet_error(FsCell cell)
{
    char last = cell.text[cell.length - 1];
    return cell.length > 1 && cell.length <= sizeof "##################" &&
           !memchr(cell.text, ' ', cell.length) && strchr("#!?A", last);
}

/* Units, a rule or a closing remark, which have no digit to lose; or a spreadsheet's totals. */
static bool is_caption(const FsLayout *layout, const FsRows *row)
{
    static const char *const summaries[] = {"total", "totals",  "total:",   "grand total",
                                            "sum",   "average", "average:", "avg",
                                            "mean",  "min",     "max",      NULL};
    size_t time = layout->header.time;
    if (fs_cell_is_one_of(first_filled(row), summaries))
        return time >= row->width || !fs_cell_has_digit(fs_rows_cell(row, 0, time));
    for (size_t column = 0; column < row->width; column++)
        if (fs_cell_has_digit(fs_rows_cell(row, 0, column)))
            return false;
    return true;
}

static bool refuse(const FsOddRows *odd, const FsRows *row, const GError *fault, GError **error)
{
    if (fault) {
        g_propagate_error(error, g_error_copy(fault));
        return false;
    }
    return fs_fail_at(error, odd->file, fs_rows_line(row, 0),
                      "the row has %zu cell%s but the header has %zu; %s", row->width,
                      row->width == 1 ? "" : "s", odd->layout->needed,
                      row->width < odd->layout->width ? "complete it or remove it"
                                                      : "quote any cell that holds the separator");
}

bool fs_odd_rows_pass(FsOddRows *odd, const FsRows *row, const GError *fault, GError **error)
{
    uint64_t line = fs_rows_line(row, 0);
    if (first_filled(row).length == 0 || repeats_header(odd->layout, row))
        return true;
    if (names_a_time(row))
        return fs_fail_at(error, odd->file, line,
                          "a second header names other columns than the first; put each table in "
                          "a file of its own");
    FsCell first = fs_rows_cell(row, 0, 0);
    if (first.length > 0 && *first.text == '#' &&
        (row->width == 1 || !is_spreadsheet_error(first))) {
        fs_sighting_add(&odd->comments, line, first);
        return true;
    }
    if (!is_caption(odd->layout, row))
        return refuse(odd, row, fault, error);
    /* Between samples, it may be the title of another node's rows. */
    if (odd->after_samples && !odd->unless_last)
        refuse(odd, row, fault, &odd->unless_last);
    fs_sighting_add(&odd->captions, line, first_filled(row));
    return true;
}

bool fs_odd_rows_resume(FsOddRows *odd, GError **error)
{
    odd->after_samples = true;
    if (!odd->unless_last)
        return true;
    g_propagate_error(error, g_steal_pointer(&odd->unless_last));
    return false;
}

void fs_odd_rows_clear(FsOddRows *odd)
{
    g_clear_error(&odd->unless_last);
}
