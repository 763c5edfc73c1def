/* A request's body, on its way into a temporary file. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdio.h>

typedef struct {
    char *folder, *path;
    FILE *file;
} FsUpload;

/* The file gets that name, which a user chose, in a private folder below `parent`. */
bool fs_upload_begin(FsUpload *upload, const char *parent, const char *name, GError **error);
bool fs_upload_add(FsUpload *upload, const char *data, size_t size, GError **error);
bool fs_upload_end(FsUpload *upload, GError **error);

/* Removes it. */
void fs_upload_clear(FsUpload *upload);
