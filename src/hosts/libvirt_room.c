#include "hosts/libvirt_room.h"

#include <math.h>
#include <stdlib.h>

#include "hosts/libvirt_cpu.h"
#include "hosts/libvirt_error.h"

static const double KIB = 1024, TIME_TO_COUNT = 3;

typedef struct {
    FsHostRoom room;
    GHashTable *asked; /* from a domain's name to the bytes that its balloon is heading for */
} Census;

static void free_census(void *data)
{
    Census *census = data;
    g_hash_table_unref(census->asked);
    g_free(census);
}

static Census *new_census(FsPool *pool)
{
    Census *census = g_new0(Census, 1);
    census->asked = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    double now = (double)g_get_real_time() / G_USEC_PER_SEC;
    GHashTableIter each;
    g_hash_table_iter_init(&each, pool->guests);
    for (void *name, *guest; g_hash_table_iter_next(&each, &name, &guest);) {
        const FsBalloon *balloon = &((FsGuest *)guest)->balloon;
        if (now < balloon->asked_until)
            g_hash_table_insert(census->asked, g_strdup(name),
                                g_memdup2(&balloon->asked, sizeof balloon->asked));
    }
    return census;
}

static void count_domain(Census *census, FsDomain *domain)
{
    /* It may have ended since it was listed. */
    if (virDomainGetInfo(domain->handle, &domain->info) < 0)
        return;
    double cores = domain->info.nrVirtCpu;
    fs_domain_cpu_limit(domain, &cores, NULL);
    const double *asked = g_hash_table_lookup(census->asked, virDomainGetName(domain->handle));
    census->room.taken[FS_CPU] += cores;
    census->room.taken[FS_MEMORY] += fmax(KIB * domain->info.memory, asked ? *asked : 0);
}

static bool run_census(FsErrand *errand, void *data, GError **error)
{
    Census *census = data;
    virConnectPtr connection = fs_errand_connection(errand);
    virNodeInfo node;
    virDomainPtr *handles = NULL;
    int count =
        virNodeGetInfo(connection, &node) < 0
            ? -1
            : virConnectListAllDomains(connection, &handles, VIR_CONNECT_LIST_DOMAINS_ACTIVE);
    if (count < 0)
        return fs_libvirt_fail(error, "measure the host");
    census->room.is_reachable = true;
    census->room.capacity[FS_CPU] = node.cpus;
    census->room.capacity[FS_MEMORY] = KIB * node.memory;
    for (int i = 0; i < count; i++) {
        g_auto(FsDomain) domain = {.errand = errand, .handle = handles[i]};
        count_domain(census, &domain);
    }
    free(handles);
    return true;
}

void fs_libvirt_rooms(FsHosts *hosts, GArray *rooms)
{
    FsPool *pool = (FsPool *)hosts;
    g_autofree Census **censuses = g_new0(Census *, pool->count);
    for (size_t i = 0; i < pool->count; i++) {
        FsPoolHost *host = &pool->members[i];
        if (host->census && fs_errand_hangs_on(host->census, host->link))
            continue;
        g_clear_pointer(&host->census, fs_errand_drop);
        Census *census = new_census(pool);
        host->census = fs_errand_start(host->link, run_census, census, free_census, NULL);
        censuses[i] = host->census ? census : NULL;
    }
    gint64 deadline = fs_seconds_from_now(TIME_TO_COUNT);
    for (size_t i = 0; i < pool->count; i++) {
        FsHostRoom room = {0};
        if (censuses[i] && fs_errand_await(pool->members[i].census, deadline, NULL))
            room = censuses[i]->room;
        room.name = pool->members[i].name;
        g_array_append_val(rooms, room);
    }
}
