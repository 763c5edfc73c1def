/* The options that override how files are understood. */
#pragma once

#include <stdbool.h>

#include "input/overrides.h"

enum { FS_INPUT_OPTION_COUNT = FS_COLUMN_OPTIONS + 6 };

/* As typed; NULL where not given. */
typedef struct {
    char *legend, *date_order, *decimal, *separator;
} FsInputArguments;

void fs_input_arguments_clear(FsInputArguments *given);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsInputArguments, fs_input_arguments_clear)

/* Fills in the options' entries, and the end of their list. */
void fs_input_entries(FsInputArguments *given, FsOverrides *overrides,
                      GOptionEntry entries[FS_INPUT_OPTION_COUNT]);

/* Completes the overrides, once the options are parsed. */
bool fs_overrides_read(FsOverrides *overrides, const FsInputArguments *given, GError **error);
void fs_overrides_clear(FsOverrides *overrides);
