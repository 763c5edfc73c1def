/* Reads and writes the kernel's small text files, and keeps open those of cgroups. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct FsCgroupFiles FsCgroupFiles;

FsCgroupFiles *fs_cgroup_files_new(void);
void fs_cgroup_files_free(FsCgroupFiles *files);

/* Leaves one more descriptor to the caller, for good. */
void fs_cgroup_files_spare_one(FsCgroupFiles *files);

/* The text, valid until the next read, or NULL if the folder is NULL or the file unreadable. */
const char *fs_cgroup_read(FsCgroupFiles *files, const char *folder, const char *name);

/* The same without keeping the file open, for lists of processes and for /proc. */
const char *fs_cgroup_read_once(FsCgroupFiles *files, const char *folder, const char *name);

bool fs_cgroup_write(const char *folder, const char *name, const char *text, GError **error);

/* The whole number that a text starts with, or that follows a key at the start of a line. NaN if
 * there is none or the text is NULL. */
double fs_cgroup_number(const char *text);
double fs_cgroup_field(const char *text, const char *key);
