#include "hosts/cgroup_usage.h"

#include <math.h>
#include <string.h>
#include <unistd.h>

/* For fields that only some kernels have. */
static double or_zero(double value)
{
    return isnan(value) ? 0 : value;
}

/* Over the lines of all devices. */
static double sum_after(const char *text, const char *label)
{
    if (!text)
        return NAN;
    double sum = 0;
    while ((text = strstr(text, label))) {
        text += strlen(label);
        sum += fs_cgroup_number(text);
    }
    return sum;
}

static void read_cpu(FsCgroupFiles *files, const FsCgroup *group, double *values)
{
    if (!group->tree->is_v2) {
        const char *accounts = group->folders[FS_IN_CPUACCT];
        const char *stat = fs_cgroup_read(files, group->folders[FS_IN_CPU], "cpu.stat");
        values[FS_CPU_THROTTLED] = fs_cgroup_field(stat, "throttled_time") / 1e9;
        stat = fs_cgroup_read(files, accounts, "cpuacct.stat");
        values[FS_CPU_SYSTEM] = fs_cgroup_field(stat, "system") / sysconf(_SC_CLK_TCK);
        stat = fs_cgroup_read(files, accounts, "cpuacct.usage");
        values[FS_CPU_USED] = fs_cgroup_number(stat) / 1e9;
        if (stat)
            return;
    }
    /* The unified hierarchy counts time even without the controller. */
    const char *stat = fs_cgroup_read(files, group->folders[FS_IN_UNIFIED], "cpu.stat");
    values[FS_CPU_USED] = fs_cgroup_field(stat, "usage_usec") / 1e6;
    values[FS_CPU_SYSTEM] = fs_cgroup_field(stat, "system_usec") / 1e6;
    if (group->tree->is_v2)
        values[FS_CPU_THROTTLED] = fs_cgroup_field(stat, "throttled_usec") / 1e6;
}

/* v1 counts the descendants only in the fields that start with "total_". */
static double memory_field(const FsCgroup *group, const char *stat, const char *name)
{
    char key[64];
    stpcpy(stpcpy(key, group->tree->is_v2 ? "" : "total_"), name);
    return fs_cgroup_field(stat, key);
}

/* By the kernel's reclaim lists, because its "cache" and "file" include shared memory, which
 * cannot be dropped. v1 does not tell how much kernel memory can be, so there none is counted. */
static void read_memory(FsCgroupFiles *files, const FsCgroup *group, double *values)
{
    static const char *const kernel[] = {"kernel_stack", "pagetables", "percpu", "sock",
                                         "slab_unreclaimable"};
    const char *stat = fs_cgroup_read(files, group->folders[FS_IN_MEMORY], "memory.stat");
    values[FS_MEMORY_USED] = memory_field(group, stat, "active_anon") +
                             memory_field(group, stat, "inactive_anon") +
                             memory_field(group, stat, "unevictable");
    for (size_t i = 0; group->tree->is_v2 && i < G_N_ELEMENTS(kernel); i++)
        values[FS_MEMORY_USED] += or_zero(fs_cgroup_field(stat, kernel[i]));
    values[FS_MEMORY_CACHE] =
        memory_field(group, stat, "active_file") + memory_field(group, stat, "inactive_file");

    double refaults = memory_field(group, stat, "workingset_refault_file");
    if (isnan(refaults))
        refaults = memory_field(group, stat, "workingset_refault"); /* before Linux 5.9 */
    values[FS_PAGE_FAULTS] = memory_field(group, stat, "pgmajfault") + or_zero(refaults);
    double swapped = memory_field(group, stat, "pswpin") + memory_field(group, stat, "pswpout");
    values[FS_SWAPPED] = swapped * sysconf(_SC_PAGESIZE);
}

static void read_disk(FsCgroupFiles *files, const FsCgroup *group, double *values)
{
    bool is_v2 = group->tree->is_v2;
    const char *name = is_v2 ? "io.stat" : "blkio.throttle.io_service_bytes_recursive";
    const char *stat = fs_cgroup_read(files, group->folders[FS_IN_BLKIO], name);
    values[FS_DISK_READ] = sum_after(stat, is_v2 ? " rbytes=" : " Read ");
    values[FS_DISK_WRITTEN] = sum_after(stat, is_v2 ? " wbytes=" : " Write ");
}

/* The first line is "some": the time in which at least one task was stalled. */
static double read_pressure(FsCgroupFiles *files, const FsCgroup *group, const char *name)
{
    static const char label[] = "total=";
    const char *text = fs_cgroup_read(files, group->folders[FS_IN_UNIFIED], name);
    const char *total = text ? strstr(text, label) : NULL;
    return total ? fs_cgroup_number(total + strlen(label)) / 1e6 : NAN;
}

void fs_cgroup_usage(FsCgroupFiles *files, const FsCgroup *group, double values[FS_MEASURES])
{
    for (int i = 0; i < FS_MEASURES; i++)
        values[i] = NAN;
    read_cpu(files, group, values);
    read_memory(files, group, values);
    read_disk(files, group, values);
    values[FS_CPU_PRESSURE] = read_pressure(files, group, "cpu.pressure");
    values[FS_MEMORY_PRESSURE] = read_pressure(files, group, "memory.pressure");
    values[FS_DISK_PRESSURE] = read_pressure(files, group, "io.pressure");
}
