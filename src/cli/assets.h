/* The page and the API's description, which the build embeds. */
#pragma once

#include "server/server.h"

/* An array of FsAsset that ends in zeros. With a `folder`, the page's files are read from there. */
GArray *fs_assets_load(const char *folder, GError **error);
