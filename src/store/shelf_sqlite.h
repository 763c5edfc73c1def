#pragma once

#include "store/shelf.h"

FsShelf *fs_sqlite_shelf_open(const char *path, FsShelfAccess access, GError **error);
