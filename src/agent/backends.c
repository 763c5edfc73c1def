#include "agent/backends.h"

#include <math.h>

#include "hosts/cgroup.h"
#include "hosts/libvirt_hosts.h"

#define DEFAULT_RESERVE 0.1

bool fs_backends_open(FsBackends *backends, const FsAgentConfig *config, GError **error)
{
    bool is_needed[FS_POOLS] = {false};
    for (size_t i = 0; i < config->targets->len; i++)
        is_needed[fs_config_target(config, i)->bounds.pool] = true;
    g_autoptr(GArray) pool = g_array_new(false, false, sizeof(FsLibvirtHost));
    for (size_t i = 0; i < config->hosts->len; i++) {
        const FsHostConfig *host = &g_array_index(config->hosts, FsHostConfig, i);
        if (host->uri)
            g_array_append_val(pool, ((FsLibvirtHost){host->name, host->uri}));
    }
    return (!is_needed[FS_CGROUPS] ||
            (backends->of[FS_CGROUPS] = fs_cgroup_hosts_open(config->cgroup_root, error))) &&
           (!is_needed[FS_VMS] || (backends->of[FS_VMS] = fs_libvirt_hosts_open(
                                       (FsLibvirtHost *)pool->data, pool->len, error)));
}

void fs_backends_close(FsBackends *backends)
{
    for (int pool = 0; pool < FS_POOLS; pool++)
        g_clear_pointer(&backends->of[pool], fs_hosts_close);
}

void fs_backends_rooms(const FsBackends *backends, const FsAgentConfig *config, GArray *rooms)
{
    for (int pool = 0; pool < FS_POOLS; pool++) {
        g_autoptr(GArray) hosts = g_array_new(false, false, sizeof(FsHostRoom));
        if (backends->of[pool])
            backends->of[pool]->to->rooms(backends->of[pool], hosts);
        for (size_t i = 0; i < hosts->len; i++) {
            FsHostRoom host = g_array_index(hosts, FsHostRoom, i);
            const FsHostConfig *own = fs_config_host(config, host.name);
            FsRoom room = {.name = host.name, .pool = pool, .is_reachable = host.is_reachable};
            for (int resource = 0; resource < FS_RESOURCES; resource++) {
                double reserve = own && !isnan(own->reserve[resource])
                                     ? own->reserve[resource]
                                     : DEFAULT_RESERVE * host.capacity[resource];
                double overcommit = own && resource == FS_CPU ? own->cpu_overcommit : 1;
                room.free[resource] =
                    (host.capacity[resource] - reserve) * overcommit - host.taken[resource];
            }
            g_array_append_val(rooms, room);
        }
    }
}
