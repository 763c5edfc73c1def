#include "hosts/libvirt_hosts.h"

#include <math.h>

#include "hosts/libvirt_cpu.h"
#include "hosts/libvirt_error.h"
#include "hosts/libvirt_lease.h"
#include "hosts/libvirt_move.h"
#include "hosts/libvirt_room.h"

/* In seconds. A lease outlasts several of the agent's intervals, however long they are. */
static const double TIME_TO_READ = 2, TIME_TO_CHANGE = 5;
static const double SHORTEST_LEASE = 30, LONGEST_LEASE = 3600, INTERVALS_IN_LEASE = 4;

static int by_name(const void *a, const void *b)
{
    return g_strcmp0(*(char *const *)a, *(char *const *)b);
}

/* Fails only if no host answers. */
static bool list(FsHosts *hosts, GPtrArray *names, GError **error)
{
    FsPool *pool = (FsPool *)hosts;
    fs_pool_refresh(pool);
    g_autoptr(GPtrArray) found = g_ptr_array_new_with_free_func(g_free);
    bool has_answer = false;
    for (size_t i = 0; i < pool->count; i++) {
        if (fs_link_answers(pool->members[i].link, NULL)) {
            fs_link_list(pool->members[i].link, found);
            has_answer = true;
        }
    }
    g_ptr_array_sort(found, by_name);
    for (guint i = 0; i < found->len; i++)
        if (i == 0 || !g_str_equal(found->pdata[i], found->pdata[i - 1]))
            g_ptr_array_add(names, g_strdup(found->pdata[i]));
    return has_answer || fs_link_answers(pool->members[0].link, error);
}

static bool read_domain(FsDomain *domain, FsCall *call, GError **error)
{
    FsReading *reading = &call->reading;
    if (!fs_domain_read_devices(domain, error) ||
        !fs_domain_cpu_limit(domain, &reading->limit[FS_CPU], error))
        return false;
    reading->most[FS_CPU] = fs_domain_most_cpu(domain);
    for (int measure = 0; measure < FS_MEASURES; measure++)
        reading->values[measure] = NAN;
    fs_domain_read_totals(domain, reading->values);
    fs_domain_read_memory(domain, &call->balloon, reading);
    /* A domain that left meanwhile has given the limits of its stored definition. */
    return virDomainIsActive(domain->handle) == 1 ||
           fs_fail(error, FS_ERROR_SYSTEM, "the domain stopped or moved while it was measured");
}

static bool measure(FsHosts *hosts, const char *target, FsReading *reading, GError **error)
{
    FsCall call = {.work = read_domain};
    if (!fs_pool_call((FsPool *)hosts, target, &call, TIME_TO_READ, error))
        return false;
    *reading = call.reading;
    return true;
}

/* libvirt shows secrets only on a connection that may write, so asking for them tests that. */
static bool test_access(FsDomain *domain, G_GNUC_UNUSED FsCall *call, GError **error)
{
    g_autofree char *xml = virDomainGetXMLDesc(domain->handle, VIR_DOMAIN_XML_SECURE);
    return xml || fs_libvirt_fail(error, "change the domain (is the connection read only?)");
}

static bool may_act(FsHosts *hosts, const char *target, GError **error)
{
    return fs_pool_call((FsPool *)hosts, target, &(FsCall){.work = test_access}, TIME_TO_READ,
                        error);
}

static bool take_domain(FsDomain *domain, FsCall *call, GError **error)
{
    if (!fs_lease_take(domain, call->owner, call->amount, error))
        return false;
    if (!call->balloon.last.period && fs_domain_read_devices(domain, NULL))
        fs_domain_start_statistics(domain);
    return true;
}

static bool claim(FsHosts *hosts, const char *target, const char *owner, GError **error)
{
    FsGuest *guest = fs_pool_guest((FsPool *)hosts, target);
    gint64 now = g_get_monotonic_time();
    double interval = guest->claimed_at ? (double)(now - guest->claimed_at) / G_USEC_PER_SEC : 0;
    guest->claimed_at = now;
    /* Nobody can write the lease during a move, and near its end no host runs the domain. */
    if (guest->move && !fs_errand_is_done(guest->move) && g_strcmp0(guest->owner, owner) == 0)
        return true;
    FsCall call = {.work = take_domain,
                   .amount = CLAMP(INTERVALS_IN_LEASE * interval, SHORTEST_LEASE, LONGEST_LEASE)};
    if (g_strlcpy(call.owner, owner, sizeof call.owner) >= sizeof call.owner)
        return fs_fail(error, FS_ERROR_INPUT, "the agent's name is too long for a lease");
    if (!fs_pool_call((FsPool *)hosts, target, &call, TIME_TO_CHANGE, error))
        return false;
    g_free(guest->owner);
    guest->owner = g_strdup(owner);
    return true;
}

static bool set_cpu(FsDomain *domain, FsCall *call, GError **error)
{
    return fs_domain_set_cpu_limit(domain, call->amount, error);
}

static bool set_memory(FsDomain *domain, FsCall *call, GError **error)
{
    return fs_domain_read_devices(domain, error) &&
           fs_domain_set_memory_limit(domain, &call->balloon, call->amount, error);
}

static bool set_limit(FsHosts *hosts, const char *target, FsResource resource, double limit,
                      GError **error)
{
    if (!isfinite(limit) || limit <= 0)
        return fs_fail(error, FS_ERROR_INPUT, "%g is no limit for a domain", limit);
    FsCall call = {.work = resource == FS_CPU ? set_cpu : set_memory, .amount = limit};
    return fs_pool_call((FsPool *)hosts, target, &call, TIME_TO_CHANGE, error);
}

static bool release_domain(FsDomain *domain, FsCall *call, GError **error)
{
    return fs_lease_give_up(domain, call->owner, error);
}

/* A lease that cannot be given up in time runs out by itself. */
static void close_hosts(FsHosts *hosts)
{
    FsPool *pool = (FsPool *)hosts;
    gint64 deadline = fs_seconds_from_now(TIME_TO_CHANGE);
    GHashTableIter each;
    g_hash_table_iter_init(&each, pool->guests);
    for (void *value; g_hash_table_iter_next(&each, NULL, &value);) {
        const FsGuest *guest = value;
        if (!guest->owner || g_get_monotonic_time() > deadline)
            continue;
        FsCall call = {.work = release_domain};
        g_strlcpy(call.owner, guest->owner, sizeof call.owner);
        fs_pool_call(pool, guest->name, &call, TIME_TO_READ, NULL);
    }
    fs_pool_close(pool);
}

FsHosts *fs_libvirt_hosts_open(const FsLibvirtHost *pool, size_t count, GError **error)
{
    static const FsHostsOperations operations = {
        .list = list,
        .measure = measure,
        .rooms = fs_libvirt_rooms,
        .may_act = may_act,
        .claim = claim,
        .set_limit = set_limit,
        .begin_move = fs_libvirt_begin_move,
        .move_state = fs_libvirt_move_state,
        .abort_move = fs_libvirt_abort_move,
        .close = close_hosts,
    };
    if (count == 0) {
        fs_fail(error, FS_ERROR_INPUT, "a pool needs at least one host");
        return NULL;
    }
    FsPool *opened = fs_pool_open(pool, count, error);
    if (!opened)
        return NULL;
    opened->hosts.to = &operations;
    return &opened->hosts;
}

bool fs_libvirt_hosts_check_host(FsHosts *hosts, const char *host, GError **error)
{
    const FsPoolHost *member = fs_pool_host((FsPool *)hosts, host, error);
    return member && fs_link_answers(member->link, error);
}

static bool check_memory(FsDomain *domain, FsCall *call, GError **error)
{
    return fs_domain_read_devices(domain, error) &&
           fs_domain_check_memory(domain, &call->balloon, error);
}

bool fs_libvirt_hosts_check_memory(FsHosts *hosts, const char *target, GError **error)
{
    return fs_pool_call((FsPool *)hosts, target, &(FsCall){.work = check_memory}, TIME_TO_READ,
                        error);
}
