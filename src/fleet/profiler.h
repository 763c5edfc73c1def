/* Fills a record's profiles from the node's scored blocks. */
#pragma once

#include "fleet/digest_kernel.h"
#include "fleet/record.h"

typedef struct FsProfiler FsProfiler;

/* Gives the record its profiles. Scores count toward the mean from `from` on, in seconds. */
FsProfiler *fs_profiler_new(FsNodeRecord *record, int64_t from);
void fs_profiler_free(FsProfiler *profiler);

/* Also sets FS_PRESENT and FS_CHANGED in `signs`, which has a byte for each of the node's rows, or
 * is NULL. */
void fs_profiler_add(FsProfiler *profiler, const FsNodeBlock *node, uint8_t *signs);

/* Completes the record's series. */
void fs_profiler_finish(FsProfiler *profiler);

/* Adds the buckets of a finished record of the same series that start within its own, and before
 * `until`. They are no wider than its own. */
void fs_profiler_pour(FsProfiler *profiler, const FsNodeRecord *other, int64_t until);

/* What it carries from one bucket to the next, to be copied out or, before the first block, in. */
void *fs_profiler_state(FsProfiler *profiler, size_t *size);
