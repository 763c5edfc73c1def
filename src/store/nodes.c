#include "store/nodes.h"

#include "store/entry.h"
#include "store/layout.h"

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

static void pass_node(FsWire *wire, void *data)
{
    FsStoredNode *node = data;
    fs_pass_node(wire, node);
    FS_WIRE(wire, node->arrival);
    FS_WIRE(wire, node->has_profile);
}

static char *key_of(const char *name)
{
    return g_strconcat("node/", name, NULL);
}

bool fs_stored_node_find(FsShelf *shelf, const char *name, FsStoredNode **node, GError **error)
{
    g_autofree char *key = key_of(name);
    g_autoptr(FsStoredNode) read = fs_stored_node_new();
    bool found = false;
    bool done = fs_entry_read(shelf, key, FS_ENTRY_PLAIN, pass_node, read, &found, error);
    *node = done && found ? g_steal_pointer(&read) : NULL;
    return done;
}

FsStoredNode *fs_stored_node_read(FsShelf *shelf, const char *name, GError **error)
{
    FsStoredNode *node = NULL;
    if (fs_stored_node_find(shelf, name, &node, error) && !node)
        fs_shelf_damaged(shelf, name, error);
    return node;
}

bool fs_stored_node_write(FsShelf *shelf, const FsStoredNode *node, GError **error)
{
    g_autofree char *key = key_of(node->record->name);
    return fs_entry_write(shelf, key, FS_ENTRY_PLAIN, pass_node, node, error);
}

bool fs_stored_node_remove(FsShelf *shelf, const char *name, GError **error)
{
    g_autofree char *key = key_of(name);
    return fs_entry_remove(shelf, key, error);
}
