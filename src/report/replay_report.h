/* What `replay` prints. */
#pragma once

#include <stdio.h>

#include "replay/replay.h"

/* `worst` is fs_replay's. */
void fs_replay_table(const FsCast *cast, const FsTally *tally, const double *worst, FILE *out);
void fs_replay_json(const FsCast *cast, const FsTally *tally, FILE *out);
