/* Parsed rows, column by column. Every cell takes eight bytes, whatever its type. */
#pragma once

#include <glib.h>
#include <stdint.h>

enum { FS_SHEET_CELL = 8 };

typedef struct {
    size_t width, count, capacity;
    void **columns; /* each from g_malloc; set one to NULL to take it */
} FsSheet;

FsSheet fs_sheet_new(size_t width, size_t capacity);
void fs_sheet_clear(FsSheet *sheet);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsSheet, fs_sheet_clear)

/* Makes room for `more` rows. */
void fs_sheet_reserve(FsSheet *sheet, size_t more);

/* Where the column's next row goes. */
static inline void *fs_sheet_end(const FsSheet *sheet, size_t column)
{
    return (char *)sheet->columns[column] + sheet->count * FS_SHEET_CELL;
}
