/* Formats that cannot be read, and the way out of each. */
#pragma once

#include "input/text.h"

typedef struct {
    const char *name, *remedy;
    bool has_samples; /* so that it must not be passed over in a folder */
} FsForeign;

/* NULL if the file may be a table. */
const FsForeign *fs_foreign_format(const FsText *text);
