/* Fills a record's profiles from the node's scored blocks. */
#pragma once

#include "fleet/digest_kernel.h"
#include "fleet/precedent.h"

typedef struct FsProfiler FsProfiler;

/* Scores count toward the mean from `from` on, in seconds. */
FsProfiler *fs_profiler_new(FsNodeRecord *record, int64_t from);
void fs_profiler_free(FsProfiler *profiler);

/* Also sets FS_PRESENT and FS_CHANGED in `signs`, which has a byte for each of the node's rows. */
void fs_profiler_add(FsProfiler *profiler, const FsNodeBlock *node, uint8_t *signs);

/* Completes the record's series. */
void fs_profiler_finish(FsProfiler *profiler);

/* One for each bucket. */
const FsDetail *fs_profiler_detail(const FsProfiler *profiler, size_t series);
