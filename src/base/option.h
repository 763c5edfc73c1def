/* Reads the value of a command's option or a request's parameter. NULL, for not given, leaves the
 * result alone. A wrong one is an FS_ERROR_USAGE that names it. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* A finite number, with nothing but spaces around it. */
bool fs_text_to_number(const char *text, double *number);

bool fs_option_duration(const char *option, const char *text, int64_t *seconds, GError **error);
bool fs_option_count(const char *option, const char *text, int64_t least, int64_t most,
                     int64_t *count, GError **error);

/* `choices` reads "table|json|csv", and the result counts from 0. */
bool fs_option_choice(const char *option, const char *text, const char *choices, int *choice,
                      GError **error);
