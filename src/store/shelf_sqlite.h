#pragma once

#include "store/shelf.h"

FsShelf *fs_sqlite_shelf_open(const char *path, FsShelfAccess access, GError **error);

/* Copies one moment of it to a file that is not there yet, and appears only when it is whole. */
bool fs_sqlite_shelf_copy(FsShelf *shelf, const char *path, GError **error);
