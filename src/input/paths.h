/* What a file's path says about it. Paths need not be UTF-8; the results are. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef enum {
    FS_PATH_TABLE,   /* .csv, .tsv or an archive: it has to be readable */
    FS_PATH_UNSURE,  /* the contents decide */
    FS_PATH_NO_TABLE /* a README, an image, anything hidden */
} FsPathKind;

/* `path` is below a folder or within an archive. */
FsPathKind fs_path_kind(const char *path);

bool fs_path_is_workbook(const char *path);

/* The file's name less the extensions of tables and of compression. */
char *fs_path_node(const char *path);

/* The folders, joined by "/", less those that name a date. */
char *fs_path_place(const char *folders);
