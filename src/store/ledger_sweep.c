/* Once the last message of a subject is deleted, NATS 2.9 no longer finds the one before it. So a
 * void value is covered with a copy of the true one before it goes. */
#include "store/ledger_sweep.h"

#include "base/time.h"
#include "store/ledger_lock.h"

enum { AT_ONCE = 500 };

static bool is_time_up(int64_t until)
{
    return g_get_monotonic_time() >= until || fs_nats_is_impatient();
}

static bool note_if_uncovered(const FsNats *link, uint64_t sequence, GPtrArray *subjects,
                              GError **error)
{
    g_autoptr(natsMsg) message = NULL, last = NULL;
    if (!fs_stream_get(link, link->address.name, sequence, &message, error))
        return false;
    if (!message || !fs_message_number(message, FS_BEFORE_HEADER))
        return true;
    const char *subject = natsMsg_GetSubject(message);
    if (!fs_stream_get_last(link, link->address.name, subject, &last, error))
        return false;
    if (last && natsMsg_GetSequence(last) == sequence)
        g_ptr_array_add(subjects, g_strdup(subject));
    return true;
}

static bool cover(const FsNats *link, const GPtrArray *subjects, GError **error)
{
    g_auto(FsLedgerHead) head = {0};
    FsLedgerLock *lock = fs_ledger_lock(link, &head, error);
    for (size_t i = 0; lock && i < subjects->len; i++) {
        g_autoptr(natsMsg) message = NULL;
        FsVersion committed;
        bool done = fs_ledger_find(link, &head, subjects->pdata[i], &committed, &message, error);
        g_autoptr(GBytes) value = message ? fs_message_bytes(message) : NULL;
        if (!done ||
            !fs_ledger_write(lock, subjects->pdata[i], value, committed, &(FsVersion){0}, error))
            g_clear_pointer(&lock, fs_ledger_abandon);
    }
    return lock && fs_ledger_commit(lock, &head, error);
}

/* An earlier sweep may have deleted the start of a long stretch. */
static bool skip_deleted(const FsNats *link, FsStretch *stretch, GError **error)
{
    for (uint64_t end = stretch->last; end - stretch->first > AT_ONCE;) {
        uint64_t middle = stretch->first + (end - stretch->first) / 2;
        g_autoptr(natsMsg) message = NULL;
        if (!fs_stream_get(link, link->address.name, middle, &message, error))
            return false;
        *(message ? &end : &stretch->first) = middle;
    }
    return true;
}

static bool delete_stretch(const FsNats *link, FsStretch stretch, bool is_void, int64_t until,
                           GError **error)
{
    bool done = skip_deleted(link, &stretch, error);
    for (uint64_t first = stretch.first; done && first <= stretch.last && !is_time_up(until);
         first += AT_ONCE) {
        uint64_t end = MIN(first + AT_ONCE, stretch.last + 1);
        g_autoptr(GPtrArray) subjects = g_ptr_array_new_with_free_func(g_free);
        for (uint64_t sequence = first; done && is_void && sequence < end; sequence++)
            done = note_if_uncovered(link, sequence, subjects, error);
        done = done && (subjects->len == 0 || cover(link, subjects, error));
        for (uint64_t sequence = first; done && sequence < end; sequence++)
            done = fs_stream_delete(link, link->address.name, sequence, error);
    }
    return done;
}

static bool sweep_log(const FsNats *link, const FsLedgerHead *head, natsMsg *message, int64_t until,
                      GError **error)
{
    g_auto(FsLedgerLog) log = {0};
    bool done = fs_ledger_log_read(link, message, &log, error);
    for (size_t i = 0; done && i < log.needless->len; i++) {
        FsStretch stretch = g_array_index(log.needless, FsStretch, i);
        done = delete_stretch(link, stretch, fs_ledger_is_void(head, stretch.first), until, error);
    }
    return done && (is_time_up(until) || fs_stream_delete(link, link->address.name,
                                                          natsMsg_GetSequence(message), error));
}

bool fs_ledger_sweep(const FsNats *link, int64_t until, GError **error)
{
    g_autofree char *subject = fs_ledger_subject(link, "log"),
                    *heads = fs_ledger_subject(link, "head");
    g_auto(FsLedgerHead) head = {0};
    if (!fs_ledger_head_read(link, &head, error))
        return false;
    for (uint64_t sequence = 0; !is_time_up(until);) {
        g_autoptr(natsMsg) hint = NULL, message = NULL, commit = NULL;
        if (!fs_stream_get_next(link, link->address.name, subject, sequence, &hint, error))
            return false;
        sequence = hint ? natsMsg_GetSequence(hint) : UINT64_MAX;
        if (sequence > head.sequence)
            return true;
        /* The head forgets a void stretch that is deleted, which a replica may not know yet. */
        if (!fs_stream_get(link, link->address.name, sequence, &message, error))
            return false;
        if (!message || fs_ledger_is_void(&head, sequence))
            continue;
        if (!fs_stream_get_next(link, link->address.name, heads, sequence, &commit, error))
            return false;
        if (!commit || natsMsg_GetTime(commit) >
                           1000 * g_get_real_time() - link->address.grace * FS_NANOSECONDS)
            return true;
        if (!sweep_log(link, &head, message, until, error))
            return false;
    }
    return true;
}
