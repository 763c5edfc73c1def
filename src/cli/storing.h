/* What `import` and `serve` share. */
#pragma once

#include "cli/scoring_options.h"
#include "store/shelf.h"

/* Opens the store, and upgrades it if need be. If it has settings, the setup takes them over, or
 * must have been given the same.
 */
FsShelf *fs_storing_open(FsScoringSetup *setup, const char *place, FsShelfAccess access,
                         GError **error);

FsInput *fs_storing_open_input(const FsScoringSetup *setup, GError **error);

/* Imports the input, and says on `out` what came of it. */
bool fs_storing_import(const FsScoringSetup *setup, FsInput *input, FsShelf *shelf, FILE *out,
                       GError **error);
