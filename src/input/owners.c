#include "input/owners.h"

static void owner_clear(void *owner)
{
    g_clear_pointer(&((FsOwner *)owner)->values, g_array_unref);
}

static uint32_t find(FsOwners *owners, FsSeriesName name)
{
    g_autofree char *key = g_strjoin("\n", name.node, name.datacenter, name.cluster, NULL);
    void *id;
    if (g_hash_table_lookup_extended(owners->ids, key, NULL, &id))
        return GPOINTER_TO_UINT(id);
    g_hash_table_insert(owners->ids, g_steal_pointer(&key), GUINT_TO_POINTER(owners->list->len));
    g_array_append_val(owners->list, ((FsOwner){name, NULL}));
    return owners->list->len - 1;
}

FsOwners *fs_owners_new(const FsLayout *layout)
{
    if (!layout->names_hold_nodes)
        return NULL;
    FsOwners *owners = g_new(FsOwners, 1);
    *owners = (FsOwners){g_array_new(false, false, sizeof(FsOwner)),
                         g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
                         g_array_new(false, false, sizeof(uint32_t)), g_ptr_array_new()};
    g_array_set_clear_func(owners->list, owner_clear);
    for (size_t index = 0;
         !fs_layout_is_long(layout) && index < fs_layout_count(layout, FS_ROLE_VALUE); index++) {
        uint32_t id = find(owners, fs_layout_column(layout, FS_ROLE_VALUE, index)->series);
        FsOwner *owner = &g_array_index(owners->list, FsOwner, id);
        if (!owner->values)
            owner->values = g_array_new(false, false, sizeof(size_t));
        g_array_append_val(owner->values, index);
    }
    return owners;
}

void fs_owners_free(FsOwners *owners)
{
    if (!owners)
        return;
    g_array_unref(owners->list);
    g_hash_table_unref(owners->ids);
    g_array_unref(owners->of_key);
    g_ptr_array_unref(owners->metrics);
    g_free(owners);
}

void fs_owners_add_key(FsOwners *owners, FsSeriesName name)
{
    uint32_t id = find(owners, name);
    g_array_append_val(owners->of_key, id);
    g_ptr_array_add(owners->metrics, (char *)name.metric);
}

bool fs_owners_store(const FsOwners *owners, FsPool *pool, FsSheet *sheet, size_t shared,
                     FsShelf *shelves, GError **error)
{
    g_autofree void **columns = g_memdup2(sheet->columns, sheet->width * sizeof *columns);
    for (guint id = 0; id < owners->list->len; id++) {
        const GArray *values = g_array_index(owners->list, FsOwner, id).values;
        for (guint i = 0; i < values->len; i++)
            columns[shared + i] = sheet->columns[shared + g_array_index(values, size_t, i)];
        FsSheet own = {shared + values->len, sheet->count, sheet->capacity, columns};
        if (!fs_pool_store(pool, &own, NULL, &shelves[id], error))
            return false;
    }
    sheet->count = 0;
    return true;
}
