/* Progress of long work on standard error. Quick work shows none. A terminal gets one line that is
 * redrawn; a log gets a line now and then. Every function is thread-safe and takes NULL. */
#pragma once

#include <glib.h>
#include <stdint.h>

typedef struct FsProgress FsProgress;

FsProgress *fs_progress_new(void);

/* Erases the line. */
void fs_progress_free(FsProgress *progress);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsProgress, fs_progress_free)

/* `stage` is a static string. With a total of 0, for unknown, the work is shown as bytes. */
void fs_progress_begin(FsProgress *progress, const char *stage, uint64_t total);
void fs_progress_add(FsProgress *progress, uint64_t done);
