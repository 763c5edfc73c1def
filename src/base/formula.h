#pragma once

#include <stdbool.h>
#include <string.h>

/* Whether a spreadsheet would run the cell, once any leading apostrophes were gone. Such a cell is
 * written with one more apostrophe and read with one fewer, so every name comes back as it was. */
static inline bool fs_is_formula(const char *cell, size_t length)
{
    size_t at = 0;
    while (at < length && cell[at] && strchr("' \t\r\n", cell[at]))
        at++;
    return at < length && cell[at] && strchr("=+-@", cell[at]);
}
