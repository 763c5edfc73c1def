#include "hosts/libvirt_move.h"

#include "hosts/libvirt_cpu.h"
#include "hosts/libvirt_error.h"

static const double TIME_TO_ASK = 2; /* seconds */

typedef struct {
    char *target, *from_uri, *to_uri;
} Move;

static void free_move(void *data)
{
    Move *move = data;
    g_free(move->target);
    g_free(move->from_uri);
    g_free(move->to_uri);
    g_free(move);
}

static void end_exemption_at_destination(const Move *move)
{
    virConnectPtr destination = virConnectOpen(move->to_uri);
    if (!destination)
        return;
    g_autoptr(virDomain) domain = virDomainLookupByName(destination, move->target);
    if (domain)
        fs_domain_end_exemption(&(FsDomain){.handle = domain});
    virConnectClose(destination);
}

static bool migrate(FsErrand *errand, virConnectPtr source, const Move *move, GError **error)
{
    g_autoptr(virDomain) domain = virDomainLookupByName(source, move->target);
    int is_stored = domain ? virDomainIsPersistent(domain) : -1;
    if (is_stored < 0)
        return fs_libvirt_fail(error, "look up the domain");
    unsigned flags = VIR_MIGRATE_LIVE | VIR_MIGRATE_PEER2PEER | VIR_MIGRATE_TUNNELLED;
    if (is_stored)
        flags |= VIR_MIGRATE_PERSIST_DEST | VIR_MIGRATE_UNDEFINE_SOURCE;
    FsDomain leaving = {.handle = domain};
    bool is_exempt =
        virDomainGetInfo(domain, &leaving.info) == 0 && fs_domain_exempt_copying(&leaving);
    bool has_moved = fs_errand_is_awaited(errand, error) &&
                     (virDomainMigrateToURI3(domain, move->to_uri, NULL, 0, flags) == 0 ||
                      fs_libvirt_fail(error, "migrate"));
    if (is_exempt && has_moved)
        end_exemption_at_destination(move);
    else if (is_exempt)
        fs_domain_end_exemption(&leaving);
    return has_moved;
}

/* A daemon serves only five calls of a connection at once, so this long one gets its own. */
static bool run_move(FsErrand *errand, void *data, GError **error)
{
    const Move *move = data;
    virConnectPtr source = virConnectOpen(move->from_uri);
    if (!source)
        return fs_libvirt_fail(error, "connect");
    bool has_moved = migrate(errand, source, move, error);
    virConnectClose(source);
    fs_libvirt_hide_credentials(error, move->to_uri);
    return has_moved;
}

bool fs_libvirt_begin_move(FsHosts *hosts, const char *target, const char *host, GError **error)
{
    FsPool *pool = (FsPool *)hosts;
    FsGuest *guest = fs_pool_guest(pool, target);
    if (guest->move && !guest->is_move_aborted && !fs_errand_is_done(guest->move))
        return fs_fail(error, FS_ERROR_SYSTEM, "%s is being moved already", target);
    const FsPoolHost *to = fs_pool_host(pool, host, error);
    if (!to || !fs_link_answers(to->link, error))
        return false;
    const FsPoolHost *from = fs_pool_locate(pool, target, error);
    if (!from)
        return false;
    if (from == to)
        return fs_fail(error, FS_ERROR_INPUT, "%s runs on %s already", target, host);

    Move *move = g_new(Move, 1);
    *move = (Move){g_strdup(target), g_strdup(from->uri), g_strdup(to->uri)};
    g_clear_pointer(&guest->move, fs_errand_drop);
    guest->move = fs_errand_start(from->link, run_move, move, free_move, error);
    guest->move_to = to;
    guest->is_move_aborted = false;
    return guest->move != NULL;
}

static bool is_in_transit(FsDomain *domain, FsCall *call, G_GNUC_UNUSED GError **error)
{
    int state, reason;
    call->answer = fs_domain_has_job(domain) ||
                   (virDomainGetState(domain->handle, &state, &reason, 0) == 0 &&
                    state == VIR_DOMAIN_PAUSED && reason == VIR_DOMAIN_PAUSED_MIGRATION);
    return true;
}

/* A silent host that last ran the target may yet be sending it, unless it has arrived. */
static bool may_be_moving(FsPool *pool, const char *target, const FsPoolHost *to)
{
    for (const FsPoolHost *host = pool->members; host < pool->members + pool->count; host++) {
        FsCall call = {.work = is_in_transit};
        bool has_answered = fs_pool_call_on(host, target, &call, TIME_TO_ASK, NULL);
        bool has_handed_over = host != to && fs_link_runs(to->link, target);
        if (has_answered ? call.answer : fs_link_runs(host->link, target) && !has_handed_over)
            return true;
    }
    return false;
}

/* The hosts have the last word: a call can fail, or its caller die, while the move goes on. */
FsMoveState fs_libvirt_move_state(FsHosts *hosts, const char *target, const char *host,
                                  GError **error)
{
    FsPool *pool = (FsPool *)hosts;
    const FsGuest *guest = fs_pool_guest(pool, target);
    const FsPoolHost *to = fs_pool_host(pool, host, error);
    if (!to)
        return FS_MOVE_FAILED;
    FsErrand *move = guest->move_to == to ? guest->move : NULL;
    bool has_returned = move && fs_errand_is_done(move);
    if (move && !has_returned && !guest->is_move_aborted)
        return FS_MOVE_RUNNING;
    g_autoptr(GError) failure = NULL;
    bool has_succeeded = has_returned && fs_errand_await(move, 0, &failure);
    if (!has_succeeded && may_be_moving(pool, target, to))
        return FS_MOVE_RUNNING;

    fs_pool_refresh(pool);
    if (has_succeeded || fs_pool_locate(pool, target, NULL) == to)
        return FS_MOVE_DONE;
    if (failure)
        g_propagate_error(error, g_steal_pointer(&failure));
    else if (fs_link_answers(to->link, error))
        fs_fail(error, FS_ERROR_SYSTEM, "the move ended without %s running on %s", target, host);
    return FS_MOVE_FAILED;
}

static bool abort_migration(FsDomain *domain, G_GNUC_UNUSED FsCall *call, GError **error)
{
    int type, count = 0, operation = VIR_DOMAIN_JOB_OPERATION_UNKNOWN;
    virTypedParameterPtr fields = NULL; /* stays so if there is no job */
    if (virDomainGetJobStats(domain->handle, &type, &fields, &count, 0) < 0)
        return fs_libvirt_fail(error, "read the domain's job");
    virTypedParamsGetInt(fields, count, VIR_DOMAIN_JOB_OPERATION, &operation);
    virTypedParamsFree(fields, count);
    /* Any other job, such as a backup, is the operator's. */
    return operation != VIR_DOMAIN_JOB_OPERATION_MIGRATION_OUT ||
           virDomainAbortJob(domain->handle) == 0 || fs_libvirt_fail(error, "abort the move");
}

void fs_libvirt_abort_move(FsHosts *hosts, const char *target)
{
    FsPool *pool = (FsPool *)hosts;
    FsGuest *guest = fs_pool_guest(pool, target);
    guest->is_move_aborted = true;
    /* Giving up stops a move that has yet to reach libvirt. One that just has needs a moment
     * before it is a job. */
    if (guest->move && !fs_errand_is_done(guest->move)) {
        fs_errand_await(guest->move, 0, NULL);
        fs_errand_await(guest->move, fs_seconds_from_now(0.2), NULL);
    }
    const FsPoolHost *source = fs_pool_locate(pool, target, NULL);
    if (source)
        fs_pool_call_on(source, target, &(FsCall){.work = abort_migration}, TIME_TO_ASK, NULL);
}
