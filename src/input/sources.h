/* Lists the files that the sources stand for. */
#pragma once

#include "input/paths.h"

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    char *path;    /* NULL for standard input */
    char *name;    /* for messages */
    char *folders; /* between the source and the file */
    char *origin;  /* the folder that is the source, or that holds it */
    uint64_t size;
    bool is_pipe;
    FsPathKind kind; /* FS_PATH_TABLE if it is a source itself */
} FsFile;

/* Of FsFile: in the order of the sources, by name within a folder, and each only once. */
GArray *fs_sources_list(const char *const *sources, GError **error);
