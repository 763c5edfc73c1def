/* Runs the user's own programs, without a shell. */
#pragma once

#include <glib.h>
#include <stdatomic.h>
#include <stdbool.h>

/* What it prints, if it ends well and in time. Otherwise it is ended, with whatever it started. */
char *fs_child_output(char **command, double timeout, const atomic_bool *stop, GError **error);

/* `variables` has names and values in turn, and ends with NULL. It is never ended. */
bool fs_child_start(char **command, const char *const *variables, GPid *child, GError **error);

/* False while it runs. Then sets the error if it failed. */
bool fs_child_has_ended(GPid child, GError **error);
