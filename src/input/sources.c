#include "input/sources.h"

#include <dirent.h>
#include <errno.h>
#include <string.h>
#include <sys/stat.h>

#include "base/error.h"

enum { DEEPEST_FOLDER = 64 };

typedef struct {
    GArray *files;
    GHashTable *seen; /* a file's identity to its index plus one, a folder's to NULL */
    const char *origin;
} Walk;

static void clear_file(void *data)
{
    FsFile *file = data;
    g_free(file->path);
    g_free(file->name);
    g_free(file->folders);
    g_free(file->origin);
}

static bool fail_to_open(const char *path, GError **error)
{
    int code = errno;
    g_autofree char *name = g_utf8_make_valid(path, -1);
    return fs_fail(error, code == ENOENT ? FS_ERROR_INPUT : FS_ERROR_SYSTEM, "%s: %s", name,
                   g_strerror(code));
}

/* A link under another name is another node, so the name is part of it. */
static char *identify(const struct stat *status, const char *name)
{
    return g_strdup_printf("%ju %ju %s", (uintmax_t)status->st_dev, (uintmax_t)status->st_ino,
                           name);
}

static void add_file(Walk *walk, const char *path, const char *folders, const struct stat *status,
                     FsFile file)
{
    g_autofree char *base = g_path_get_basename(path);
    char *identity = identify(status, base);
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(walk->seen, identity));
    g_hash_table_insert(walk->seen, identity,
                        GUINT_TO_POINTER(known ? known : walk->files->len + 1));
    if (!known) {
        bool is_stdin = g_str_equal(path, "-");
        file.path = is_stdin ? NULL : g_strdup(path);
        file.name = g_utf8_make_valid(is_stdin ? "stdin" : path, -1);
        file.size = file.is_pipe ? 0 : (uint64_t)status->st_size;
        file.folders = g_strdup(folders);
        file.origin = g_strdup(walk->origin);
        g_array_append_val(walk->files, file);
        return;
    }
    /* Named alone and within a folder, it keeps its place, whichever came first. */
    FsFile *first = &g_array_index(walk->files, FsFile, known - 1);
    if (strlen(folders) > strlen(first->folders)) {
        g_free(first->folders);
        g_free(first->origin);
        first->folders = g_strdup(folders);
        first->origin = g_strdup(walk->origin);
    }
}

static int by_name(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

static GPtrArray *list_folder(const char *path, GError **error)
{
    DIR *folder = opendir(path);
    if (!folder) {
        fail_to_open(path, error);
        return NULL;
    }
    GPtrArray *names = g_ptr_array_new_with_free_func(g_free);
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (!g_str_equal(entry->d_name, ".") && !g_str_equal(entry->d_name, ".."))
            g_ptr_array_add(names, g_strdup(entry->d_name));
    closedir(folder);
    g_ptr_array_sort(names, by_name);
    return names;
}

static bool add_folder(Walk *walk, const char *path, const char *folders, const struct stat *status,
                       int depth, GError **error)
{
    /* Once for each source, which also ends a loop of links. */
    if (!g_hash_table_insert(walk->seen, identify(status, walk->origin), NULL))
        return true;
    if (depth > DEEPEST_FOLDER)
        return fs_fail(error, FS_ERROR_INPUT,
                       "%s: folders nest more than %d deep; name a lower one", path,
                       DEEPEST_FOLDER);
    g_autoptr(GPtrArray) names = list_folder(path, error);
    for (guint i = 0; names && i < names->len; i++) {
        const char *name = names->pdata[i];
        g_autofree char *child = g_build_filename(path, name, NULL);
        FsFile file = {.kind = fs_path_kind(name)};
        struct stat found = {0};
        if (stat(child, &found) != 0 && file.kind == FS_PATH_TABLE)
            return fail_to_open(child, error);
        if (S_ISDIR(found.st_mode) && *name != '.' && !g_str_equal(name, "__MACOSX")) {
            g_autofree char *below = g_build_filename(folders, name, NULL);
            if (!add_folder(walk, child, below, &found, depth + 1, error))
                return false;
            continue;
        }
        if (!S_ISREG(found.st_mode))
            file.kind = FS_PATH_NO_TABLE;
        add_file(walk, child, folders, &found, file);
    }
    return names;
}

static bool add_source(Walk *walk, const char *source, GError **error)
{
    struct stat status = {0};
    if (!g_str_equal(source, "-") && stat(source, &status) != 0)
        return fail_to_open(source, error);
    g_autofree char *folder =
        S_ISDIR(status.st_mode) ? g_strdup(source) : g_path_get_dirname(source);
    g_autofree char *origin = g_canonicalize_filename(folder, NULL);
    walk->origin = origin;
    if (S_ISDIR(status.st_mode))
        return add_folder(walk, source, "", &status, 0, error);
    add_file(walk, source, "", &status,
             (FsFile){.kind = FS_PATH_TABLE, .is_pipe = !S_ISREG(status.st_mode)});
    return true;
}

GArray *fs_sources_list(const char *const *sources, GError **error)
{
    g_autoptr(GArray) files = g_array_new(false, false, sizeof(FsFile));
    g_array_set_clear_func(files, clear_file);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Walk walk = {.files = files, .seen = seen};
    for (; *sources; sources++)
        if (!add_source(&walk, *sources, error))
            return NULL;
    return g_steal_pointer(&files);
}
