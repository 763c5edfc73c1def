#include "input/sheet.h"

FsSheet fs_sheet_new(size_t width, size_t capacity)
{
    FsSheet sheet = {.width = width, .columns = g_new0(void *, width)};
    fs_sheet_reserve(&sheet, capacity);
    return sheet;
}

void fs_sheet_clear(FsSheet *sheet)
{
    for (size_t column = 0; column < sheet->width; column++)
        g_free(sheet->columns[column]);
    g_free(sheet->columns);
    *sheet = (FsSheet){0};
}

void fs_sheet_reserve(FsSheet *sheet, size_t more)
{
    if (sheet->count + more <= sheet->capacity)
        return;
    sheet->capacity = MAX(sheet->count + more, sheet->capacity + sheet->capacity / 2);
    for (size_t column = 0; column < sheet->width; column++)
        sheet->columns[column] =
            g_realloc_n(sheet->columns[column], sheet->capacity, FS_SHEET_CELL);
}
