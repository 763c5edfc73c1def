/* A value of FS_SHELF_MOST_BYTES goes on under `more/1/KEY`, and so on, up to a shorter piece. */
#include "store/entry.h"

static char *piece_key(const char *key, size_t number)
{
    return number ? g_strdup_printf("more/%zu/%s", number, key) : g_strdup(key);
}

static bool remove_pieces(FsShelf *shelf, const char *key, size_t first, GError **error)
{
    for (size_t number = first;; number++) {
        g_autofree char *own = piece_key(key, number);
        g_autoptr(GBytes) piece = NULL;
        if (!shelf->to->get(shelf, own, &piece, error))
            return false;
        if (!piece)
            return true;
        if (!shelf->to->remove(shelf, own, error))
            return false;
    }
}

bool fs_entry_remove(FsShelf *shelf, const char *key, GError **error)
{
    return shelf->to->remove(shelf, key, error) && remove_pieces(shelf, key, 1, error);
}

static bool put_whole(FsShelf *shelf, const char *key, const GByteArray *value, GError **error)
{
    size_t number = 0;
    for (size_t at = 0; at < value->len || number == 0; at += FS_SHELF_MOST_BYTES) {
        g_autofree char *own = piece_key(key, number++);
        if (!shelf->to->put(shelf, own, value->len ? value->data + at : (const uint8_t *)"",
                            MIN(value->len - at, FS_SHELF_MOST_BYTES), error))
            return false;
    }
    return remove_pieces(shelf, key, number, error);
}

static bool get_whole(FsShelf *shelf, const char *key, GBytes **value, GError **error)
{
    if (!shelf->to->get(shelf, key, value, error))
        return false;
    if (!*value || g_bytes_get_size(*value) != FS_SHELF_MOST_BYTES)
        return true;
    g_autoptr(GByteArray) whole = g_bytes_unref_to_array(g_steal_pointer(value));
    for (size_t number = 1; whole->len == number * FS_SHELF_MOST_BYTES; number++) {
        g_autoptr(GBytes) piece = NULL;
        g_autofree char *own = piece_key(key, number);
        if (!shelf->to->get(shelf, own, &piece, error))
            return false;
        if (piece)
            g_byte_array_append(whole, g_bytes_get_data(piece, NULL),
                                (guint)g_bytes_get_size(piece));
    }
    *value = g_byte_array_free_to_bytes(g_steal_pointer(&whole));
    return true;
}

bool fs_entry_write(FsShelf *shelf, const char *key, FsEntryForm form, FsPass pass,
                    const void *thing, GError **error)
{
    g_autoptr(GByteArray) plain = g_byte_array_new(), packed = g_byte_array_new();
    pass(&(FsWire){.out = plain}, (void *)thing);
    if (form == FS_ENTRY_PACKED)
        fs_wire_pack(&(FsWire){.out = packed}, plain->data, plain->len);
    return put_whole(shelf, key, form == FS_ENTRY_PACKED ? packed : plain, error);
}

bool fs_entry_read(FsShelf *shelf, const char *key, FsEntryForm form, FsPass pass, void *thing,
                   bool *found, GError **error)
{
    g_autoptr(GBytes) value = NULL;
    if (!get_whole(shelf, key, &value, error))
        return false;
    if (found)
        *found = value;
    if (!value)
        return found || fs_shelf_damaged(shelf, key, error);
    FsWire wire = fs_wire_reading(value);
    g_autoptr(GBytes) plain = form == FS_ENTRY_PACKED ? fs_wire_unpack(&wire) : NULL;
    if (plain && !wire.broken)
        wire = fs_wire_reading(plain);
    pass(&wire, thing);
    return !wire.broken || fs_shelf_damaged(shelf, key, error);
}
