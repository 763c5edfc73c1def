#include "hosts/libvirt_pool.h"

#include <libvirt/virterror.h>

#include "hosts/libvirt_error.h"

static const double TIME_TO_CONNECT = 3, TIME_TO_LIST = 2; /* seconds */

typedef struct {
    FsCall call;
    char *target;
    bool may_be_paused, is_absent;
} Visit;

static void free_guest(void *data)
{
    FsGuest *guest = data;
    g_clear_pointer(&guest->call, fs_errand_drop);
    g_clear_pointer(&guest->move, fs_errand_drop);
    g_free(guest->owner);
    g_free(guest->name);
    g_free(guest);
}

static void await_all(FsPool *pool, double seconds)
{
    gint64 deadline = fs_seconds_from_now(seconds);
    for (size_t i = 0; i < pool->count; i++)
        fs_link_await(pool->members[i].link, deadline);
}

FsPool *fs_pool_open(const FsLibvirtHost *members, size_t count, GError **error)
{
    fs_libvirt_silence();
    FsPool *pool = g_new0(FsPool, 1);
    pool->members = g_new0(FsPoolHost, count);
    pool->guests = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, free_guest);
    for (const FsLibvirtHost *member = members; member < members + count; member++) {
        FsLink *link = NULL;
        if (fs_pool_host(pool, member->name, NULL))
            fs_fail(error, FS_ERROR_INPUT, "two hosts are named %s", member->name);
        else if (!member->uri || !*member->uri)
            fs_fail(error, FS_ERROR_INPUT, "host %s has no URI", member->name);
        else
            link = fs_link_open(member->name, member->uri, error);
        if (!link) {
            fs_pool_close(pool);
            return NULL;
        }
        pool->members[pool->count++] =
            (FsPoolHost){g_strdup(member->name), g_strdup(member->uri), link, NULL};
    }
    await_all(pool, TIME_TO_CONNECT);
    return pool;
}

void fs_pool_close(FsPool *pool)
{
    g_hash_table_unref(pool->guests);
    for (FsPoolHost *host = pool->members; host < pool->members + pool->count; host++) {
        g_clear_pointer(&host->census, fs_errand_drop);
        fs_link_close(host->link);
        g_free(host->name);
        g_free(host->uri);
    }
    g_free(pool->members);
    g_free(pool);
}

FsPoolHost *fs_pool_host(FsPool *pool, const char *name, GError **error)
{
    for (size_t i = 0; i < pool->count; i++)
        if (g_str_equal(pool->members[i].name, name))
            return &pool->members[i];
    fs_fail(error, FS_ERROR_INPUT, "no host is named %s", name);
    return NULL;
}

FsGuest *fs_pool_guest(FsPool *pool, const char *name)
{
    FsGuest *guest = g_hash_table_lookup(pool->guests, name);
    if (!guest) {
        guest = g_new0(FsGuest, 1);
        guest->name = g_strdup(name);
        g_hash_table_insert(pool->guests, guest->name, guest);
    }
    return guest;
}

void fs_pool_refresh(FsPool *pool)
{
    for (size_t i = 0; i < pool->count; i++)
        fs_link_refresh(pool->members[i].link);
    await_all(pool, TIME_TO_LIST);
}

static FsPoolHost *find(FsPool *pool, const char *target, GError **error)
{
    FsPoolHost *found = NULL, *silent = NULL;
    for (FsPoolHost *host = pool->members; host < pool->members + pool->count; host++) {
        bool runs = fs_link_runs(host->link, target);
        if (!fs_link_answers(host->link, NULL)) {
            silent = runs || !silent ? host : silent;
        } else if (runs && found) {
            fs_fail(error, FS_ERROR_INPUT, "a domain named %s runs on both %s and %s", target,
                    found->name, host->name);
            return NULL;
        } else if (runs) {
            found = host;
        }
    }
    if (found)
        return found;
    if (silent && !fs_link_answers(silent->link, error))
        g_prefix_error(error, "%s runs on no host that answers: ", target);
    else
        fs_fail(error, FS_ERROR_INPUT, "no host runs a domain named %s", target);
    return NULL;
}

FsPoolHost *fs_pool_locate(FsPool *pool, const char *target, GError **error)
{
    FsPoolHost *host = find(pool, target, NULL);
    if (host)
        return host;
    fs_pool_refresh(pool);
    return find(pool, target, error);
}

static void free_visit(void *data)
{
    Visit *visit = data;
    g_free(visit->target);
    g_free(visit);
}

static bool run_visit(FsErrand *errand, void *data, GError **error)
{
    Visit *visit = data;
    g_auto(FsDomain) domain = {.errand = errand};
    domain.handle = virDomainLookupByName(fs_errand_connection(errand), visit->target);
    if (!domain.handle || virDomainGetInfo(domain.handle, &domain.info) < 0) {
        visit->is_absent = virGetLastErrorCode() == VIR_ERR_NO_DOMAIN;
        return visit->is_absent || fs_libvirt_fail(error, "look up the domain");
    }
    int state = domain.info.state; /* Xen calls an idle domain blocked */
    visit->is_absent = state != VIR_DOMAIN_RUNNING && state != VIR_DOMAIN_BLOCKED &&
                       !(state == VIR_DOMAIN_PAUSED && visit->may_be_paused);
    return visit->is_absent || visit->call.work(&domain, &visit->call, error);
}

/* Leaves the errand in `kept`, and with it the visit that is returned on success. */
static const Visit *pay_visit(const FsPoolHost *host, const char *target, const Visit *plan,
                              double seconds, FsErrand **kept, GError **error)
{
    Visit *visit = g_memdup2(plan, sizeof *plan);
    visit->target = g_strdup(target);
    g_clear_pointer(kept, fs_errand_drop);
    *kept = fs_errand_start(host->link, run_visit, visit, free_visit, error);
    return *kept && fs_errand_await(*kept, fs_seconds_from_now(seconds), error) ? visit : NULL;
}

bool fs_pool_call(FsPool *pool, const char *target, FsCall *call, double seconds, GError **error)
{
    FsGuest *guest = fs_pool_guest(pool, target);
    call->balloon = guest->balloon;
    for (int attempt = 0; attempt < 2; attempt++) {
        const FsPoolHost *host = fs_pool_locate(pool, target, error);
        if (!host)
            return false;
        /* A domain that hangs costs one wait and one thread, and holds up no other. */
        if (guest->call && fs_errand_hangs_on(guest->call, host->link))
            return fs_fail(error, FS_ERROR_SYSTEM, "%s does not answer on %s", target, host->name);
        const Visit *visit =
            pay_visit(host, target, &(Visit){.call = *call}, seconds, &guest->call, error);
        if (!visit)
            return false;
        if (!visit->is_absent) {
            *call = visit->call;
            call->reading.host = host->name;
            guest->balloon = call->balloon;
            return true;
        }
        fs_pool_refresh(pool);
    }
    return fs_fail(error, FS_ERROR_INPUT, "%s is not running", target);
}

bool fs_pool_call_on(const FsPoolHost *host, const char *target, FsCall *call, double seconds,
                     GError **error)
{
    g_autoptr(FsErrand) errand = NULL;
    Visit plan = {.call = *call, .may_be_paused = true};
    const Visit *visit = pay_visit(host, target, &plan, seconds, &errand, error);
    if (visit)
        *call = visit->call;
    return visit != NULL;
}
