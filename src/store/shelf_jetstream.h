#pragma once

#include "jetstream/link.h"
#include "store/shelf.h"

FsShelf *fs_jetstream_shelf_open(const char *place, FsShelfAccess access, GError **error);

/* Its connection, or NULL for another kind of shelf. */
const FsNats *fs_shelf_link(const FsShelf *shelf);

/* The number of shards of that kind's inbox, which its first user chose. */
size_t fs_shelf_shards(const FsShelf *shelf);
