#pragma once

#include <glib.h>
#include <stdbool.h>

typedef bool (*FsJob)(size_t index, void *context, GError **error);

/* Runs the jobs 0 to count - 1 on up to `threads` threads, the caller's among them. Jobs start in
 * order, and none starts after a failure. The error is that of the lowest job that failed, so it
 * does not depend on timing.
 *
 * Shared state is guarded with pthread locks throughout: ThreadSanitizer cannot see GLib's. */
bool fs_parallel_for(size_t count, int threads, FsJob job, void *context, GError **error);

/* Those that this process may run on. */
int fs_processors(void);
