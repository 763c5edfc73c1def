#include "store/entry.h"

bool fs_entry_write(FsShelf *shelf, const char *key, FsEntryForm form, FsPass pass,
                    const void *thing, GError **error)
{
    g_autoptr(GByteArray) plain = g_byte_array_new(), packed = g_byte_array_new();
    pass(&(FsWire){.out = plain}, (void *)thing);
    if (form == FS_ENTRY_PACKED)
        fs_wire_pack(&(FsWire){.out = packed}, plain->data, plain->len);
    return shelf->to->put(shelf, key, form == FS_ENTRY_PACKED ? packed : plain, error);
}

bool fs_entry_read(FsShelf *shelf, const char *key, FsEntryForm form, FsPass pass, void *thing,
                   bool *found, GError **error)
{
    g_autoptr(GBytes) value = NULL;
    if (!shelf->to->get(shelf, key, &value, error))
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
