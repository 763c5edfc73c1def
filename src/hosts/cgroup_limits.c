#include "hosts/cgroup_limits.h"

#include <errno.h>
#include <fcntl.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

#include "base/error.h"

enum { LEAST_QUOTA_MICROSECONDS = 1000 };

/* v1 shows "no limit" as the largest whole number of pages. */
static const double endless_bytes = 0x1p62;

static const FsHierarchy hierarchy_of[FS_RESOURCES] = {FS_IN_CPU, FS_IN_MEMORY};

static const char *limit_file(bool is_v2, FsResource resource)
{
    if (resource == FS_CPU)
        return is_v2 ? "cpu.max" : "cpu.cfs_quota_us";
    return is_v2 ? "memory.max" : "memory.limit_in_bytes";
}

/* "max", -1 and a missing file all mean none. */
static double parse_limit(const char *text)
{
    double number = fs_cgroup_number(text);
    return number >= 0 && number < endless_bytes ? number : INFINITY;
}

static double read_period(FsCgroupFiles *files, bool is_v2, const char *folder)
{
    const char *text = fs_cgroup_read(files, folder, is_v2 ? "cpu.max" : "cpu.cfs_period_us");
    return fs_cgroup_number(text && is_v2 ? strchr(text, ' ') : text);
}

static double limit_at(FsCgroupFiles *files, bool is_v2, const char *folder, FsResource resource)
{
    double limit = parse_limit(fs_cgroup_read(files, folder, limit_file(is_v2, resource)));
    if (resource == FS_MEMORY && is_v2)
        return fmin(limit, parse_limit(fs_cgroup_read(files, folder, "memory.high")));
    if (resource == FS_CPU && isfinite(limit))
        return fmin(limit / read_period(files, is_v2, folder), INFINITY); /* drops a NaN */
    return limit;
}

double fs_cgroup_own_limit(FsCgroupFiles *files, const FsCgroup *group, FsResource resource)
{
    return limit_at(files, group->tree->is_v2, group->folders[hierarchy_of[resource]], resource);
}

/* Cuts a folder down to its parent. The mount counts, since in a container it has limits. */
static bool climb(char *folder, const char *mount)
{
    char *slash = folder ? strrchr(folder + strlen(mount), '/') : NULL;
    if (slash)
        *slash = '\0';
    return slash;
}

/* Of a list such as "0-3,8". */
static int count_processors(const char *list)
{
    int count = 0;
    while (list && g_ascii_isdigit(*list)) {
        char *end;
        gint64 first = g_ascii_strtoll(list, &end, 10);
        gint64 last = *end == '-' ? g_ascii_strtoll(end + 1, &end, 10) : first;
        count += last - first + 1;
        list = end + (*end == ',');
    }
    return count;
}

/* A group without a cpuset has that of its nearest ancestor with one. */
static double cpuset_limit(FsCgroupFiles *files, const FsCgroup *group)
{
    const char *name = group->tree->is_v2 ? "cpuset.cpus.effective" : "cpuset.effective_cpus";
    g_autofree char *folder = g_strdup(group->folders[FS_IN_CPUSET]);
    do {
        int count = count_processors(fs_cgroup_read(files, folder, name));
        if (count > 0)
            return count;
    } while (climb(folder, group->tree->mounts[FS_IN_CPUSET]));
    return INFINITY;
}

double fs_cgroup_inherited_limit(FsCgroupFiles *files, const FsCgroup *group, FsResource resource)
{
    FsHierarchy in = hierarchy_of[resource];
    double least = resource == FS_CPU ? cpuset_limit(files, group) : INFINITY;
    g_autofree char *folder = g_strdup(group->folders[in]);
    while (climb(folder, group->tree->mounts[in]))
        least = fmin(least, limit_at(files, group->tree->is_v2, folder, resource));
    return least;
}

static bool write_limit(bool is_v2, const char *folder, const char *name, double limit,
                        GError **error)
{
    g_autofree char *number = g_strdup_printf("%.0f", limit);
    return fs_cgroup_write(folder, name, isfinite(limit) ? number : is_v2 ? "max" : "-1", error);
}

static bool set_quota(FsCgroupFiles *files, bool is_v2, const char *folder, double cores,
                      GError **error)
{
    double period = read_period(files, is_v2, folder), quota = round(cores * period);
    if (!(quota >= LEAST_QUOTA_MICROSECONDS))
        return fs_fail(error, FS_ERROR_INPUT, "%g cores is less than the least quota of %s", cores,
                       folder);
    if (!is_v2 || isinf(quota))
        return write_limit(is_v2, folder, limit_file(is_v2, FS_CPU), quota, error);
    g_autofree char *text = g_strdup_printf("%.0f %.0f", quota, period);
    return fs_cgroup_write(folder, "cpu.max", text, error);
}

static bool set_memory(FsCgroupFiles *files, bool is_v2, const char *folder, double bytes,
                       GError **error)
{
    typedef struct {
        const char *name;
        double before, after;
    } Change;
    Change inner = {.name = is_v2 ? "memory.high" : "memory.limit_in_bytes", .after = bytes};
    Change outer = {.name = is_v2 ? "memory.max" : "memory.memsw.limit_in_bytes"};
    inner.before = parse_limit(fs_cgroup_read(files, folder, inner.name));
    outer.before = parse_limit(fs_cgroup_read(files, folder, outer.name));
    if (is_v2 && (isinf(inner.before) || inner.before > outer.before)) {
        /* A memory.high that did not bind would begin to, and so it becomes the outer one. */
        Change high = inner;
        inner = (Change){outer.name, outer.before, bytes};
        outer = high;
    }
    if (isinf(outer.before))
        return write_limit(is_v2, folder, inner.name, bytes, error);

    /* The inner one may at no moment be above the outer. */
    outer.after = bytes + (outer.before - inner.before);
    Change first = bytes > inner.before ? outer : inner;
    Change second = bytes > inner.before ? inner : outer;
    if (!write_limit(is_v2, folder, first.name, first.after, error))
        return false;
    if (write_limit(is_v2, folder, second.name, second.after, error))
        return true;
    write_limit(is_v2, folder, first.name, first.before, NULL);
    return false;
}

bool fs_cgroup_set_limit(FsCgroupFiles *files, const FsCgroup *group, FsResource resource,
                         double limit, GError **error)
{
    bool is_v2 = group->tree->is_v2;
    const char *folder = group->folders[hierarchy_of[resource]];
    if (!fs_cgroup_read(files, folder, limit_file(is_v2, resource)))
        return fs_fail(error, FS_ERROR_SYSTEM, "the cgroup \"%s\" has no %s controller",
                       group->name, resource == FS_CPU ? "cpu" : "memory");
    if (resource == FS_CPU)
        return set_quota(files, is_v2, folder, limit, error);
    double page = sysconf(_SC_PAGESIZE);
    return set_memory(files, is_v2, folder, ceil(limit / page) * page, error);
}

bool fs_cgroup_may_set_limits(const FsCgroup *group, GError **error)
{
    bool has_controller = false;
    for (FsResource resource = 0; resource < FS_RESOURCES; resource++) {
        const char *folder = group->folders[hierarchy_of[resource]];
        if (!folder)
            continue;
        const char *name = limit_file(group->tree->is_v2, resource);
        g_autofree char *path = g_build_filename(folder, name, NULL);
        if (!faccessat(AT_FDCWD, path, W_OK, AT_EACCESS))
            has_controller = true;
        else if (errno != ENOENT)
            return fs_fail(error, FS_ERROR_SYSTEM, "cannot write %s: %s", path, g_strerror(errno));
    }
    return has_controller ||
           fs_fail(error, FS_ERROR_SYSTEM,
                   "the cgroup \"%s\" has neither the cpu nor the memory controller", group->name);
}
