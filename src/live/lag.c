#include "live/lag.h"

#include "live/shards.h"
#include "store/entry.h"

/* No shorter silence is ever unusual. */
enum { SILENT_SECONDS = 5 * FS_MINUTE, SILENT_STEPS = 4 };

typedef struct {
    FsInboxPlace place;
    bool is_shard; /* or else the entry has no more than that */
    int64_t complete_until;
    GHashTable *missed; /* from a name to the second of its last sample */
    int64_t newest;     /* of the last message that waits, or INT64_MIN; not stored */
} Entry;

static Entry entry_new(const FsShelf *shelf)
{
    return (Entry){.is_shard = fs_shelf_link(shelf),
                   .missed = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                   .newest = INT64_MIN};
}

static void entry_clear(Entry *entry)
{
    g_hash_table_unref(entry->missed);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Entry, entry_clear)

static void pass_entry(FsWire *wire, void *data)
{
    Entry *entry = data;
    FS_WIRE(wire, entry->place.segment);
    FS_WIRE(wire, entry->place.offset);
    if (!entry->is_shard)
        return;
    FS_WIRE(wire, entry->place.epoch);
    FS_WIRE(wire, entry->complete_until);
    size_t count = fs_wire_count(wire, g_hash_table_size(entry->missed));
    GHashTableIter each;
    g_hash_table_iter_init(&each, entry->missed);
    for (void *name = NULL, *second = NULL; count > 0 && !wire->broken; count--) {
        if (wire->out)
            g_hash_table_iter_next(&each, &name, &second);
        fs_wire_text(wire, (char **)&name);
        int64_t last = fs_wire_integer(wire, (int64_t)GPOINTER_TO_SIZE(second));
        if (!wire->out)
            g_hash_table_insert(entry->missed, g_steal_pointer(&name), GSIZE_TO_POINTER(last));
    }
}

static char *key_of(const Entry *entry, size_t shard)
{
    return entry->is_shard ? g_strdup_printf("inbox/%zu", shard) : g_strdup("inbox");
}

static bool read_entry(FsShelf *shelf, size_t shard, Entry *entry, GError **error)
{
    g_autofree char *key = key_of(entry, shard);
    return fs_entry_read(shelf, key, FS_ENTRY_PLAIN, pass_entry, entry, &(bool){0}, error);
}

bool fs_inbox_place_read(FsShelf *shelf, size_t shard, FsInboxPlace *place, GError **error)
{
    g_auto(Entry) entry = entry_new(shelf);
    bool done = shelf->to->begin(shelf, false, error) && read_entry(shelf, shard, &entry, error);
    shelf->to->abandon(shelf);
    *place = entry.place;
    return done;
}

/* A sender's clock may be ahead. */
static int64_t latest_of(const FsPending *pending)
{
    return MIN(fs_time_seconds(pending->newest), g_get_real_time() / G_USEC_PER_SEC);
}

void fs_lag_begin_round(FsLag *lag, FsInboxPlace place)
{
    lag->place = place;
    lag->complete_until = lag->is_behind ? 0 : latest_of(lag->pending);
}

static void list_missed(const FsPending *pending, GHashTable *missed)
{
    int64_t latest = latest_of(pending);
    g_hash_table_remove_all(missed);
    for (size_t i = 0; i < pending->nodes->len; i++) {
        const FsPendingNode *node = pending->nodes->pdata[i];
        int64_t newest = fs_time_seconds(node->newest);
        if (newest >= 0 && latest - newest >= SILENT_SECONDS)
            g_hash_table_insert(missed, g_strdup(node->name), GSIZE_TO_POINTER(newest));
    }
}

/* Another process may have got further, and then it stays there. */
static bool keep_entry(FsShelf *shelf, const FsLag *lag, GError **error)
{
    g_auto(Entry) entry = entry_new(shelf);
    if (!read_entry(shelf, lag->shard, &entry, error))
        return false;
    if (lag->ends_round && fs_inbox_is_before(entry.place, lag->place)) {
        entry.place = lag->place;
        entry.complete_until = MAX(entry.complete_until, lag->complete_until);
    } else if (!entry.is_shard) {
        return true;
    }
    if (entry.is_shard && !lag->is_behind)
        list_missed(lag->pending, entry.missed);
    g_autofree char *key = key_of(&entry, lag->shard);
    return fs_entry_write(shelf, key, FS_ENTRY_PLAIN, pass_entry, &entry, error);
}

static bool survey_shard(FsShelf *shelf, size_t shard, Entry *entry, GError **error)
{
    const FsNats *link = fs_shelf_link(shelf);
    g_autofree char *stream = fs_shard_stream(link, shard),
                    *subject = fs_shard_subject(link, shard);
    g_autoptr(natsMsg) last = NULL;
    if (!fs_stream_get_last(link, stream, subject, &last, error) ||
        (last && !read_entry(shelf, shard, entry, error)))
        return false;
    if (last && (int64_t)natsMsg_GetSequence(last) > entry->place.offset)
        entry->newest = (int64_t)fs_message_number(last, FS_NEWEST_HEADER);
    return true;
}

static bool prepare(FsShelf *shelf, int64_t data_end, void *context, GError **error)
{
    FsLag *lag = context;
    bool has_shards = fs_shelf_link(shelf) && lag->keeps_entry;
    if ((lag->keeps_entry && !keep_entry(shelf, lag, error)) ||
        (fs_shelf_link(shelf) && !has_shards && !fs_shards_find(shelf, &has_shards, error)))
        return false;
    if (!has_shards)
        return true;
    fs_lag_clear(lag);
    lag->latest = MAX(data_end, lag->pending ? latest_of(lag->pending) : 0);
    lag->shards = g_array_new(false, false, sizeof(Entry));
    g_array_set_clear_func(lag->shards, (GDestroyNotify)entry_clear);
    for (size_t shard = 0; shard < fs_shelf_shards(shelf); shard++) {
        Entry entry = entry_new(shelf);
        bool done = (lag->keeps_entry && shard == lag->shard && !lag->is_behind) ||
                    survey_shard(shelf, shard, &entry, error);
        g_array_append_val(lag->shards, entry);
        lag->latest = MAX(lag->latest, entry.newest);
        if (!done)
            return false;
    }
    return true;
}

static int64_t newest_unstored(const char *datacenter, const char *cluster, const char *node,
                               const FsLife *life, void *context)
{
    const FsLag *lag = context;
    bool is_stored = true;
    int64_t newest = lag->pending ? fs_pending_newest(lag->pending, node, &is_stored) : INT64_MIN;
    if (!lag->shards || (!is_stored && !lag->is_behind))
        return is_stored ? INT64_MIN : newest;
    const Entry *entry =
        &g_array_index(lag->shards, Entry, fs_shard_of(datacenter, cluster, lag->shards->len));
    void *last = NULL;
    if (entry->newest == INT64_MIN ||
        life->last + MAX(SILENT_SECONDS, SILENT_STEPS * life->step) < entry->complete_until)
        return INT64_MIN;
    return g_hash_table_lookup_extended(entry->missed, node, NULL, &last)
               ? (int64_t)GPOINTER_TO_SIZE(last)
               : lag->latest;
}

FsLiveImport fs_lag_import(FsLag *lag)
{
    return (FsLiveImport){.prepare = prepare, .newest = newest_unstored, .context = lag};
}

void fs_lag_clear(FsLag *lag)
{
    g_clear_pointer(&lag->shards, g_array_unref);
}
