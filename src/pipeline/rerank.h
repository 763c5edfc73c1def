/* Ranks a store from its partitions' censuses, without reading its calm nodes. */
#pragma once

#include "pipeline/scan.h"
#include "store/overview.h"

/* Writes the overview, and the incidents with the ids that they inherit. */
bool fs_rerank(FsShelf *shelf, FsOverview *overview, const FsLiveImport *live, GError **error);
