#pragma once

#include <glib.h>
#include <stdbool.h>

#define FS_ERROR (fs_error_quark())

typedef enum {
    FS_ERROR_USAGE,  /* the command line is wrong */
    FS_ERROR_INPUT,  /* the data is unreadable, ambiguous or past a limit */
    FS_ERROR_SYSTEM, /* the machine refused: no space, no permission */
    FS_ERROR_STORE,  /* the file is damaged, newer, or no store */
    FS_ERROR_BUSY,   /* another writer has the store */
} FsErrorCode;

GQuark fs_error_quark(void);

/* Sets the error and returns false, for `return fs_fail(...)`. */
bool fs_fail(GError **error, FsErrorCode code, const char *format, ...) G_GNUC_PRINTF(3, 4);
