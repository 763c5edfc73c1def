/* Finds a table's header, its separator and its time column. */
#pragma once

#include "input/dialect.h"
#include "input/splitter.h"
#include "input/time_column.h"

typedef struct {
    GPtrArray *names; /* of the columns; "" for one that has none */
    char separator;
    FsDialect dialect;
    bool is_comment; /* it starts with # */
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
FsHeaderStatus fs_header_find(FsText *text, const FsOverrides *overrides, FsHeader *header,
                              GError **error);

/* Of a row further down: it is this header again, or it starts another table. */
bool fs_header_is_repeated(const FsHeader *header, const FsRows *row);
bool fs_header_is_followed(const FsHeader *header, const FsOverrides *overrides, const FsRows *row);
