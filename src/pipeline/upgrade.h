/* Brings a store of an earlier format to FS_STORE_FORMAT. */
#pragma once

#include "store/shelf.h"

/* In one transaction, which scores nothing again and leaves the samples where they are. Sets
 * `upgraded` to whether there was anything to do. */
bool fs_upgrade(FsShelf *shelf, bool *upgraded, GError **error);
