/* Where the hierarchies are mounted, and where a group is in each. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* On v2 these are all the same. On a hybrid, the unified one has only the pressure files. */
typedef enum {
    FS_IN_CPU,
    FS_IN_MEMORY,
    FS_IN_CPUACCT,
    FS_IN_BLKIO,
    FS_IN_CPUSET,
    FS_IN_UNIFIED,
    FS_HIERARCHIES
} FsHierarchy;

typedef struct {
    bool is_v2;
    char *mounts[FS_HIERARCHIES], *own[FS_HIERARCHIES]; /* NULL if not mounted */
} FsCgroupTree;

typedef struct {
    const FsCgroupTree *tree;
    char *name;                    /* without redundant slashes and dots */
    char *folders[FS_HIERARCHIES]; /* NULL if not mounted; they need not exist */
} FsCgroup;

bool fs_cgroup_tree_find(FsCgroupTree *tree, const char *root, GError **error);
void fs_cgroup_tree_clear(FsCgroupTree *tree);

bool fs_cgroup_locate(FsCgroup *group, const FsCgroupTree *tree, const char *path, GError **error);
void fs_cgroup_clear(FsCgroup *group);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsCgroup, fs_cgroup_clear)

/* Whether it is the root or this process's own group, which can be places but not targets. */
bool fs_cgroup_is_top(const FsCgroup *group);

/* Its folder in the first hierarchy that has it and can limit it. Fails if there is none. */
const char *fs_cgroup_home(const FsCgroup *group, GError **error);

/* Appends the paths of the folders in a folder. */
void fs_cgroup_children(const char *folder, GPtrArray *children);
