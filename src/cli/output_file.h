/* A file that a command writes. An older one of that name stays whole until the new one is. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    FILE *file;
    const char *name;
    char *draft, *target; /* NULL for a pipe or a device, which is written directly */
} FsOutputFile;

/* Refuses to replace one of the sources, or a file in one of their folders. */
bool fs_output_open(FsOutputFile *output, const char *name, char *const *sources, GError **error);
bool fs_output_commit(FsOutputFile *output, GError **error);

/* Discards it, unless it was committed. */
void fs_output_clear(FsOutputFile *output);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsOutputFile, fs_output_clear)

/* Refuses a name that is empty or stands for standard output. NULL passes. */
bool fs_output_check_name(const char *option, const char *name, GError **error);
