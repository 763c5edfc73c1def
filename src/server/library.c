#include "server/library.h"

#include <pthread.h>

#include "report/report.h"

enum { MOST_IDLE_SHELVES = 8 };

struct FsLibrary {
    FsShelf *first; /* closed last, so that it can remove a new store that stayed empty */
    const FsScanOptions *options;
    bool is_temporary;
    pthread_mutex_t lock; /* over the rest */
    bool is_loading;
    GPtrArray *idle; /* of FsShelf */
    FsSnapshot *latest;
};

FsLibrary *fs_library_new(FsShelf *shelf, const FsScanOptions *options, bool is_temporary)
{
    FsLibrary *library = g_new(FsLibrary, 1);
    *library =
        (FsLibrary){shelf,        options,
                    is_temporary, PTHREAD_MUTEX_INITIALIZER,
                    true,         g_ptr_array_new_with_free_func((GDestroyNotify)fs_shelf_close),
                    NULL};
    return library;
}

void fs_library_free(FsLibrary *library)
{
    if (!library)
        return;
    fs_snapshot_release(library->latest);
    g_ptr_array_unref(library->idle);
    fs_shelf_close(library->first);
    g_free(library);
}

bool fs_library_is_temporary(const FsLibrary *library)
{
    return library->is_temporary;
}

bool fs_library_is_loading(FsLibrary *library)
{
    pthread_mutex_lock(&library->lock);
    bool is_loading = library->is_loading;
    pthread_mutex_unlock(&library->lock);
    return is_loading;
}

void fs_library_set_loaded(FsLibrary *library)
{
    pthread_mutex_lock(&library->lock);
    library->is_loading = false;
    pthread_mutex_unlock(&library->lock);
}

static bool borrow_shelf(FsReader *reader, FsLibrary *library, GError **error)
{
    pthread_mutex_lock(&library->lock);
    GPtrArray *idle = library->idle;
    *reader = (FsReader){.library = library,
                         .shelf = idle->len ? g_ptr_array_steal_index(idle, idle->len - 1) : NULL};
    pthread_mutex_unlock(&library->lock);
    return reader->shelf ||
           (reader->shelf = fs_shelf_open(library->first->place, FS_SHELF_PROMPT, error));
}

/* Under the lock, so that readers who find a new generation at once load it once. */
static FsSnapshot *snapshot_for(FsLibrary *library, FsShelf *shelf, FsHead head, GError **error)
{
    if (!library->latest || library->latest->generation != head.generation) {
        FsSnapshot *snapshot = fs_snapshot_load(shelf, head, library->latest, error);
        if (!snapshot)
            return NULL;
        fs_snapshot_release(library->latest);
        library->latest = snapshot;
    }
    return g_rc_box_acquire(library->latest);
}

bool fs_reader_open(FsReader *reader, FsLibrary *library, GError **error)
{
    FsHead head;
    if (!borrow_shelf(reader, library, error) ||
        !reader->shelf->to->begin(reader->shelf, false, error) ||
        !fs_head_read(reader->shelf, &head, error))
        return false;
    reader->nodes = g_ptr_array_new_with_free_func((GDestroyNotify)fs_stored_node_free);
    pthread_mutex_lock(&library->lock);
    reader->snapshot = snapshot_for(library, reader->shelf, head, error);
    pthread_mutex_unlock(&library->lock);
    return reader->snapshot;
}

bool fs_reader_find_node(const FsReader *reader, const char *name, const FsStoredNode **node,
                         GError **error)
{
    FsStoredNode *found = NULL;
    bool done = fs_stored_node_find(reader->shelf, name, &found, error);
    g_ptr_array_add(reader->nodes, found);
    *node = found;
    return done;
}

const FsStoredNode *fs_reader_node(const FsReader *reader, const char *name, GError **error)
{
    FsStoredNode *node = fs_stored_node_read(reader->shelf, name, error);
    g_ptr_array_add(reader->nodes, node);
    return node;
}

void fs_reader_close(FsReader *reader)
{
    if (!reader->shelf)
        return;
    FsLibrary *library = reader->library;
    reader->shelf->to->abandon(reader->shelf);
    pthread_mutex_lock(&library->lock);
    fs_snapshot_release(reader->snapshot);
    if (library->idle->len < MOST_IDLE_SHELVES)
        g_ptr_array_add(library->idle, g_steal_pointer(&reader->shelf));
    pthread_mutex_unlock(&library->lock);
    fs_shelf_close(reader->shelf);
    g_clear_pointer(&reader->nodes, g_ptr_array_unref);
    *reader = (FsReader){0};
}

bool fs_library_mark(FsLibrary *library, FsMark mark, GError **error)
{
    g_auto(FsReader) writer = {0};
    return borrow_shelf(&writer, library, error) &&
           writer.shelf->to->begin(writer.shelf, true, error) &&
           fs_stored_mark(writer.shelf, mark, error) &&
           writer.shelf->to->commit(writer.shelf, error);
}

bool fs_library_import(FsLibrary *library, const char *path, FsImported *imported, GPtrArray *notes,
                       GError **error)
{
    g_auto(FsReader) reader = {0};
    if (!fs_reader_open(&reader, library, error))
        return false;
    reader.shelf->to->abandon(reader.shelf);
    FsScanOptions options =
        reader.snapshot->generation > 0 ? reader.snapshot->catalogue->options : *library->options;
    options.threads = library->options->threads;
    options.cancelled = library->options->cancelled;
    options.live = library->options->live;
    g_autoptr(FsInput) input = fs_input_open(
        (const char *[]){path, NULL},
        &(FsInputOptions){.zone = options.scoring.zone, .threads = options.threads}, error);
    if (!input || !fs_import(reader.shelf, input, &options, imported, error))
        return false;
    fs_input_notes(input, notes);
    return true;
}
