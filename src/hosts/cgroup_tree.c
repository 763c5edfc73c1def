#include "hosts/cgroup_tree.h"

#include <dirent.h>
#include <string.h>

#include "base/error.h"

static const struct {
    const char *controller; /* as in /proc/self/cgroup */
    const char *mounts[4];
} v1_hierarchies[FS_HIERARCHIES] = {
    [FS_IN_CPU] = {"cpu", {"cpu", "cpu,cpuacct", "cpuacct,cpu"}},
    [FS_IN_MEMORY] = {"memory", {"memory"}},
    [FS_IN_CPUACCT] = {"cpuacct", {"cpuacct", "cpu,cpuacct", "cpuacct,cpu"}},
    [FS_IN_BLKIO] = {"blkio", {"blkio"}},
    [FS_IN_CPUSET] = {"cpuset", {"cpuset"}},
    [FS_IN_UNIFIED] = {"", {"unified"}},
};

static char *find_v1_mount(const char *root, FsHierarchy hierarchy)
{
    for (const char *const *name = v1_hierarchies[hierarchy].mounts; *name; name++) {
        g_autofree char *mount = g_build_filename(root, *name, NULL);
        if (g_file_test(mount, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&mount);
    }
    return NULL;
}

static char *find_own_folder(const char *mount, const char *controller, char **memberships)
{
    for (char **line = memberships; *line; line++) {
        g_auto(GStrv) fields = g_strsplit(*line, ":", 3);
        if (g_strv_length(fields) < 3)
            continue;
        g_auto(GStrv) controllers = g_strsplit(fields[1], ",", -1);
        if (*controller ? !g_strv_contains((const char **)controllers, controller) : *fields[1])
            continue;
        g_autofree char *folder = g_canonicalize_filename(fields[2] + 1, mount);
        if (g_str_has_prefix(folder, mount) && g_file_test(folder, G_FILE_TEST_IS_DIR))
            return g_steal_pointer(&folder);
    }
    /* A container without a cgroup namespace has its own group mounted as the root. */
    return g_strdup(mount);
}

bool fs_cgroup_tree_find(FsCgroupTree *tree, const char *root, GError **error)
{
    g_autofree char *top = g_canonicalize_filename(root, NULL);
    g_autofree char *controllers = g_build_filename(top, "cgroup.controllers", NULL);
    g_autofree char *text = NULL;
    g_file_get_contents("/proc/self/cgroup", &text, NULL, NULL);
    g_auto(GStrv) memberships = g_strsplit(text ? text : "", "\n", -1);

    *tree = (FsCgroupTree){.is_v2 = g_file_test(controllers, G_FILE_TEST_EXISTS)};
    for (FsHierarchy in = 0; in < FS_HIERARCHIES; in++) {
        const char *controller = tree->is_v2 ? "" : v1_hierarchies[in].controller;
        tree->mounts[in] = tree->is_v2 ? g_strdup(top) : find_v1_mount(top, in);
        if (tree->mounts[in])
            tree->own[in] = find_own_folder(tree->mounts[in], controller, memberships);
    }
    if (tree->mounts[FS_IN_CPU] || tree->mounts[FS_IN_MEMORY])
        return true;
    fs_cgroup_tree_clear(tree);
    return fs_fail(error, FS_ERROR_SYSTEM, "no cgroups are mounted at %s", root);
}

void fs_cgroup_tree_clear(FsCgroupTree *tree)
{
    for (FsHierarchy in = 0; in < FS_HIERARCHIES; in++) {
        g_clear_pointer(&tree->mounts[in], g_free);
        g_clear_pointer(&tree->own[in], g_free);
    }
}

bool fs_cgroup_locate(FsCgroup *group, const FsCgroupTree *tree, const char *path, GError **error)
{
    *group = (FsCgroup){.tree = tree};
    g_auto(GStrv) parts = g_strsplit(path, "/", -1);
    if (g_strv_contains((const char **)parts, ".."))
        return fs_fail(error, FS_ERROR_INPUT, "the cgroup \"%s\" has \"..\" in its path", path);

    bool is_below_own = !g_strcmp0(parts[0], ".");
    g_autofree char *rooted = g_canonicalize_filename(path + strspn(path, "/"), "/");
    const char *below = rooted + 1;
    group->name = g_strconcat(is_below_own ? "./" : "", below, NULL);
    for (FsHierarchy in = 0; in < FS_HIERARCHIES; in++) {
        const char *start = is_below_own ? tree->own[in] : tree->mounts[in];
        group->folders[in] = start ? g_build_filename(start, below, NULL) : NULL;
    }
    return true;
}

void fs_cgroup_clear(FsCgroup *group)
{
    g_clear_pointer(&group->name, g_free);
    for (FsHierarchy in = 0; in < FS_HIERARCHIES; in++)
        g_clear_pointer(&group->folders[in], g_free);
}

bool fs_cgroup_is_top(const FsCgroup *group)
{
    return !*group->name || g_str_equal(group->name, "./");
}

const char *fs_cgroup_home(const FsCgroup *group, GError **error)
{
    for (FsHierarchy in = FS_IN_CPU; in <= FS_IN_MEMORY; in++)
        if (group->folders[in] && g_file_test(group->folders[in], G_FILE_TEST_IS_DIR))
            return group->folders[in];
    fs_fail(error, FS_ERROR_INPUT, "there is no cgroup \"%s\"", group->name);
    return NULL;
}

void fs_cgroup_children(const char *folder, GPtrArray *children)
{
    DIR *listing = opendir(folder);
    if (!listing)
        return;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        const char *name = entry->d_name;
        if (entry->d_type == DT_DIR && !g_str_equal(name, ".") && !g_str_equal(name, ".."))
            g_ptr_array_add(children, g_build_filename(folder, name, NULL));
    }
    closedir(listing);
}
