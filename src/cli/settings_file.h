/* A command's options from an INI file: [COMMAND] has them by their long names, with `source` for
 * the arguments, and [queries] has a line for each --query. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Sets only the options that are not set yet. `lists` is NULL-terminated. */
bool fs_settings_file_apply(const char *path, const char *command, const GOptionEntry *const *lists,
                            GError **error);
