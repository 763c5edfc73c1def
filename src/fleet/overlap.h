#pragma once

#include "fleet/record.h"

/* One fault can be found in several ways. This keeps the finding that tells it best. */
void fs_drop_explained_findings(FsNodeRecord *node);
