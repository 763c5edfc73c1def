/* A shelf in a ledger: see store/ledger.h. A transaction that begins beside others keeps its
 * changes in memory, and takes the lock only to write them. */
#include "store/shelf_jetstream.h"

#include <pthread.h>

#include "base/error.h"
#include "store/ledger_lock.h"
#include "store/ledger_sweep.h"

enum { USUAL_SHARDS = 16, PROMPT_SECONDS = 5, CLOSING_SWEEP_SECONDS = 10 };

#define DESCRIPTION "A Forestall store. Shards: "

/* What a writing transaction knows of a key. */
typedef struct {
    FsVersion committed, own;
    bool is_held; /* it has changed, and that is not written yet */
    GBytes *held; /* NULL for a removal */
} Known;

typedef struct {
    FsShelf shelf;
    FsNats *link;
    size_t shards;
    FsLedgerHead head;
    bool has_committed;
    pthread_mutex_t mutex; /* over the rest */
    GHashTable *known;     /* by key; NULL unless it is writing */
    FsLedgerLock *lock;
} Shelf;

static void known_free(void *known)
{
    g_bytes_unref(((Known *)known)->held);
    g_free(known);
}

static void abandon(FsShelf *base)
{
    Shelf *shelf = (Shelf *)base;
    g_clear_pointer(&shelf->lock, fs_ledger_abandon);
    g_clear_pointer(&shelf->known, g_hash_table_unref);
}

static bool begin_beside(FsShelf *base, GError **error)
{
    Shelf *shelf = (Shelf *)base;
    shelf->known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, known_free);
    return fs_ledger_head_read(shelf->link, &shelf->head, error);
}

static bool begin(FsShelf *base, bool to_write, GError **error)
{
    Shelf *shelf = (Shelf *)base;
    if (!to_write)
        return fs_ledger_head_read(shelf->link, &shelf->head, error);
    shelf->known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, known_free);
    return (shelf->lock = fs_ledger_lock(shelf->link, &shelf->head, error));
}

static bool find_version(const Shelf *shelf, const char *key, FsVersion *found, natsMsg **message,
                         GError **error)
{
    g_autofree char *subject = fs_ledger_key_subject(shelf->link, key);
    return fs_ledger_find(shelf->link, &shelf->head, subject, found, message, error);
}

/* Under the mutex. */
static Known *know(Shelf *shelf, const char *key, FsVersion committed)
{
    Known *known = g_hash_table_lookup(shelf->known, key);
    if (!known)
        g_hash_table_insert(shelf->known, g_strdup(key),
                            known = g_memdup2(&(Known){.committed = committed}, sizeof(Known)));
    return known;
}

/* The copy has a reference of its own to what is held. */
static bool look_up(Shelf *shelf, const char *key, Known *known)
{
    pthread_mutex_lock(&shelf->mutex);
    const Known *found = shelf->known ? g_hash_table_lookup(shelf->known, key) : NULL;
    *known = found ? *found : (Known){0};
    if (known->held)
        g_bytes_ref(known->held);
    pthread_mutex_unlock(&shelf->mutex);
    return found;
}

static bool get(FsShelf *base, const char *key, GBytes **value, GError **error)
{
    Shelf *shelf = (Shelf *)base;
    Known known;
    look_up(shelf, key, &known);
    *value = known.held;
    if (known.is_held || known.own.is_gone)
        return true;
    natsMsg *message = NULL;
    if (known.own.sequence ? !fs_ledger_flush(shelf->lock, error) ||
                                 !fs_stream_get(shelf->link, shelf->link->address.name,
                                                known.own.sequence, &message, error)
                           : !find_version(shelf, key, &known.committed, &message, error))
        return false;
    if (!message)
        return true;
    *value =
        g_bytes_new_with_free_func(natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message),
                                   (GDestroyNotify)natsMsg_Destroy, message);
    /* What a writer reads it often changes, and then it need not ask again. */
    pthread_mutex_lock(&shelf->mutex);
    if (shelf->known)
        know(shelf, key, known.committed);
    pthread_mutex_unlock(&shelf->mutex);
    return true;
}

/* Under the lock. */
static bool write_held(Shelf *shelf, const char *key, Known *known, GError **error)
{
    g_autoptr(GBytes) value = g_steal_pointer(&known->held);
    FsVersion last = known->own.sequence ? known->own : known->committed;
    known->is_held = false;
    g_autofree char *subject = fs_ledger_key_subject(shelf->link, key);
    return (!value && (!last.sequence || last.is_gone)) ||
           fs_ledger_write(shelf->lock, subject, value, known->committed, &known->own, error);
}

/* Takes the value. A removal waits, since a new value often follows it. */
static bool change(Shelf *shelf, const char *key, GBytes *value, GError **error)
{
    g_autoptr(GBytes) own = value;
    g_autoptr(natsMsg) replaced = NULL;
    Known before;
    bool is_known = look_up(shelf, key, &before);
    g_bytes_unref(before.held);
    if (!is_known && !find_version(shelf, key, &before.committed, &replaced, error))
        return false;
    pthread_mutex_lock(&shelf->mutex);
    Known *known = know(shelf, key, before.committed);
    g_bytes_unref(known->held);
    known->held = g_steal_pointer(&own);
    known->is_held = true;
    bool done = !shelf->lock || !known->held || write_held(shelf, key, known, error);
    pthread_mutex_unlock(&shelf->mutex);
    return done;
}

static bool put(FsShelf *base, const char *key, const void *value, size_t size, GError **error)
{
    return change((Shelf *)base, key, g_bytes_new(value, size), error);
}

static bool remove_entry(FsShelf *base, const char *key, GError **error)
{
    return change((Shelf *)base, key, NULL, error);
}

/* Goes back through the commits since the transaction began. */
static bool check_for_conflicts(const Shelf *shelf, uint64_t since, GError **error)
{
    g_autoptr(GHashTable) changed = g_hash_table_new(NULL, NULL);
    GHashTableIter each;
    g_hash_table_iter_init(&each, shelf->known);
    for (void *key; g_hash_table_iter_next(&each, &key, NULL);) {
        g_autofree char *subject = fs_ledger_key_subject(shelf->link, key);
        g_hash_table_add(changed, GSIZE_TO_POINTER(fs_ledger_digest(subject)));
    }
    for (uint64_t sequence = shelf->head.last_log; sequence > since;) {
        g_autoptr(natsMsg) message = NULL;
        g_auto(FsLedgerLog) log = {0};
        if (!fs_stream_get(shelf->link, shelf->link->address.name, sequence, &message, error))
            return false;
        if (!message)
            return fs_ledger_outdated(shelf->link, error);
        if (!fs_ledger_log_read(shelf->link, message, &log, error))
            return false;
        for (size_t i = 0; i < log.keys->len; i++)
            if (g_hash_table_contains(changed,
                                      GSIZE_TO_POINTER(g_array_index(log.keys, uint64_t, i))))
                return fs_fail(error, FS_ERROR_BUSY,
                               "another process has changed the same part of %s; try again",
                               shelf->shelf.place);
        sequence = log.before;
    }
    return true;
}

static gboolean is_only_read(void *key G_GNUC_UNUSED, void *known, void *unused G_GNUC_UNUSED)
{
    return !((Known *)known)->is_held;
}

static bool catch_up(FsShelf *base, GError **error)
{
    Shelf *shelf = (Shelf *)base;
    if (shelf->lock)
        return true;
    uint64_t since = shelf->head.sequence;
    g_hash_table_foreach_remove(shelf->known, is_only_read, NULL);
    return (shelf->lock = fs_ledger_lock(shelf->link, &shelf->head, error)) &&
           check_for_conflicts(shelf, since, error);
}

static bool write_all_held(Shelf *shelf, GError **error)
{
    bool done = true;
    GHashTableIter each;
    g_hash_table_iter_init(&each, shelf->known);
    for (void *key, *known; done && g_hash_table_iter_next(&each, &key, &known);)
        done = !((Known *)known)->is_held || write_held(shelf, key, known, error);
    return done;
}

static bool commit(FsShelf *base, GError **error)
{
    Shelf *shelf = (Shelf *)base;
    bool done = catch_up(base, error) && write_all_held(shelf, error) &&
                fs_ledger_commit(g_steal_pointer(&shelf->lock), &shelf->head, error);
    shelf->has_committed |= done;
    abandon(base);
    return done;
}

/* A store that only gets imports has no worker to sweep it. */
static void close_shelf(FsShelf *base)
{
    Shelf *shelf = (Shelf *)base;
    abandon(base);
    if (shelf->has_committed && !fs_nats_is_impatient())
        fs_ledger_sweep(shelf->link,
                        g_get_monotonic_time() + CLOSING_SWEEP_SECONDS * G_USEC_PER_SEC, NULL);
    fs_ledger_head_clear(&shelf->head);
    fs_nats_close(shelf->link);
    g_free(base->place);
    g_free(shelf);
}

static bool find_or_make(Shelf *shelf, FsShelfAccess access, GError **error)
{
    const FsNats *link = shelf->link;
    const FsAddress *address = &link->address;
    g_autoptr(jsStreamInfo) info = NULL;
    if (!fs_stream_find(link, address->name, &info, error))
        return false;
    if (!info && access == FS_SHELF_CREATE) {
        g_autofree char *subjects = fs_ledger_subject(link, ">");
        g_autofree char *description = g_strdup_printf(
            DESCRIPTION "%d", (int)(address->shards ? address->shards : USUAL_SHARDS));
        if (!fs_stream_make(link, address->name, subjects, description, 0, error) ||
            !fs_stream_find(link, address->name, &info, error))
            return false;
    }
    if (!info)
        return fs_fail(error, FS_ERROR_SYSTEM, "%s has no store named %s", link->place,
                       address->name);
    const char *description = info->Config->Description;
    int64_t shards = 0;
    if (!description || !g_str_has_prefix(description, DESCRIPTION) ||
        !g_ascii_string_to_signed(description + strlen(DESCRIPTION), 10, 1, FS_MOST_SHARDS, &shards,
                                  NULL))
        return fs_fail(error, FS_ERROR_STORE,
                       "the stream %s is not a Forestall store; end the URL with another /NAME",
                       address->name);
    shelf->shards = (size_t)shards;
    return !address->shards || address->shards == shards ||
           fs_fail(error, FS_ERROR_USAGE, "%s has %d shards, and that cannot change", link->place,
                   (int)shards);
}

static const FsShelfOperations operations = {
    begin, get, put, remove_entry, commit, abandon, close_shelf, begin_beside, catch_up};

FsShelf *fs_jetstream_shelf_open(const char *place, FsShelfAccess access, GError **error)
{
    FsNats *link = fs_nats_open(place, error);
    if (!link)
        return NULL;
    if (access == FS_SHELF_PROMPT)
        link->address.patience = MIN(link->address.patience, PROMPT_SECONDS);
    Shelf *shelf = g_new(Shelf, 1);
    *shelf = (Shelf){
        {&operations, g_strdup(place), FS_STORE_FORMAT}, link, .mutex = PTHREAD_MUTEX_INITIALIZER};
    g_autoptr(FsShelf) base = &shelf->shelf;
    return find_or_make(shelf, access, error) && fs_ledger_head_read(link, &shelf->head, error)
               ? g_steal_pointer(&base)
               : NULL;
}

const FsNats *fs_shelf_link(const FsShelf *shelf)
{
    return shelf->to == &operations ? ((const Shelf *)shelf)->link : NULL;
}

size_t fs_shelf_shards(const FsShelf *shelf)
{
    return ((const Shelf *)shelf)->shards;
}
