#include "hosts/cgroup_files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <linux/magic.h>
#include <math.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "base/error.h"

enum { DESCRIPTORS_WANTED = 65536, LONGEST_TEXT = 65535 };

struct FsCgroupFiles {
    GHashTable *kept; /* path to descriptor */
    guint most_kept;
    char text[LONGEST_TEXT + 1];
};

static void close_kept(void *descriptor)
{
    close(GPOINTER_TO_INT(descriptor));
}

static rlim_t raise_descriptor_limit(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit))
        return 0;
    struct rlimit raised = {MIN(limit.rlim_max, DESCRIPTORS_WANTED), limit.rlim_max};
    if (raised.rlim_cur > limit.rlim_cur && !setrlimit(RLIMIT_NOFILE, &raised))
        return raised.rlim_cur;
    return MIN(limit.rlim_cur, DESCRIPTORS_WANTED);
}

FsCgroupFiles *fs_cgroup_files_new(void)
{
    FsCgroupFiles *files = g_new(FsCgroupFiles, 1);
    files->kept = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, close_kept);
    files->most_kept = raise_descriptor_limit() / 2;
    return files;
}

void fs_cgroup_files_free(FsCgroupFiles *files)
{
    g_hash_table_unref(files->kept);
    g_free(files);
}

void fs_cgroup_files_spare_one(FsCgroupFiles *files)
{
    if (files->most_kept)
        files->most_kept--;
    if (g_hash_table_size(files->kept) > files->most_kept)
        g_hash_table_remove_all(files->kept);
}

static bool join(char path[PATH_MAX], const char *folder, const char *name)
{
    if (!folder || strlen(folder) + strlen(name) + 2 > PATH_MAX)
        return false;
    stpcpy(stpcpy(stpcpy(path, folder), "/"), name);
    return true;
}

/* A read from the start makes the kernel write the text anew. */
static const char *read_text(FsCgroupFiles *files, int descriptor)
{
    ssize_t size = pread(descriptor, files->text, LONGEST_TEXT, 0);
    if (size < 0)
        return NULL;
    files->text[size] = '\0';
    return files->text;
}

/* Only there does an open file start to fail when it is removed. */
static bool is_in_cgroupfs(int descriptor)
{
    struct statfs system;
    return !fstatfs(descriptor, &system) &&
           (system.f_type == CGROUP_SUPER_MAGIC || system.f_type == CGROUP2_SUPER_MAGIC);
}

static const char *open_and_read(FsCgroupFiles *files, const char *path, bool may_keep)
{
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return NULL;
    const char *text = read_text(files, descriptor);
    if (text && may_keep && is_in_cgroupfs(descriptor))
        g_hash_table_insert(files->kept, g_strdup(path), GINT_TO_POINTER(descriptor));
    else
        close(descriptor);
    return text;
}

const char *fs_cgroup_read(FsCgroupFiles *files, const char *folder, const char *name)
{
    char path[PATH_MAX];
    if (!join(path, folder, name))
        return NULL;
    void *descriptor;
    if (g_hash_table_lookup_extended(files->kept, path, NULL, &descriptor)) {
        if (read_text(files, GPOINTER_TO_INT(descriptor)))
            return files->text;
        g_hash_table_remove(files->kept, path); /* the group may have been made again */
    }
    return open_and_read(files, path, g_hash_table_size(files->kept) < files->most_kept);
}

const char *fs_cgroup_read_once(FsCgroupFiles *files, const char *folder, const char *name)
{
    char path[PATH_MAX];
    return join(path, folder, name) ? open_and_read(files, path, false) : NULL;
}

bool fs_cgroup_write(const char *folder, const char *name, const char *text, GError **error)
{
    g_autofree char *path = g_build_filename(folder, name, NULL);
    int descriptor = open(path, O_WRONLY | O_TRUNC | O_CLOEXEC);
    bool is_written = descriptor >= 0 && write(descriptor, text, strlen(text)) >= 0;
    int reason = errno;
    if (descriptor >= 0)
        close(descriptor);
    return is_written || fs_fail(error, FS_ERROR_SYSTEM, "cannot write %s to %s: %s", text, path,
                                 g_strerror(reason));
}

double fs_cgroup_number(const char *text)
{
    if (!text)
        return NAN;
    char *end;
    gint64 number = g_ascii_strtoll(text, &end, 10);
    return end == text ? NAN : (double)number;
}

double fs_cgroup_field(const char *text, const char *key)
{
    size_t length = strlen(key);
    for (const char *at = text; at && (at = strstr(at, key)); at += length)
        if ((at == text || at[-1] == '\n') && at[length] == ' ')
            return fs_cgroup_number(at + length);
    return NAN;
}
