#include "hosts/libvirt_link.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>

#include "hosts/libvirt_error.h"

/* In seconds. libvirt's own keep-alive is not used, as it takes over GLib's main context. */
static const double PROBE_EVERY = 1, OVERDUE_AFTER = 1, FIRST_PATIENCE = 30;
static const double FIRST_RETRY = 0.5, LAST_RETRY = 30, GLANCE = 0.1, FAREWELL = 0.5;

struct FsLink {
    char *name, *uri;
    pthread_t watcher;

    pthread_mutex_t lock; /* of what follows, and of the link's errands */
    pthread_cond_t changed;
    int holders; /* the owner, and each errand */
    virConnectPtr connection;
    GError *trouble; /* why there is no connection */
    GHashTable *running;
    gint64 overdue_at; /* of the probe that is under way */
    unsigned probes_begun, probes_ended, probes_wanted;
    bool is_closing;
};

struct FsErrand {
    FsLink *link;
    virConnectPtr connection;
    FsErrandWork work;
    void *data;
    GDestroyNotify destroy;
    GError *error;
    int holders;
    bool is_done, is_given_up;
};

typedef struct {
    virConnectPtr opened;
    GHashTable *running;
} Probe;

static GHashTable *new_name_set(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
}

/* False once the deadline has passed. */
static bool wait_locked(FsLink *link, gint64 deadline)
{
    struct timespec until = {deadline / G_USEC_PER_SEC, deadline % G_USEC_PER_SEC * 1000};
    pthread_cond_timedwait(&link->changed, &link->lock, &until);
    return g_get_monotonic_time() < deadline;
}

/* Signals are the main thread's business, and a broken socket must not raise SIGPIPE. */
static bool start_thread(pthread_t *thread, void *(*run)(void *), void *data, GError **error)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int failure = pthread_create(thread, NULL, run, data);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return !failure ||
           fs_fail(error, FS_ERROR_SYSTEM, "cannot start a thread: %s", g_strerror(failure));
}

static bool is_last_holder(FsLink *link, int *holders)
{
    pthread_mutex_lock(&link->lock);
    bool is_last = --*holders == 0;
    pthread_cond_broadcast(&link->changed);
    pthread_mutex_unlock(&link->lock);
    return is_last;
}

static void release_link(FsLink *link)
{
    if (!is_last_holder(link, &link->holders))
        return;
    pthread_mutex_destroy(&link->lock);
    pthread_cond_destroy(&link->changed);
    g_hash_table_unref(link->running);
    g_clear_error(&link->trouble);
    g_free(link->name);
    g_free(link->uri);
    g_free(link);
}

static void release_errand(FsErrand *errand)
{
    FsLink *link = errand->link;
    if (!is_last_holder(link, &errand->holders))
        return;
    if (errand->destroy)
        errand->destroy(errand->data);
    g_clear_error(&errand->error);
    g_free(errand);
    release_link(link);
}

static void *run_errand(void *data)
{
    FsErrand *errand = data;
    GError *error = NULL;
    if (errand->work)
        errand->work(errand, errand->data, &error);
    if (errand->connection)
        virConnectClose(errand->connection);
    fs_libvirt_hide_credentials(&error, errand->link->uri);
    pthread_mutex_lock(&errand->link->lock);
    errand->error = error;
    errand->is_done = true;
    pthread_mutex_unlock(&errand->link->lock);
    release_errand(errand);
    return NULL;
}

/* Takes over one reference to the connection. */
static FsErrand *start_locked(FsLink *link, virConnectPtr connection, FsErrandWork work, void *data,
                              GDestroyNotify destroy)
{
    FsErrand *errand = g_new(FsErrand, 1);
    *errand = (FsErrand){link, connection, work, data, destroy, .holders = 2};
    link->holders++;
    pthread_t thread;
    if (start_thread(&thread, run_errand, errand, &errand->error)) {
        pthread_detach(thread);
        return errand;
    }
    errand->holders = 1;
    errand->is_done = true;
    if (connection)
        virConnectClose(connection);
    return errand;
}

static virConnectPtr share_connection_locked(FsLink *link)
{
    if (link->connection)
        virConnectRef(link->connection);
    return link->connection;
}

static void drop_locked(FsErrand *errand)
{
    FsLink *link = errand->link;
    pthread_mutex_unlock(&link->lock);
    fs_errand_drop(errand);
    pthread_mutex_lock(&link->lock);
}

/* Even closing talks to the host. */
static void disconnect_locked(FsLink *link)
{
    if (link->connection)
        drop_locked(start_locked(link, g_steal_pointer(&link->connection), NULL, NULL, NULL));
}

static void free_probe(void *data)
{
    Probe *probe = data;
    if (probe->opened)
        virConnectClose(probe->opened);
    g_clear_pointer(&probe->running, g_hash_table_unref);
    g_free(probe);
}

static bool run_probe(FsErrand *errand, void *data, GError **error)
{
    Probe *probe = data;
    virConnectPtr connection = errand->connection;
    if (!connection && !(connection = probe->opened = virConnectOpen(errand->link->uri)))
        return fs_libvirt_fail(error, "connect");
    virDomainPtr *domains;
    int count = virConnectListAllDomains(connection, &domains, VIR_CONNECT_LIST_DOMAINS_RUNNING);
    if (count < 0)
        return fs_libvirt_fail(error, "list the domains");
    probe->running = new_name_set();
    for (int i = 0; i < count; i++) {
        g_hash_table_add(probe->running, g_strdup(virDomainGetName(domains[i])));
        virDomainFree(domains[i]);
    }
    free(domains);
    return true;
}

/* False if it had to be left hanging. */
static bool probe_locked(FsLink *link, double patience)
{
    Probe *probe = g_new0(Probe, 1);
    link->probes_begun++;
    link->overdue_at = fs_seconds_from_now(OVERDUE_AFTER);
    FsErrand *errand =
        start_locked(link, share_connection_locked(link), run_probe, probe, free_probe);
    gint64 deadline = fs_seconds_from_now(patience);
    while (!errand->is_done && !link->is_closing && wait_locked(link, deadline))
        continue;

    bool has_ended = errand->is_done;
    g_clear_error(&link->trouble);
    if (has_ended && !errand->error) {
        if (probe->opened)
            link->connection = g_steal_pointer(&probe->opened);
        g_hash_table_unref(link->running);
        link->running = g_steal_pointer(&probe->running);
    } else {
        link->trouble = has_ended ? g_steal_pointer(&errand->error) : NULL;
        disconnect_locked(link);
    }
    link->overdue_at = G_MAXINT64;
    link->probes_ended++;
    drop_locked(errand);
    return has_ended;
}

static void *watch(void *data)
{
    FsLink *link = data;
    double patience = FIRST_PATIENCE, retry = FIRST_RETRY;
    pthread_mutex_lock(&link->lock);
    while (!link->is_closing) {
        /* A probe that hangs keeps its thread, so each is given twice as long as the last. */
        patience = probe_locked(link, patience) ? FIRST_PATIENCE : 2 * patience;
        gint64 next = fs_seconds_from_now(link->connection ? PROBE_EVERY : retry);
        retry = link->connection ? FIRST_RETRY : MIN(2 * retry, LAST_RETRY);
        while (!link->is_closing &&
               !(link->connection && link->probes_wanted > link->probes_begun) &&
               wait_locked(link, next))
            continue;
    }
    disconnect_locked(link);
    pthread_mutex_unlock(&link->lock);
    return NULL;
}

FsLink *fs_link_open(const char *name, const char *uri, GError **error)
{
    FsLink *link = g_new(FsLink, 1);
    *link = (FsLink){g_strdup(name), g_strdup(uri), .holders = 1, .running = new_name_set(),
                     .probes_wanted = 1};
    pthread_mutex_init(&link->lock, NULL);
    pthread_condattr_t monotonic;
    pthread_condattr_init(&monotonic);
    pthread_condattr_setclock(&monotonic, CLOCK_MONOTONIC);
    pthread_cond_init(&link->changed, &monotonic);
    pthread_condattr_destroy(&monotonic);
    if (start_thread(&link->watcher, watch, link, error))
        return link;
    release_link(link);
    return NULL;
}

static bool answers_locked(FsLink *link, GError **error)
{
    if (link->connection && g_get_monotonic_time() < link->overdue_at)
        return true;
    if (link->trouble)
        return fs_fail(error, FS_ERROR_SYSTEM, "host %s: %s", link->name, link->trouble->message);
    return fs_fail(error, FS_ERROR_SYSTEM, "host %s does not answer", link->name);
}

void fs_link_close(FsLink *link)
{
    pthread_mutex_lock(&link->lock);
    gint64 deadline = fs_seconds_from_now(answers_locked(link, NULL) ? FAREWELL : 0);
    link->is_closing = true;
    pthread_cond_broadcast(&link->changed);
    pthread_mutex_unlock(&link->lock);
    pthread_join(link->watcher, NULL);

    pthread_mutex_lock(&link->lock);
    while (link->holders > 1 && wait_locked(link, deadline))
        continue;
    pthread_mutex_unlock(&link->lock);
    release_link(link);
}

bool fs_link_answers(FsLink *link, GError **error)
{
    pthread_mutex_lock(&link->lock);
    bool answers = answers_locked(link, error);
    pthread_mutex_unlock(&link->lock);
    return answers;
}

bool fs_link_runs(FsLink *link, const char *domain)
{
    pthread_mutex_lock(&link->lock);
    bool runs = g_hash_table_contains(link->running, domain);
    pthread_mutex_unlock(&link->lock);
    return runs;
}

void fs_link_list(FsLink *link, GPtrArray *names)
{
    pthread_mutex_lock(&link->lock);
    GHashTableIter each;
    g_hash_table_iter_init(&each, link->running);
    for (void *name; g_hash_table_iter_next(&each, &name, NULL);)
        g_ptr_array_add(names, g_strdup(name));
    pthread_mutex_unlock(&link->lock);
}

static void refresh_locked(FsLink *link)
{
    link->probes_wanted = link->probes_begun + 1;
    pthread_cond_broadcast(&link->changed);
}

void fs_link_refresh(FsLink *link)
{
    pthread_mutex_lock(&link->lock);
    refresh_locked(link);
    pthread_mutex_unlock(&link->lock);
}

void fs_link_await(FsLink *link, gint64 deadline)
{
    pthread_mutex_lock(&link->lock);
    bool is_first = link->probes_wanted == 1;
    while (link->probes_ended < link->probes_wanted && (is_first || answers_locked(link, NULL)) &&
           g_get_monotonic_time() < deadline)
        wait_locked(link, fs_seconds_from_now(GLANCE));
    pthread_mutex_unlock(&link->lock);
}

FsErrand *fs_errand_start(FsLink *link, FsErrandWork work, void *data, GDestroyNotify destroy,
                          GError **error)
{
    FsErrand *errand = NULL;
    pthread_mutex_lock(&link->lock);
    if (answers_locked(link, error))
        errand = start_locked(link, share_connection_locked(link), work, data, destroy);
    pthread_mutex_unlock(&link->lock);
    if (!errand)
        destroy(data);
    return errand;
}

bool fs_errand_await(FsErrand *errand, gint64 deadline, GError **error)
{
    FsLink *link = errand->link;
    pthread_mutex_lock(&link->lock);
    while (!errand->is_done && answers_locked(link, NULL) && g_get_monotonic_time() < deadline) {
        /* A probe tells a slow call from a frozen host. */
        if (!wait_locked(link, fs_seconds_from_now(GLANCE)))
            refresh_locked(link);
    }
    bool has_succeeded = errand->is_done && !errand->error;
    errand->is_given_up = true;
    if (errand->error)
        g_propagate_error(error, g_error_copy(errand->error));
    else if (!errand->is_done && answers_locked(link, error))
        fs_fail(error, FS_ERROR_SYSTEM, "host %s did not answer in time", link->name);
    pthread_mutex_unlock(&link->lock);
    return has_succeeded;
}

bool fs_errand_is_done(FsErrand *errand)
{
    pthread_mutex_lock(&errand->link->lock);
    bool is_done = errand->is_done;
    pthread_mutex_unlock(&errand->link->lock);
    return is_done;
}

bool fs_errand_hangs_on(FsErrand *errand, FsLink *link)
{
    pthread_mutex_lock(&link->lock);
    bool hangs = errand->link == link && !errand->is_done && errand->connection == link->connection;
    pthread_mutex_unlock(&link->lock);
    return hangs;
}

void fs_errand_drop(FsErrand *errand)
{
    pthread_mutex_lock(&errand->link->lock);
    errand->is_given_up = true;
    pthread_mutex_unlock(&errand->link->lock);
    release_errand(errand);
}

bool fs_errand_is_awaited(FsErrand *errand, GError **error)
{
    pthread_mutex_lock(&errand->link->lock);
    bool is_awaited = !errand->is_given_up;
    pthread_mutex_unlock(&errand->link->lock);
    return is_awaited || fs_fail(error, FS_ERROR_SYSTEM, "it was called off");
}

virConnectPtr fs_errand_connection(FsErrand *errand)
{
    return errand->connection;
}
