/* Rows cut into cells, and the loops that run over every byte or cell of them. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#include "base/cpu.h"

typedef struct {
    const char *text;
    size_t length;
} FsCell;

/* Cells lie in `text` row by row, one byte apart, with FS_TEXT_MARGIN readable on either side. */
typedef struct {
    const char *text;
    const uint32_t *ends; /* of each cell; ends[-1] + 1 is where the first starts */
    size_t width, count;
    uint64_t first_line;
    const uint32_t *lines; /* of each row, counted from first_line; NULL if they are consecutive */
} FsRows;

static inline bool fs_is_blank(char byte)
{
    return (unsigned char)byte <= ' ' && (byte == ' ' || (byte >= '\t' && byte <= '\r'));
}

static inline FsCell fs_cell_trim(FsCell cell)
{
    while (cell.length > 0 && fs_is_blank(cell.text[cell.length - 1]))
        cell.length--;
    for (; cell.length > 0 && fs_is_blank(*cell.text); cell.length--)
        cell.text++;
    return cell;
}

/* Also takes off the spaces that text pasted from a page or a spreadsheet has, and a stray
 * byte-order mark. */
static inline FsCell fs_cell_trim_wide(FsCell cell)
{
    static const char *const spaces[] = {"\u00a0", "\u202f", "\u2007",
                                         "\u200b", "\u3000", "\ufeff"};
    for (size_t i = 0; i < G_N_ELEMENTS(spaces);) {
        cell = fs_cell_trim(cell);
        if (cell.length < 2 || !((cell.text[0] | cell.text[cell.length - 1]) & 0x80))
            break;
        size_t size = strlen(spaces[i]);
        bool leads = cell.length >= size && memcmp(cell.text, spaces[i], size) == 0;
        if (leads ||
            (cell.length >= size && memcmp(cell.text + cell.length - size, spaces[i], size) == 0)) {
            cell = (FsCell){cell.text + (leads ? size : 0), cell.length - size};
            i = 0;
        } else {
            i++;
        }
    }
    return cell;
}

/* In any letter case. `words` ends with NULL. */
static inline bool fs_cell_is_one_of(FsCell cell, const char *const *words)
{
    for (; *words; words++)
        if (strlen(*words) == cell.length &&
            g_ascii_strncasecmp(cell.text, *words, cell.length) == 0)
            return true;
    return false;
}

static inline bool fs_cell_has_digit(FsCell cell)
{
    for (size_t at = 0; at < cell.length; at++)
        if (cell.text[at] >= '0' && cell.text[at] <= '9')
            return true;
    return false;
}

/* Without surrounding spaces. */
static inline FsCell fs_rows_cell(const FsRows *rows, size_t row, size_t column)
{
    const uint32_t *end = rows->ends + row * rows->width + column;
    uint32_t start = end[-1] + 1;
    return fs_cell_trim((FsCell){rows->text + start, *end - start});
}

static inline uint64_t fs_rows_line(const FsRows *rows, size_t row)
{
    return rows->first_line + (rows->lines ? rows->lines[row] : row);
}

/* The rows [from, to). */
static inline FsRows fs_rows_slice(const FsRows *rows, size_t from, size_t to)
{
    FsRows slice = *rows;
    slice.ends += from * rows->width;
    slice.count = to - from;
    if (rows->lines)
        slice.lines += from;
    else
        slice.first_line += from;
    return slice;
}

typedef struct {
    size_t cells, lines;
    bool has_quotes;
} FsEnds;

typedef struct {
    /* Writes the offset of every separator and newline outside quotes, and up to 64 spare ones.
     * Finds none unless all quotes enclose whole cells, with no newline or quote in them. */
    FsEnds (*find_ends)(const char *text, size_t length, char separator, uint32_t *ends);

    /* Turns quotes into spaces, which every reader of a cell trims. */
    void (*blank_quotes)(char *text, size_t length);
} FsEndsKernel;

typedef struct {
    /* Reads a column whose decimal mark is `mark`, with NaN for each cell that needs a closer look.
     * True if none does. */
    bool (*read_decimals)(const FsRows *rows, size_t column, char mark, double *out,
                          bool *saw_mark);
} FsDecimalsKernel;

FS_KERNEL_DECLARE(FsEndsKernel, fs_ends_kernel);
FS_KERNEL_DECLARE(FsDecimalsKernel, fs_decimals_kernel);
