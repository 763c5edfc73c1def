/* Numbers as a spreadsheet shows them: 1,234.5 or 1.234,5 or 1 234, and with a typeset minus. */
#pragma once

#include "input/cells.h"

typedef struct {
    char text[48];
    size_t length; /* 0 if the cell is no such number */
    char grouping; /* the point or comma that parted its thousands, or 0 */
} FsUngrouped;

/* Spells the number plainly. 1,234 and 1.234 pass only if `grouping` is their mark. */
FsUngrouped fs_thousands_remove(FsCell cell, char grouping);

static inline char fs_other_mark(char mark)
{
    return mark == '.' ? ',' : '.';
}
