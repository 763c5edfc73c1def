/* Prometheus servers as a command's sources. */
#pragma once

#include "prometheus/pull.h"

enum { FS_PULL_OPTION_COUNT = 10 };

/* Fills in the options' entries, and the end of their list. */
void fs_pulling_entries(FsPullOptions *options, GOptionEntry entries[FS_PULL_OPTION_COUNT]);

/* Where to begin: a week back unless `from` is given, and before that for as long again if the
 * detector is to learn from it. INT64_MIN stands for not given. */
int64_t fs_pulling_start(int64_t from, int64_t to, bool learns);

/* `step` is 0 to choose one. */
FsInput *fs_pulling_open(char *const *urls, const FsPullOptions *options, int64_t from, int64_t to,
                         int64_t step, FsProgress *progress, GError **error);
