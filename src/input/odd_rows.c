#include "input/odd_rows.h"

#include <string.h>

enum { MOST_FOOTERS = 20 };

/* Empty if the row is blank. */
static FsCell first_filled(const FsRows *row)
{
    FsCell cell = {0};
    for (size_t column = 0; column < row->width && cell.length == 0; column++)
        cell = fs_rows_cell(row, 0, column);
    return cell;
}

/* "sep=;" again, in files that were joined. */
static bool is_separator_line(const FsRows *row)
{
    return fs_name_is(fs_cell_trim_wide(fs_rows_cell(row, 0, 0)), "sep=");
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
    static const char *const summaries[] = {
        "total",   "totals",   "total:",  "grand total", "subtotal", "sum",
        "average", "average:", "avg",     "mean",        "median",   "min",
        "max",     "minimum",  "maximum", "summe",       "gesamt",   "mittelwert",
        "somme",   "moyenne",  "totale",  "totaal",      "suma",     NULL};
    size_t time = layout->header.time;
    if (fs_cell_is_one_of(first_filled(row), summaries))
        return time >= row->width || !fs_cell_has_digit(fs_rows_cell(row, 0, time));
    for (size_t column = 0; column < row->width; column++)
        if (fs_cell_has_digit(fs_rows_cell(row, 0, column)))
            return false;
    return true;
}

static bool is_word(FsCell cell)
{
    return !fs_cell_is_missing(cell) && !g_ascii_isdigit(*cell.text) && !strchr("#-+.", *cell.text);
}

/* Totals under any other word, or a line such as "Exported 2024-03-04" or "(12 rows)". A row with
 * values for a node or a metric has rather lost its time. */
static bool is_footer(const FsLayout *layout, const FsRows *row)
{
    size_t filled = 0;
    bool names_series = false;
    for (size_t column = 0; column < row->width; column++) {
        FsRole role = column < layout->width ? layout->columns[column].role : FS_ROLE_NONE;
        bool is_filled = fs_rows_cell(row, 0, column).length > 0;
        filled += is_filled;
        names_series |= is_filled && (role == FS_ROLE_NODE || role == FS_ROLE_KEY);
    }
    FsCell time = layout->header.time < row->width ? fs_rows_cell(row, 0, layout->header.time)
                                                   : (FsCell){"", 0};
    if (filled == 1)
        return is_word(first_filled(row));
    return !names_series && !fs_cell_has_digit(time) &&
           is_word(time.length > 0 ? time : first_filled(row));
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
    const FsHeader *header = &odd->layout->header;
    FsCell first = fs_rows_cell(row, 0, 0);
    if (first_filled(row).length == 0 || fs_header_is_repeated(header, row) ||
        is_separator_line(row))
        return true;
    if (fs_is_annotation(first)) {
        fs_annotation_read(row, odd->defaults);
        return true;
    }
    if (header->dialect == FS_INTERVALS && fs_is_event(row, 0)) {
        fs_sighting_add(&odd->events, line, fs_rows_cell(row, 0, MIN(3, row->width - 1)));
        return true;
    }
    bool is_comment = first.length > 0 && *first.text == '#';
    if (fs_header_is_followed(header, odd->overrides, row)) {
        if (is_comment && !header->is_comment)
            return fs_fail_at(
                error, odd->file, line,
                "this may be a comment or another table's header; remove it, or its #");
        odd->next_header = line;
        return !odd->unless_last || fs_odd_rows_resume(odd, error);
    }
    if (is_comment && (row->width == 1 || !is_spreadsheet_error(first))) {
        fs_sighting_add(&odd->comments, line, first);
        return true;
    }
    bool is_sure = is_caption(odd->layout, row);
    if (!is_sure && !(odd->after_samples && is_footer(odd->layout, row)))
        return refuse(odd, row, fault, error);
    /* Between samples, it may be the title of another node's rows. */
    if (odd->after_samples && !odd->unless_last && !(is_sure && odd->layout->serving[FS_NAME_NODE]))
        refuse(odd, row, fault, &odd->unless_last);
    fs_sighting_add(&odd->captions, line, first_filled(row));
    return is_sure || ++odd->footers <= MOST_FOOTERS || fs_odd_rows_resume(odd, error);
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
