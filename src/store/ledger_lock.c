#include "store/ledger_lock.h"

#include <pthread.h>

#include "base/error.h"

enum { BEAT_SECONDS = 2, SILENT_SECONDS = 10, POLL_MS = 20, KEYS_IN_LOG = 2000 };

#define FREE_HEADER "Free"

struct FsLedgerLock {
    pthread_t thread;
    pthread_mutex_t mutex; /* over the rest */
    pthread_cond_t ended;
    bool is_ended;
    GError *failure; /* after which the chain is broken */
    FsChain chain;
    FsLedgerLog log;
    FsStretch orphans; /* what came between the head and this lock */
};

static natsMsg *lock_message(const FsNats *link, bool is_free)
{
    g_autofree char *subject = fs_ledger_subject(link, "lock");
    natsMsg *message = fs_message_new(subject, NULL, NULL, 0);
    fs_message_set_number(message, FREE_HEADER, is_free);
    return message;
}

static void add(FsLedgerLock *lock, natsMsg *message, bool to_flush)
{
    if (lock->failure)
        natsMsg_Destroy(message);
    else if (fs_chain_add(&lock->chain, message, &lock->failure) && to_flush)
        fs_chain_flush(&lock->chain, &lock->failure);
}

static bool is_sound(const FsLedgerLock *lock, GError **error)
{
    if (lock->failure)
        g_propagate_error(error, g_error_copy(lock->failure));
    return !lock->failure;
}

static void note_needless(FsLedgerLock *lock, uint64_t sequence)
{
    if (sequence)
        g_array_append_val(lock->log.needless, ((FsStretch){sequence, sequence}));
}

static void *keep_alive(void *data)
{
    FsLedgerLock *lock = data;
    pthread_mutex_lock(&lock->mutex);
    while (!lock->is_ended) {
        struct timespec due;
        clock_gettime(CLOCK_MONOTONIC, &due);
        due.tv_sec += BEAT_SECONDS;
        if (pthread_cond_clockwait(&lock->ended, &lock->mutex, CLOCK_MONOTONIC, &due) == 0 ||
            lock->is_ended)
            continue;
        add(lock, lock_message(lock->chain.link, false), true);
        note_needless(lock, lock->chain.last);
    }
    pthread_mutex_unlock(&lock->mutex);
    return NULL;
}

/* Sets the last head, and the last sequence at which nobody was writing after it, if there is one.
 */
static bool look(const FsNats *link, FsLedgerHead *head, uint64_t *last, bool *is_free,
                 GError **error)
{
    g_autofree char *subject = fs_ledger_subject(link, "lock");
    g_autoptr(natsMsg) lock = NULL;
    if (!fs_stream_get_last(link, link->address.name, subject, &lock, error) ||
        !fs_ledger_head_read(link, head, error))
        return false;
    *last = MAX(head->sequence, lock ? natsMsg_GetSequence(lock) : 0);
    *is_free = *last == head->sequence || fs_message_number(lock, FREE_HEADER);
    return true;
}

/* A writer that has died may have added values after its last lock. Another waiter may have
 * displaced it by now, and then it is not free. */
static bool find_end(const FsNats *link, FsLedgerHead *head, uint64_t *last, bool *is_free,
                     GError **error)
{
    g_autoptr(jsStreamInfo) info = NULL;
    uint64_t again = 0;
    if (!fs_stream_find(link, link->address.name, &info, error) ||
        !look(link, head, &again, is_free, error))
        return false;
    *is_free = info && again == *last;
    *last = info ? info->State.LastSeq : *last;
    return true;
}

static bool try_to_take(FsLedgerLock *lock, const FsNats *link, uint64_t last, GError **error)
{
    fs_chain_clear(&lock->chain);
    g_clear_error(&lock->failure);
    lock->chain = fs_chain_after(link, link->address.name, last);
    add(lock, lock_message(link, false), true);
    return g_error_matches(lock->failure, FS_ERROR, FS_ERROR_BUSY) || is_sound(lock, error);
}

static bool wait_and_take(FsLedgerLock *lock, const FsNats *link, FsLedgerHead *head,
                          GError **error)
{
    FsTries tries = fs_tries_begin(link);
    int64_t silent_since = 0;
    for (uint64_t seen = UINT64_MAX, last = 0; true;
         g_usleep(1000 * g_random_int_range(1, 2 * POLL_MS))) {
        bool is_free = false;
        int64_t asked = g_get_monotonic_time();
        if (!look(link, head, &last, &is_free, error))
            return false;
        int64_t now = g_get_monotonic_time();
        /* While the cluster does not answer, the holder cannot be heard either. */
        silent_since = last == seen && now - asked < G_USEC_PER_SEC ? silent_since : now;
        seen = last;
        bool is_dead = now - silent_since > SILENT_SECONDS * G_USEC_PER_SEC;
        if (is_dead && !find_end(link, head, &last, &is_free, error))
            return false;
        if (is_free && !try_to_take(lock, link, last, error))
            return false;
        if (is_free && !lock->failure) {
            lock->orphans = (FsStretch){head->sequence + 1, last};
            return true;
        }
        /* One that is silent is waited out, however short the patience. */
        if (fs_nats_is_impatient() || (now >= tries.until && silent_since == now))
            return fs_fail(error, FS_ERROR_BUSY,
                           "an import is writing to %s; try again when it ends", link->place);
    }
}

static void lock_free(FsLedgerLock *lock)
{
    fs_chain_clear(&lock->chain);
    fs_ledger_log_clear(&lock->log);
    g_clear_error(&lock->failure);
    g_free(lock);
}

FsLedgerLock *fs_ledger_lock(const FsNats *link, FsLedgerHead *head, GError **error)
{
    FsLedgerLock *lock = g_new(FsLedgerLock, 1);
    *lock = (FsLedgerLock){.mutex = PTHREAD_MUTEX_INITIALIZER,
                           .ended = PTHREAD_COND_INITIALIZER,
                           .log = fs_ledger_log_new()};
    if (!wait_and_take(lock, link, head, error)) {
        lock_free(lock);
        return NULL;
    }
    lock->log.before = head->last_log;
    note_needless(lock, head->sequence);
    note_needless(lock, lock->chain.last);
    if (lock->orphans.first <= lock->orphans.last) {
        g_array_append_val(head->voids, ((FsVoid){lock->orphans, 0}));
        g_array_append_val(lock->log.needless, lock->orphans);
    }
    if (pthread_create(&lock->thread, NULL, keep_alive, lock) != 0)
        g_error("cannot start a thread");
    return lock;
}

static void add_log(FsLedgerLock *lock)
{
    add(lock, fs_ledger_log_message(lock->chain.link, &lock->log), false);
    lock->log.before = lock->chain.last;
    g_array_set_size(lock->log.keys, 0);
    g_array_set_size(lock->log.needless, 0);
}

bool fs_ledger_write(FsLedgerLock *lock, const char *subject, GBytes *value, FsVersion committed,
                     FsVersion *own, GError **error)
{
    size_t size = 0;
    const void *data = value ? g_bytes_get_data(value, &size) : NULL;
    natsMsg *message = fs_message_new(subject, NULL, data, size);
    fs_message_set_number(message, FS_BEFORE_HEADER, committed.sequence);
    if (committed.is_gone)
        fs_message_set_number(message, FS_WAS_GONE_HEADER, true);
    if (!value)
        fs_message_set_number(message, FS_GONE_HEADER, true);
    uint64_t digest = fs_ledger_digest(subject);
    pthread_mutex_lock(&lock->mutex);
    add(lock, message, false);
    g_array_append_val(lock->log.keys, digest);
    note_needless(lock, own->sequence ? own->sequence : committed.sequence);
    *own = (FsVersion){lock->chain.last, !value};
    note_needless(lock, value ? 0 : own->sequence);
    if (lock->log.keys->len >= KEYS_IN_LOG)
        add_log(lock);
    bool done = is_sound(lock, error);
    pthread_mutex_unlock(&lock->mutex);
    return done;
}

bool fs_ledger_flush(FsLedgerLock *lock, GError **error)
{
    pthread_mutex_lock(&lock->mutex);
    if (!lock->failure)
        fs_chain_flush(&lock->chain, &lock->failure);
    bool done = is_sound(lock, error);
    pthread_mutex_unlock(&lock->mutex);
    return done;
}

static void stop_keeping_alive(FsLedgerLock *lock)
{
    pthread_mutex_lock(&lock->mutex);
    lock->is_ended = true;
    pthread_cond_signal(&lock->ended);
    pthread_mutex_unlock(&lock->mutex);
    pthread_join(lock->thread, NULL);
}

/* They are swept in order, so the first that is still there ends the search. */
static void forget_swept_voids(FsLedgerLock *lock, FsLedgerHead *head)
{
    const FsChain *chain = &lock->chain;
    while (head->voids->len > 0 && g_array_index(head->voids, FsVoid, 0).log) {
        g_autoptr(natsMsg) log = NULL;
        if (!fs_stream_get(chain->link, chain->stream, g_array_index(head->voids, FsVoid, 0).log,
                           &log, NULL) ||
            log)
            return;
        g_array_remove_index(head->voids, 0);
    }
}

bool fs_ledger_commit(FsLedgerLock *lock, FsLedgerHead *head, GError **error)
{
    forget_swept_voids(lock, head);
    stop_keeping_alive(lock);
    add_log(lock);
    head->format = FS_STORE_FORMAT;
    head->last_log = lock->chain.last;
    if (lock->orphans.first <= lock->orphans.last)
        g_array_index(head->voids, FsVoid, head->voids->len - 1).log = head->last_log;
    fs_ledger_flush(lock, NULL);
    add(lock, fs_ledger_head_message(lock->chain.link, head), true);
    bool done = is_sound(lock, error);
    lock_free(lock);
    return done;
}

void fs_ledger_abandon(FsLedgerLock *lock)
{
    stop_keeping_alive(lock);
    add(lock, lock_message(lock->chain.link, true), true);
    lock_free(lock);
}
