#include "store/incidents.h"

#include "store/entry.h"
#include "store/layout.h"

static void incident_clear(void *incident)
{
    g_clear_pointer(&((FsStoredIncident *)incident)->incident.findings, g_ptr_array_unref);
}

FsIncidentList *fs_incident_list_new(void)
{
    FsIncidentList *list = g_new(FsIncidentList, 1);
    *list = (FsIncidentList){0, g_array_new(false, true, sizeof(FsStoredIncident)),
                             g_ptr_array_new_with_free_func((GDestroyNotify)fs_record_free)};
    g_array_set_clear_func(list->incidents, incident_clear);
    return list;
}

void fs_incident_list_free(FsIncidentList *list)
{
    if (!list)
        return;
    g_array_unref(list->incidents);
    g_ptr_array_unref(list->nodes);
    g_free(list);
}

static void pass_list(FsWire *wire, void *data)
{
    FsIncidentList *list = data;
    FS_WIRE(wire, list->last_id);
    g_ptr_array_set_size(list->nodes, (gint)fs_wire_count(wire, list->nodes->len));
    for (size_t i = 0; i < list->nodes->len; i++)
        list->nodes->pdata[i] = fs_pass_record(wire, list->nodes->pdata[i]);
    FsStoredIncident *all = fs_wire_items(wire, list->incidents);
    for (size_t i = 0; i < list->incidents->len && !wire->broken; i++)
        fs_pass_incident(wire, &all[i], list->nodes);
}

FsIncidentList *fs_incidents_read(FsShelf *shelf, GError **error)
{
    g_autoptr(FsIncidentList) list = fs_incident_list_new();
    return fs_entry_read(shelf, "incidents", FS_ENTRY_PACKED, pass_list, list, &(bool){0}, error)
               ? g_steal_pointer(&list)
               : NULL;
}

bool fs_incidents_write(FsShelf *shelf, GArray *incidents, int64_t last_id, GError **error)
{
    FsStoredIncident *all = (FsStoredIncident *)incidents->data;
    g_autoptr(GPtrArray) nodes = g_ptr_array_new();
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    for (size_t i = 0; i < incidents->len; i++)
        if (g_hash_table_add(places, (void *)all[i].incident.node))
            g_ptr_array_add(nodes, (void *)all[i].incident.node);
    g_ptr_array_sort(nodes, fs_record_by_place);
    for (size_t i = 0; i < nodes->len; i++)
        g_hash_table_insert(places, nodes->pdata[i], GSIZE_TO_POINTER(i));
    for (size_t i = 0; i < incidents->len; i++)
        all[i].node = GPOINTER_TO_SIZE(g_hash_table_lookup(places, all[i].incident.node));
    return fs_entry_write(shelf, "incidents", FS_ENTRY_PACKED, pass_list,
                          &(FsIncidentList){last_id, incidents, nodes}, error);
}
