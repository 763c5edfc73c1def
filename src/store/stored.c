#include "store/stored.h"

#include "store/entry.h"
#include "store/layout.h"

enum { PAGE_NODES = 256, PAGE_INCIDENTS = 4096, KEY_SIZE = 40 };

FsStoredNode *fs_stored_node_new(void)
{
    FsStoredNode *node = g_new0(FsStoredNode, 1);
    node->chunks = g_array_new(false, false, sizeof(FsChunk));
    return node;
}

void fs_stored_node_free(FsStoredNode *node)
{
    if (!node)
        return;
    fs_record_free(node->record);
    g_array_unref(node->chunks);
    g_free(node->moves);
    g_free(node);
}

void fs_stored_add(FsStored *stored, FsStoredNode *node)
{
    FsStoredNode *old = g_hash_table_lookup(stored->by_name, node->record->name);
    g_hash_table_replace(stored->by_name, node->record->name, node);
    node->index = old ? old->index : stored->nodes->len;
    if (!old)
        g_ptr_array_add(stored->nodes, node);
    stored->nodes->pdata[node->index] = node;
    fs_stored_node_free(old);
}

void fs_settings_clear(FsSettings *settings)
{
    g_free(settings->zone);
    g_free(settings->detector);
    g_strfreev(settings->counters);
    g_strfreev(settings->gauges);
}

static void head_clear(FsHead *head)
{
    fs_settings_clear(&head->settings);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsHead, head_clear)

static void pass_head(FsWire *wire, void *head)
{
    fs_pass_head(wire, head);
}

static void pass_marks(FsWire *wire, void *marks)
{
    fs_pass_marks(wire, marks);
}

static bool read_head(FsShelf *shelf, FsHead *head, GError **error)
{
    return fs_entry_read(shelf, "head", FS_ENTRY_PLAIN, pass_head, head, &(bool){0}, error);
}

static bool read_marks(FsShelf *shelf, GArray *marks, GError **error)
{
    return fs_entry_read(shelf, "marks", FS_ENTRY_PLAIN, pass_marks, marks, &(bool){0}, error);
}

bool fs_stored_settings(FsShelf *shelf, FsSettings *settings, int64_t *generation, GError **error)
{
    FsHead head = {0};
    bool done = read_head(shelf, &head, error);
    *settings = head.settings;
    *generation = head.generation;
    return done;
}

bool fs_stored_generation(FsShelf *shelf, int64_t *generation, GError **error)
{
    g_auto(FsHead) head = {0};
    return fs_stored_settings(shelf, &head.settings, generation, error);
}

/* Some of the nodes or the incidents. */
typedef struct {
    FsStored *stored;
    GArray *incidents;
    size_t first, end;
    char key[KEY_SIZE];
} Page;

static Page page_at(const FsStored *stored, const GArray *incidents, size_t first, size_t total)
{
    size_t size = incidents ? PAGE_INCIDENTS : PAGE_NODES;
    Page page = {(FsStored *)stored, (GArray *)incidents, first, MIN(first + size, total), ""};
    g_snprintf(page.key, sizeof page.key, "%s/%zu", incidents ? "incidents" : "nodes",
               first / size);
    return page;
}

static void pass_node_page(FsWire *wire, void *data)
{
    const Page *page = data;
    for (size_t i = page->first; i < page->end && !wire->broken; i++) {
        FsStoredNode *node = wire->out ? page->stored->nodes->pdata[i] : fs_stored_node_new();
        fs_pass_node(wire, node);
        if (!wire->out)
            fs_stored_add(page->stored, node);
    }
}

static void pass_incident_page(FsWire *wire, void *data)
{
    const Page *page = data;
    for (size_t i = page->first; i < page->end && !wire->broken; i++) {
        if (!wire->out)
            g_array_set_size(page->incidents, (guint)i + 1);
        fs_pass_incident(wire, &g_array_index(page->incidents, FsStoredIncident, i),
                         page->stored->nodes);
    }
}

static void incident_clear(void *incident)
{
    g_ptr_array_unref(((FsStoredIncident *)incident)->incident.findings);
}

FsStored *fs_stored_load(FsShelf *shelf, GError **error)
{
    FsHead head = {0};
    bool done = read_head(shelf, &head, error);
    g_autoptr(FsStored) stored = g_new(FsStored, 1);
    *stored =
        (FsStored){.generation = head.generation,
                   .settings = head.settings,
                   .nodes = g_ptr_array_new_with_free_func((GDestroyNotify)fs_stored_node_free),
                   .by_name = g_hash_table_new(g_str_hash, g_str_equal),
                   .incidents = g_array_new(false, true, sizeof(FsStoredIncident)),
                   .last_id = head.last_id,
                   .marks = g_array_new(false, false, sizeof(FsMark))};
    g_array_set_clear_func(stored->incidents, incident_clear);
    for (size_t first = 0; done && first < head.nodes; first += PAGE_NODES) {
        Page page = page_at(stored, NULL, first, head.nodes);
        done = fs_entry_read(shelf, page.key, FS_ENTRY_PACKED, pass_node_page, &page, NULL, error);
    }
    for (size_t first = 0; done && first < head.incidents; first += PAGE_INCIDENTS) {
        Page page = page_at(stored, stored->incidents, first, head.incidents);
        done =
            fs_entry_read(shelf, page.key, FS_ENTRY_PACKED, pass_incident_page, &page, NULL, error);
    }
    return done && read_marks(shelf, stored->marks, error) ? g_steal_pointer(&stored) : NULL;
}

void fs_stored_free(FsStored *stored)
{
    if (!stored)
        return;
    fs_settings_clear(&stored->settings);
    g_array_unref(stored->incidents);
    g_array_unref(stored->marks);
    g_hash_table_unref(stored->by_name);
    g_ptr_array_unref(stored->nodes);
    g_free(stored);
}

bool fs_stored_save_nodes(FsShelf *shelf, const FsStored *stored, GError **error)
{
    for (size_t first = 0; first < stored->nodes->len; first += PAGE_NODES) {
        Page page = page_at(stored, NULL, first, stored->nodes->len);
        bool changed = false;
        for (size_t i = page.first; i < page.end; i++)
            changed |= ((const FsStoredNode *)stored->nodes->pdata[i])->is_changed;
        if (changed &&
            !fs_entry_write(shelf, page.key, FS_ENTRY_PACKED, pass_node_page, &page, error))
            return false;
    }
    return true;
}

bool fs_stored_save_incidents(FsShelf *shelf, FsStored *stored, const GArray *incidents,
                              GError **error)
{
    for (size_t first = 0; first < MAX(incidents->len, stored->incidents->len);
         first += PAGE_INCIDENTS) {
        Page page = page_at(stored, incidents, first, incidents->len);
        if (!(first < incidents->len ? fs_entry_write(shelf, page.key, FS_ENTRY_PACKED,
                                                      pass_incident_page, &page, error)
                                     : shelf->to->remove(shelf, page.key, error)))
            return false;
    }
    FsHead head = {++stored->generation, stored->last_id, stored->nodes->len, incidents->len,
                   stored->settings};
    return fs_entry_write(shelf, "head", FS_ENTRY_PLAIN, pass_head, &head, error);
}

bool fs_stored_mark(FsShelf *shelf, FsMark mark, GError **error)
{
    g_auto(FsHead) head = {0};
    g_autoptr(GArray) marks = g_array_new(false, false, sizeof(FsMark));
    if (!read_head(shelf, &head, error) || !read_marks(shelf, marks, error))
        return false;
    for (guint i = marks->len; i-- > 0;)
        if (g_array_index(marks, FsMark, i).incident == mark.incident)
            g_array_remove_index(marks, i);
    if (mark.kind != FS_UNMARKED)
        g_array_append_val(marks, mark);
    head.generation++;
    return fs_entry_write(shelf, "marks", FS_ENTRY_PLAIN, pass_marks, marks, error) &&
           fs_entry_write(shelf, "head", FS_ENTRY_PLAIN, pass_head, &head, error);
}
