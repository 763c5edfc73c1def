/* `head` has the counts and the settings, `nodes/PAGE` 256 nodes, and `incidents/PAGE` 4,096
 * incidents that name their nodes by arrival. */
#include "store/format_1.h"

#include "store/entry.h"
#include "store/layout.h"

enum { PAGE_NODES = 256, PAGE_INCIDENTS = 4096 };

typedef struct {
    FsFormat1 *old;
    size_t nodes, incidents; /* yet to be read */
    GPtrArray *records;
} Reading;

static void read_head(FsWire *wire, void *data)
{
    Reading *reading = data;
    FS_WIRE(wire, reading->old->generation);
    FS_WIRE(wire, reading->old->list->last_id);
    FS_WIRE(wire, reading->nodes);
    FS_WIRE(wire, reading->incidents);
    fs_pass_settings(wire, &reading->old->settings);
}

static void read_nodes(FsWire *wire, void *data)
{
    Reading *reading = data;
    for (size_t i = 0; i < PAGE_NODES && reading->nodes && !wire->broken; i++, reading->nodes--) {
        FsStoredNode *node = fs_stored_node_new();
        fs_pass_node(wire, node);
        node->arrival = reading->records->len;
        node->has_profile = true;
        g_ptr_array_add(reading->old->nodes, node);
        g_ptr_array_add(reading->records, node->record);
    }
}

static void read_incidents(FsWire *wire, void *data)
{
    Reading *reading = data;
    for (size_t i = 0; i < PAGE_INCIDENTS && reading->incidents && !wire->broken;
         i++, reading->incidents--) {
        FsStoredIncident incident = {0};
        fs_pass_incident(wire, &incident, reading->records);
        g_array_append_val(reading->old->list->incidents, incident);
    }
}

static char *key_of(const char *kind, size_t page)
{
    return g_strdup_printf("%s/%zu", kind, page);
}

static bool read_pages(FsShelf *shelf, const char *kind, FsPass read, Reading *reading,
                       const size_t *left, GError **error)
{
    for (size_t page = 0; *left > 0; page++) {
        g_autofree char *key = key_of(kind, page);
        if (!fs_entry_read(shelf, key, FS_ENTRY_PACKED, read, reading, NULL, error))
            return false;
    }
    return true;
}

FsFormat1 *fs_format_1_read(FsShelf *shelf, GError **error)
{
    g_autoptr(FsFormat1) old = g_new(FsFormat1, 1);
    *old = (FsFormat1){.nodes = g_ptr_array_new_with_free_func((GDestroyNotify)fs_stored_node_free),
                       .list = fs_incident_list_new()};
    g_autoptr(GPtrArray) records = g_ptr_array_new();
    Reading reading = {.old = old, .records = records};
    bool done =
        fs_entry_read(shelf, "head", FS_ENTRY_PLAIN, read_head, &reading, &(bool){0}, error) &&
        read_pages(shelf, "nodes", read_nodes, &reading, &reading.nodes, error) &&
        read_pages(shelf, "incidents", read_incidents, &reading, &reading.incidents, error);
    return done ? g_steal_pointer(&old) : NULL;
}

void fs_format_1_free(FsFormat1 *old)
{
    if (!old)
        return;
    fs_settings_clear(&old->settings);
    fs_incident_list_free(old->list);
    g_ptr_array_unref(old->nodes);
    g_free(old);
}

static bool remove_pages(FsShelf *shelf, const char *kind, size_t count, size_t page_size,
                         GError **error)
{
    for (size_t page = 0; page * page_size < count; page++) {
        g_autofree char *key = key_of(kind, page);
        if (!fs_entry_remove(shelf, key, error))
            return false;
    }
    return true;
}

bool fs_format_1_remove(FsShelf *shelf, const FsFormat1 *old, GError **error)
{
    return fs_entry_remove(shelf, "head", error) &&
           remove_pages(shelf, "nodes", old->nodes->len, PAGE_NODES, error) &&
           remove_pages(shelf, "incidents", old->list->incidents->len, PAGE_INCIDENTS, error);
}
