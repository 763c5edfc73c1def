#include "input/splitter.h"

#include <csv.h>
#include <string.h>

#include "input/complaint.h"

enum { LEAST_REACH = 64 << 10, REACH_PER_COLUMN = 512 };

struct FsSplitter {
    char separator;
    const FsEndsKernel *kernel;
    struct csv_parser parser;
    uint64_t irregular_until; /* the line after a window that could not be cut where it lay */

    FsText before;  /* the window at the last cut */
    size_t blanked; /* bytes of it that lost their quotes, and are kept in `copy` */

    uint32_t *ends; /* starts with the end of an imagined cell before the first */
    size_t cells, ends_capacity;
    char *copy;
    size_t copied, copy_capacity;
    GArray *lines;
    bool row_ended;
};

typedef enum { ROW_READ, ROW_UNFINISHED, ROW_MISQUOTED } RowStatus;

/* A carriage return is a space, so that only a newline ends a row. */
static int is_space(unsigned char byte)
{
    return byte == ' ' || byte == '\t' || byte == '\r';
}

static int is_newline(unsigned char byte)
{
    return byte == '\n';
}

FsSplitter *fs_splitter_new(char separator)
{
    FsSplitter *splitter = g_new(FsSplitter, 1);
    *splitter = (FsSplitter){.separator = separator,
                             .kernel = FS_KERNEL_PICK(fs_ends_kernel, fs_cpu_lanes()),
                             .lines = g_array_new(false, false, sizeof(uint32_t))};
    csv_init(&splitter->parser, CSV_STRICT);
    csv_set_delim(&splitter->parser, (unsigned char)separator);
    csv_set_space_func(&splitter->parser, is_space);
    csv_set_term_func(&splitter->parser, is_newline);
    csv_set_blk_size(&splitter->parser, 16 << 10);
    return splitter;
}

void fs_splitter_free(FsSplitter *splitter)
{
    if (!splitter)
        return;
    csv_free(&splitter->parser);
    g_array_unref(splitter->lines);
    g_free(splitter->ends);
    g_free(splitter->copy);
    g_free(splitter);
}

static void reserve_ends(FsSplitter *splitter, size_t cells)
{
    if (cells < splitter->ends_capacity)
        return;
    splitter->ends_capacity = MAX(cells + 1, 2 * splitter->ends_capacity);
    splitter->ends = g_renew(uint32_t, splitter->ends, splitter->ends_capacity);
}

static void reserve_copy(FsSplitter *splitter, size_t size)
{
    if (size <= splitter->copy_capacity)
        return;
    splitter->copy_capacity = 2 * size;
    splitter->copy = g_realloc(splitter->copy, splitter->copy_capacity);
}

static bool cut_in_place(FsSplitter *splitter, FsText *window, size_t width, FsRows *rows)
{
    reserve_ends(splitter, window->length + FS_TEXT_MARGIN);
    splitter->ends[0] = UINT32_MAX;
    uint32_t *ends = splitter->ends + 1;
    FsEnds found =
        splitter->kernel->find_ends(window->lines, window->length, splitter->separator, ends);
    if (found.cells == 0 || found.cells != found.lines * width)
        return false;
    for (size_t last = width - 1; last < found.cells; last += width)
        if (window->lines[ends[last]] != '\n')
            return false;
    if (found.has_quotes) {
        splitter->blanked = window->length;
        reserve_copy(splitter, window->length);
        memcpy(splitter->copy, window->lines, window->length);
        splitter->kernel->blank_quotes(window->lines, window->length);
    }
    *rows = (FsRows){window->lines, ends, width, found.lines, window->line, NULL};
    fs_text_drop(window, window->length, found.lines);
    return true;
}

static void add_cell(void *text, size_t length, void *data)
{
    FsSplitter *splitter = data;
    reserve_copy(splitter, splitter->copied + length + 1 + FS_TEXT_MARGIN);
    if (length > 0)
        memcpy(splitter->copy + splitter->copied, text, length);
    splitter->copied += length;
    reserve_ends(splitter, ++splitter->cells);
    splitter->ends[splitter->cells] = (uint32_t)splitter->copied;
    splitter->copy[splitter->copied++] = '\n';
}

static void keep_cells(FsSplitter *splitter, size_t cells)
{
    splitter->cells = cells;
    splitter->copied = splitter->ends[cells] + 1;
}

static void end_row(int terminator G_GNUC_UNUSED, void *splitter)
{
    ((FsSplitter *)splitter)->row_ended = true;
}

/* False at a cell that starts with a quote. Within a cell, as in disk{id="a"}, it is a letter. */
static bool copy_unquoted_row(FsSplitter *splitter, const char *at, const char *line_end)
{
    while (at <= line_end) {
        const char *end = at;
        while (end < line_end && *end != splitter->separator)
            end++;
        FsCell cell = fs_cell_trim((FsCell){at, (size_t)(end - at)});
        if (cell.length > 0 && *cell.text == '"')
            return false;
        add_cell((char *)cell.text, cell.length, splitter);
        at = end + 1;
    }
    return true;
}

/* Copies the window's first row, and drops it if it is whole. */
static RowStatus copy_row(FsSplitter *splitter, FsText *window)
{
    size_t first_cell = splitter->cells, used = 0, lines = 0;
    splitter->row_ended = false;
    while (!splitter->row_ended && used < window->length) {
        const char *line = window->lines + used, *end = memchr(line, '\n', window->length - used);
        size_t length = (size_t)(end + 1 - line);
        used += length;
        if (lines++ == 0) {
            /* Files that were joined keep their byte-order marks. */
            size_t mark = length > 3 && memcmp(line, "\ufeff", 3) == 0 ? 3 : 0;
            line += mark;
            length -= mark;
            splitter->row_ended = copy_unquoted_row(splitter, line, end);
            if (splitter->row_ended)
                break;
            keep_cells(splitter, first_cell);
        }
        if (csv_parse(&splitter->parser, line, length, add_cell, end_row, splitter) != length) {
            csv_fini(&splitter->parser, NULL, NULL, NULL);
            return ROW_MISQUOTED;
        }
    }
    if (!splitter->row_ended) {
        csv_fini(&splitter->parser, NULL, NULL, NULL);
        return window->is_last ? ROW_MISQUOTED : ROW_UNFINISHED;
    }
    fs_text_drop(window, used, lines);
    return ROW_READ;
}

/* The cells of the row that starts at `first_cell`, up to the last that is not empty. */
static size_t filled_width(const FsSplitter *splitter, size_t first_cell)
{
    FsRows row = {.text = splitter->copy, .ends = splitter->ends + 1 + first_cell};
    size_t width = splitter->cells - first_cell;
    while (width > 0 && fs_rows_cell(&row, 0, width - 1).length == 0)
        width--;
    return width;
}

static bool cut_by_copying(FsSplitter *splitter, FsText *window, size_t width, size_t needed,
                           size_t most, FsRows *rows, GError **error)
{
    reserve_ends(splitter, 0);
    splitter->ends[0] = FS_TEXT_MARGIN - 1;
    keep_cells(splitter, 0);
    g_array_set_size(splitter->lines, 0);
    *rows = (FsRows){.width = width, .first_line = window->line};
    while (window->length > 0 && rows->count < most) {
        size_t first_cell = splitter->cells;
        FsText rest = *window;
        RowStatus status = copy_row(splitter, &rest);
        if (status == ROW_MISQUOTED && rows->count == 0)
            return fs_fail_at(error, window->name, window->line,
                              "a quote is misplaced or never closed; quote whole cells, and "
                              "double any quote within one");
        if (status != ROW_READ)
            break;
        size_t cells = splitter->cells - first_cell, filled = filled_width(splitter, first_cell);
        bool fits = filled <= width && cells >= needed;
        if (filled > 0 && !fits && rows->count > 0)
            break;
        uint32_t line = (uint32_t)(window->line - rows->first_line);
        *window = rest;
        if (filled == 0) {
            keep_cells(splitter, first_cell);
            continue;
        }
        g_array_append_val(splitter->lines, line);
        rows->count++;
        if (!fits) {
            rows->width = cells;
            break;
        }
        for (; cells < width; cells++)
            add_cell(NULL, 0, splitter);
        keep_cells(splitter, first_cell + width);
    }
    rows->text = splitter->copy;
    rows->ends = splitter->ends + 1;
    rows->lines = (const uint32_t *)splitter->lines->data;
    return true;
}

static bool cut(FsSplitter *splitter, FsText *window, size_t width, size_t needed, size_t most,
                FsRows *rows, GError **error)
{
    splitter->blanked = 0;
    if (most == SIZE_MAX && window->line >= splitter->irregular_until) {
        if (cut_in_place(splitter, window, width, rows))
            return true;
        splitter->irregular_until = window->line;
        const char *end = window->lines + window->length;
        for (const char *at = window->lines; at < end; at = (char *)rawmemchr(at, '\n') + 1)
            splitter->irregular_until++;
    }
    return cut_by_copying(splitter, window, width, needed, most, rows, error);
}

bool fs_splitter_cut(FsSplitter *splitter, FsText *window, size_t width, size_t needed, size_t most,
                     FsRows *rows, GError **error)
{
    splitter->before = *window;
    /* A window that has grown for one table must not be cut whole again for each small one in it.
     */
    size_t reach = LEAST_REACH + REACH_PER_COLUMN * width;
    if (most == SIZE_MAX && window->length > reach) {
        FsText start = *window;
        size_t length = (size_t)((char *)rawmemchr(start.lines + reach, '\n') + 1 - start.lines);
        start.length = length;
        start.is_last = false;
        if (!cut(splitter, &start, width, needed, most, rows, error))
            return false;
        if (rows->count > 0) {
            fs_text_drop(window, length - start.length, start.line - window->line);
            return true;
        }
    }
    return cut(splitter, window, width, needed, most, rows, error);
}

void fs_splitter_put_back(FsSplitter *splitter, FsText *window, uint64_t line)
{
    *window = splitter->before;
    if (splitter->blanked > 0)
        memcpy(window->lines, splitter->copy, splitter->blanked);
    while (window->line < line)
        fs_text_drop(window, (size_t)((char *)rawmemchr(window->lines, '\n') + 1 - window->lines),
                     1);
}
