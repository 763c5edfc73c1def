#include "hosts/cgroup_network.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "hosts/cgroup_tree.h"

enum { MEMBERS_COMPARED = 16, SEARCH_SECONDS = 60, RECEIVED_COLUMNS = 8 };

/* 0 for a process that has ended or may not be looked at. */
static ino_t namespace_of(pid_t process)
{
    char path[48];
    g_snprintf(path, sizeof path, "/proc/%d/ns/net", process);
    struct stat status;
    return stat(path, &status) ? 0 : status.st_ino;
}

/* A pod's processes are all in groups below its own. */
static int find_members(FsCgroupFiles *files, const char *top, pid_t members[MEMBERS_COMPARED])
{
    int count = 0;
    g_autoptr(GPtrArray) folders = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(folders, g_strdup(top));
    for (guint i = 0; i < folders->len && count < MEMBERS_COMPARED; i++) {
        const char *text = fs_cgroup_read_once(files, folders->pdata[i], "cgroup.procs");
        for (char *end; text && count < MEMBERS_COMPARED; text = end) {
            pid_t member = g_ascii_strtoll(text, &end, 10);
            if (end == text)
                break;
            members[count++] = member;
        }
        fs_cgroup_children(folders->pdata[i], folders);
    }
    return count;
}

static void search(FsCgroupFiles *files, const char *folder, FsCgroupNetwork *network,
                   double cpu_used)
{
    if (cpu_used == network->cpu_when_empty)
        return; /* nothing has run in it since */
    pid_t members[MEMBERS_COMPARED];
    int count = find_members(files, folder, members);
    if (!count) {
        network->cpu_when_empty = cpu_used;
        return;
    }
    network->next_search = g_get_monotonic_time() + SEARCH_SECONDS * G_TIME_SPAN_SECOND;
    ino_t namespace = namespace_of(members[0]);
    if (!namespace || namespace == namespace_of(getpid()) || namespace == namespace_of(1))
        return;
    for (int i = 1; i < count; i++) {
        ino_t other = namespace_of(members[i]);
        if (other && other != namespace)
            return;
    }
    network->member = members[0];
    network->namespace = namespace;
}

static void add_device(char *counters, double values[FS_MEASURES])
{
    values[FS_NETWORK_IN] += fs_cgroup_number(counters);
    for (int column = 0; column < RECEIVED_COLUMNS; column++)
        g_ascii_strtoull(counters, &counters, 10);
    values[FS_NETWORK_OUT] += fs_cgroup_number(counters);
}

void fs_cgroup_network(FsCgroupFiles *files, const char *folder, FsCgroupNetwork *network,
                       double values[FS_MEASURES])
{
    if (network->member && namespace_of(network->member) != network->namespace)
        *network = (FsCgroupNetwork){0};
    if (!network->member && g_get_monotonic_time() >= network->next_search)
        search(files, folder, network, values[FS_CPU_USED]);
    if (!network->member)
        return;

    /* Kept open, this file would keep the namespace alive after its container. */
    char process[32];
    g_snprintf(process, sizeof process, "/proc/%d", network->member);
    const char *text = fs_cgroup_read_once(files, process, "net/dev");
    if (!text)
        return;
    values[FS_NETWORK_IN] = values[FS_NETWORK_OUT] = 0;
    for (char *colon; (colon = strchr(text, ':')); text = colon + 1)
        if (colon - text < 3 || strncmp(colon - 3, " lo", 3) != 0)
            add_device(colon + 1, values);
}
