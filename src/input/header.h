/* Finds a table's header, its separator and its time column. */
#pragma once

#include "input/splitter.h"
#include "input/time_column.h"

typedef struct {
    GPtrArray *names; /* of the columns; "" for one that has none */
    char separator;
    uint64_t line;
    size_t time, clock; /* columns; `clock` is FS_NO_COLUMN unless `time` has only dates */
    FsSighting titles;  /* lines above it */
} FsHeader;

typedef enum {
    FS_HEADER_FOUND,
    FS_HEADER_FAILED,
    FS_HEADER_NO_TABLE, /* fails too, but nothing in the file looks like a row of samples */
} FsHeaderStatus;

/* Drops the lines up to the header's end from the window, and leaves some rows in it. */
FsHeaderStatus fs_header_find(FsText *text, FsHeader *header, GError **error);
