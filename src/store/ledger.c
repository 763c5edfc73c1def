#include "store/ledger.h"

#include <inttypes.h>
#include <xxhash.h>

#include "base/error.h"

FsLedgerLog fs_ledger_log_new(void)
{
    return (FsLedgerLog){0, g_array_new(false, true, sizeof(uint64_t)),
                         g_array_new(false, true, sizeof(FsStretch))};
}

void fs_ledger_log_clear(FsLedgerLog *log)
{
    g_clear_pointer(&log->keys, g_array_unref);
    g_clear_pointer(&log->needless, g_array_unref);
}

void fs_ledger_head_clear(FsLedgerHead *head)
{
    g_clear_pointer(&head->voids, g_array_unref);
}

char *fs_ledger_subject(const FsNats *link, const char *kind)
{
    return g_strconcat(link->address.name, ".store.", kind, NULL);
}

char *fs_ledger_key_subject(const FsNats *link, const char *key)
{
    XXH128_hash_t hash = XXH3_128bits(key, strlen(key));
    return g_strdup_printf("%s.store.key.%016" PRIx64 "%016" PRIx64, link->address.name,
                           hash.high64, hash.low64);
}

uint64_t fs_ledger_digest(const char *subject)
{
    return XXH3_64bits(subject, strlen(subject));
}

static void pass_stretch(FsWire *wire, FsStretch *stretch)
{
    FS_WIRE(wire, stretch->first);
    FS_WIRE(wire, stretch->last);
}

static void pass_head(FsWire *wire, void *data)
{
    FsLedgerHead *head = data;
    FS_WIRE(wire, head->format);
    if (head->format > FS_STORE_FORMAT)
        return;
    FS_WIRE(wire, head->last_log);
    FsVoid *voids = fs_wire_items(wire, head->voids);
    for (size_t i = 0; i < head->voids->len; i++) {
        pass_stretch(wire, &voids[i].stretch);
        FS_WIRE(wire, voids[i].log);
    }
}

static void pass_log(FsWire *wire, void *data)
{
    FsLedgerLog *log = data;
    FS_WIRE(wire, log->before);
    uint64_t *keys = fs_wire_items(wire, log->keys);
    for (size_t i = 0; i < log->keys->len; i++)
        FS_WIRE_BITS(wire, keys[i]);
    FsStretch *needless = fs_wire_items(wire, log->needless);
    for (size_t i = 0; i < log->needless->len; i++)
        pass_stretch(wire, &needless[i]);
}

static natsMsg *message_of(const FsNats *link, const char *kind, FsPass pass, void *thing)
{
    g_autofree char *subject = fs_ledger_subject(link, kind);
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    pass(&(FsWire){.out = bytes}, thing);
    return fs_message_new(subject, NULL, bytes->data, bytes->len);
}

natsMsg *fs_ledger_head_message(const FsNats *link, FsLedgerHead *head)
{
    return message_of(link, "head", pass_head, head);
}

natsMsg *fs_ledger_log_message(const FsNats *link, FsLedgerLog *log)
{
    return message_of(link, "log", pass_log, log);
}

static bool read_message(const FsNats *link, natsMsg *message, FsPass pass, void *thing,
                         GError **error)
{
    g_autoptr(GBytes) bytes = fs_message_bytes(message);
    FsWire wire = fs_wire_reading(bytes);
    pass(&wire, thing);
    return !wire.broken ||
           fs_shelf_damaged(&(FsShelf){.place = link->place}, natsMsg_GetSubject(message), error);
}

bool fs_ledger_head_read(const FsNats *link, FsLedgerHead *head, GError **error)
{
    g_autofree char *subject = fs_ledger_subject(link, "head");
    g_autoptr(natsMsg) message = NULL;
    if (!fs_stream_get_last(link, link->address.name, subject, &message, error))
        return false;
    fs_ledger_head_clear(head);
    *head = (FsLedgerHead){message ? natsMsg_GetSequence(message) : 0, FS_STORE_FORMAT, 0,
                           g_array_new(false, true, sizeof(FsVoid))};
    return !message || (read_message(link, message, pass_head, head, error) &&
                        fs_shelf_check_format(link->place, head->format, error));
}

bool fs_ledger_log_read(const FsNats *link, natsMsg *message, FsLedgerLog *log, GError **error)
{
    *log = fs_ledger_log_new();
    return read_message(link, message, pass_log, log, error);
}

bool fs_ledger_is_void(const FsLedgerHead *head, uint64_t sequence)
{
    for (size_t i = 0; i < head->voids->len; i++) {
        FsStretch stretch = g_array_index(head->voids, FsVoid, i).stretch;
        if (sequence >= stretch.first && sequence <= stretch.last)
            return true;
    }
    return false;
}

bool fs_ledger_outdated(const FsNats *link, GError **error)
{
    return fs_fail(error, FS_ERROR_BUSY,
                   "%s has changed too much since this began; try again, or give every process a "
                   "longer ?grace=",
                   link->place);
}

bool fs_ledger_find(const FsNats *link, const FsLedgerHead *head, const char *subject,
                    FsVersion *found, natsMsg **message, GError **error)
{
    const char *stream = link->address.name;
    g_autoptr(natsMsg) version = NULL;
    if (head->sequence && !fs_stream_get_last(link, stream, subject, &version, error))
        return false;
    while (version && (natsMsg_GetSequence(version) > head->sequence ||
                       fs_ledger_is_void(head, natsMsg_GetSequence(version)))) {
        FsVersion before = {fs_message_number(version, FS_BEFORE_HEADER),
                            fs_message_number(version, FS_WAS_GONE_HEADER)};
        g_clear_pointer(&version, natsMsg_Destroy);
        if (before.sequence && !fs_stream_get(link, stream, before.sequence, &version, error))
            return false;
        if (before.sequence && !version && !before.is_gone)
            return fs_ledger_outdated(link, error);
    }
    *found = version ? (FsVersion){natsMsg_GetSequence(version),
                                   fs_message_number(version, FS_GONE_HEADER)}
                     : (FsVersion){0};
    *message = found->is_gone ? NULL : g_steal_pointer(&version);
    return true;
}
