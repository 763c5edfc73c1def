#include "hosts/cgroup.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "hosts/cgroup_limits.h"
#include "hosts/cgroup_network.h"
#include "hosts/cgroup_usage.h"

static const char host_name[] = "local";
static const double tolerance = 0.01;

typedef struct {
    FsCgroup group;
    FsCgroupNetwork network;
    int lock; /* its folder, or -1 */

    /* As last seen. */
    double own_limit[FS_RESOURCES], memory_used;

    /* The limit that was set here where there had been none, or 0. */
    double imposed[FS_RESOURCES];
} Target;

typedef struct {
    FsHosts hosts;
    FsCgroupTree tree;
    FsCgroupFiles *files;
    GHashTable *targets; /* by the group's name */
    double machine[FS_RESOURCES];
} CgroupHosts;

static void unlock(Target *target)
{
    if (target->lock >= 0)
        close(target->lock);
    target->lock = -1;
}

static void free_target(void *target)
{
    unlock(target);
    fs_cgroup_clear(&((Target *)target)->group);
    g_free(target);
}

static Target *find_target(CgroupHosts *self, const char *name, GError **error)
{
    Target *target = g_hash_table_lookup(self->targets, name);
    if (target)
        return target;
    g_auto(FsCgroup) group = {0};
    if (!fs_cgroup_locate(&group, &self->tree, name, error))
        return NULL;
    if (fs_cgroup_is_top(&group)) {
        fs_fail(error, FS_ERROR_INPUT, "a target must be a cgroup below \"%s\"", name);
        return NULL;
    }
    if ((target = g_hash_table_lookup(self->targets, group.name)))
        return target;
    target = g_new(Target, 1);
    *target = (Target){.group = group, .lock = -1, .own_limit = {INFINITY, INFINITY}};
    group = (FsCgroup){0};
    g_hash_table_insert(self->targets, target->group.name, target);
    return target;
}

static bool read_target(CgroupHosts *self, Target *target, FsReading *reading, GError **error)
{
    const char *home = fs_cgroup_home(&target->group, error);
    if (!home) {
        target->own_limit[FS_CPU] = target->own_limit[FS_MEMORY] = INFINITY;
        target->network = (FsCgroupNetwork){0};
        return false;
    }
    fs_cgroup_usage(self->files, &target->group, reading->values);
    fs_cgroup_network(self->files, home, &target->network, reading->values);
    target->memory_used = reading->values[FS_MEMORY_USED];
    for (FsResource resource = 0; resource < FS_RESOURCES; resource++) {
        double inherited = fs_cgroup_inherited_limit(self->files, &target->group, resource);
        target->own_limit[resource] = fs_cgroup_own_limit(self->files, &target->group, resource);
        reading->most[resource] = fmin(inherited, self->machine[resource]);
        reading->limit[resource] = fmin(target->own_limit[resource], reading->most[resource]);
    }
    reading->host = host_name;
    return true;
}

static bool measure(FsHosts *hosts, const char *name, FsReading *reading, GError **error)
{
    CgroupHosts *self = (CgroupHosts *)hosts;
    Target *target = find_target(self, name, error);
    return target && read_target(self, target, reading, error);
}

static bool is_near(double value, double wanted)
{
    return fabs(value - wanted) <= tolerance * wanted;
}

static bool set_limit(FsHosts *hosts, const char *name, FsResource resource, double limit,
                      GError **error)
{
    CgroupHosts *self = (CgroupHosts *)hosts;
    Target *target = find_target(self, name, error);
    FsReading now;
    if (!target || !read_target(self, target, &now, error))
        return false;

    double own = target->own_limit[resource], most = now.most[resource];
    bool had_none = isinf(own) || is_near(own, target->imposed[resource]);
    if (had_none && limit >= most)
        limit = INFINITY;
    else if (limit > 0 && limit <= most * (1 + tolerance))
        limit = fmin(limit, most);
    else
        return fs_fail(error, FS_ERROR_INPUT, "the cgroup \"%s\" can have up to %g, and not %g",
                       name, most, limit);

    /* v1 refuses this by itself, but v2 would kill processes until the rest fit. */
    if (resource == FS_MEMORY && limit < fmin(own, target->memory_used))
        return fs_fail(error, FS_ERROR_SYSTEM, "the cgroup \"%s\" uses more than %.0f bytes", name,
                       limit);
    if (!fs_cgroup_set_limit(self->files, &target->group, resource, limit, error))
        return false;
    target->own_limit[resource] = limit;
    target->imposed[resource] = had_none && isfinite(limit) ? limit : 0;
    return true;
}

static void size_machine(CgroupHosts *self)
{
    self->machine[FS_CPU] = sysconf(_SC_NPROCESSORS_ONLN);
    self->machine[FS_MEMORY] = (double)sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

/* Such a target can take nothing that was not already promised to the one above it. */
static bool is_within_limited_target(CgroupHosts *self, const Target *target, FsResource resource)
{
    g_autofree char *name = g_strdup(target->group.name);
    for (char *slash; (slash = strrchr(name, '/'));) {
        *slash = '\0';
        const Target *above = g_hash_table_lookup(self->targets, name);
        if (above && isfinite(above->own_limit[resource]))
            return true;
    }
    return false;
}

static double promised(CgroupHosts *self, const Target *target, FsResource resource)
{
    double limit = target->own_limit[resource];
    if (isinf(limit) || is_within_limited_target(self, target, resource))
        return 0;
    /* The machine's own figure has the memory that is in use. */
    return resource == FS_CPU ? limit : fmax(limit - target->memory_used, 0);
}

static void rooms(FsHosts *hosts, GArray *all)
{
    CgroupHosts *self = (CgroupHosts *)hosts;
    size_machine(self);
    FsHostRoom room = {.name = host_name, .is_reachable = true};
    const char *memory = fs_cgroup_read_once(self->files, "/proc", "meminfo");
    double available = 1024 * fs_cgroup_field(memory, "MemAvailable:");
    room.taken[FS_MEMORY] = fmax(self->machine[FS_MEMORY] - available, 0);
    for (FsResource resource = 0; resource < FS_RESOURCES; resource++) {
        room.capacity[resource] = self->machine[resource];
        GHashTableIter targets;
        g_hash_table_iter_init(&targets, self->targets);
        for (void *target; g_hash_table_iter_next(&targets, NULL, &target);)
            room.taken[resource] += promised(self, target, resource);
    }
    g_array_append_val(all, room);
}

static bool may_act(FsHosts *hosts, const char *name, GError **error)
{
    const Target *target = find_target((CgroupHosts *)hosts, name, error);
    return target && fs_cgroup_home(&target->group, error) &&
           fs_cgroup_may_set_limits(&target->group, error);
}

static bool is_same_file(int descriptor, const char *path)
{
    struct stat held, named;
    return !fstat(descriptor, &held) && !stat(path, &named) && held.st_dev == named.st_dev &&
           held.st_ino == named.st_ino;
}

/* The kernel ends the lock with the process, so a restarted owner need not be recognised. */
static bool claim(FsHosts *hosts, const char *name, const char *owner G_GNUC_UNUSED, GError **error)
{
    CgroupHosts *self = (CgroupHosts *)hosts;
    Target *target = find_target(self, name, error);
    const char *home = target ? fs_cgroup_home(&target->group, error) : NULL;
    if (!home)
        return false;
    if (target->lock >= 0 && is_same_file(target->lock, home))
        return true;

    bool is_first_lock = target->lock < 0;
    unlock(target);
    target->lock = open(home, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (target->lock >= 0 && !flock(target->lock, LOCK_EX | LOCK_NB)) {
        if (is_first_lock)
            fs_cgroup_files_spare_one(self->files);
        return true;
    }
    int reason = errno;
    unlock(target);
    if (reason == EWOULDBLOCK)
        return fs_fail(error, FS_ERROR_BUSY, "another agent acts on the cgroup \"%s\"", name);
    return fs_fail(error, FS_ERROR_SYSTEM, "cannot lock %s: %s", home, g_strerror(reason));
}

/* libvirt parts a VM's threads into groups of its own, and v1 lists the process in each. */
static bool is_vm(const char *folder)
{
    g_autofree char *emulator = g_build_filename(folder, "emulator", NULL),
                    *processor = g_build_filename(folder, "vcpu0", NULL);
    return g_file_test(emulator, G_FILE_TEST_IS_DIR) && g_file_test(processor, G_FILE_TEST_IS_DIR);
}

static void find_populated(CgroupHosts *self, const FsCgroup *place, const char *top, GTree *found)
{
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    if (!is_vm(top))
        fs_cgroup_children(top, folders);
    for (guint i = 0; i < folders->len; i++) {
        const char *folder = folders->pdata[i];
        bool is_whole = is_vm(folder);
        const char *members = fs_cgroup_read_once(self->files, folder, "cgroup.procs");
        if (is_whole || (members && *members))
            g_tree_insert(found, g_build_filename(place->name, folder + strlen(top) + 1, NULL),
                          NULL);
        if (!is_whole)
            fs_cgroup_children(folder, folders);
    }
}

static int compare_names(const void *one, const void *other, void *unused G_GNUC_UNUSED)
{
    return strcmp(one, other);
}

bool fs_cgroup_hosts_list(FsHosts *hosts, const char *place, GPtrArray *names, GError **error)
{
    CgroupHosts *self = (CgroupHosts *)hosts;
    g_auto(FsCgroup) group = {0};
    if (!fs_cgroup_locate(&group, &self->tree, place, error) || !fs_cgroup_home(&group, error))
        return false;
    g_autoptr(GTree) found = g_tree_new_full(compare_names, NULL, g_free, NULL);
    FsHierarchy last = self->tree.is_v2 ? FS_IN_CPU : FS_IN_MEMORY;
    for (FsHierarchy in = FS_IN_CPU; in <= last; in++)
        if (group.folders[in])
            find_populated(self, &group, group.folders[in], found);
    for (GTreeNode *node = g_tree_node_first(found); node; node = g_tree_node_next(node))
        g_ptr_array_add(names, g_strdup(g_tree_node_key(node)));
    return true;
}

static bool list(FsHosts *hosts, GPtrArray *names, GError **error)
{
    return fs_cgroup_hosts_list(hosts, "", names, error);
}

static void close_hosts(FsHosts *hosts)
{
    CgroupHosts *self = (CgroupHosts *)hosts;
    g_hash_table_unref(self->targets);
    fs_cgroup_files_free(self->files);
    fs_cgroup_tree_clear(&self->tree);
    g_free(self);
}

FsHosts *fs_cgroup_hosts_open(const char *root, GError **error)
{
    static const FsHostsOperations operations = {
        .list = list,
        .measure = measure,
        .rooms = rooms,
        .may_act = may_act,
        .claim = claim,
        .set_limit = set_limit,
        .close = close_hosts,
    };
    FsCgroupTree tree;
    if (!fs_cgroup_tree_find(&tree, root, error))
        return NULL;
    CgroupHosts *self = g_new(CgroupHosts, 1);
    *self = (CgroupHosts){
        .hosts = {&operations},
        .tree = tree,
        .files = fs_cgroup_files_new(),
        .targets = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_target),
    };
    size_machine(self);
    return &self->hosts;
}
