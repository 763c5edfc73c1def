#pragma once

#include "server/call.h"

typedef enum {
    FS_NO_BODY,
    FS_SMALL_BODY,
    FS_FILE_BODY,
    FS_SAMPLES_BODY,
    FS_PARCEL_BODY
} FsBodyKind;

typedef struct {
    const char *method;
    const char *path;       /* below /api/v1/, with # for an id */
    const char *parameters; /* those that it takes, each between spaces */
    FsBodyKind body;
    FsHandler handler;
} FsRoute;

/* Sets the call's id, and checks its parameters. With a status of 405, `allowed` has the methods.
 */
const FsRoute *fs_route_find(const char *method, const char *path, FsCall *call, GString *allowed,
                             GError **error);
