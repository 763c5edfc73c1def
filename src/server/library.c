#include "server/library.h"

#include <pthread.h>

#include "report/report.h"

enum { MOST_IDLE_SHELVES = 8 };

typedef struct {
    FsSnapshot *snapshot;
    size_t holders;
} Lease;

struct FsLibrary {
    char *place;
    const FsScanOptions *options;
    bool is_temporary;
    pthread_mutex_t lock; /* over the rest */
    bool is_loading;
    GPtrArray *idle; /* of FsShelf */
    Lease *latest;
};

FsLibrary *fs_library_new(FsShelf *shelf, const FsScanOptions *options, bool is_temporary)
{
    FsLibrary *library = g_new(FsLibrary, 1);
    *library = (FsLibrary){g_strdup(shelf->place),
                           options,
                           is_temporary,
                           PTHREAD_MUTEX_INITIALIZER,
                           true,
                           g_ptr_array_new_with_free_func((GDestroyNotify)fs_shelf_close),
                           NULL};
    g_ptr_array_add(library->idle, shelf);
    return library;
}

static void release(Lease *lease)
{
    if (!lease || --lease->holders > 0)
        return;
    fs_snapshot_free(lease->snapshot);
    g_free(lease);
}

void fs_library_free(FsLibrary *library)
{
    if (!library)
        return;
    release(library->latest);
    g_ptr_array_unref(library->idle);
    g_free(library->place);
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
    return reader->shelf || (reader->shelf = fs_shelf_open(library->place, FS_SHELF_REOPEN, error));
}

/* Under the lock, so that readers who find a new generation at once load it once. */
static Lease *lease_for(FsLibrary *library, FsShelf *shelf, int64_t generation, GError **error)
{
    Lease *lease = library->latest;
    if (!lease || lease->snapshot->stored->generation != generation) {
        FsSnapshot *snapshot = fs_snapshot_load(shelf, error);
        if (!snapshot)
            return NULL;
        release(library->latest);
        lease = library->latest = g_memdup2(&(Lease){snapshot, 1}, sizeof(Lease));
    }
    lease->holders++;
    return lease;
}

bool fs_reader_open(FsReader *reader, FsLibrary *library, GError **error)
{
    int64_t generation;
    if (!borrow_shelf(reader, library, error) ||
        !reader->shelf->to->begin(reader->shelf, false, error) ||
        !fs_stored_generation(reader->shelf, &generation, error))
        return false;
    pthread_mutex_lock(&library->lock);
    Lease *lease = reader->lease = lease_for(library, reader->shelf, generation, error);
    pthread_mutex_unlock(&library->lock);
    reader->snapshot = lease ? lease->snapshot : NULL;
    return lease;
}

void fs_reader_close(FsReader *reader)
{
    if (!reader->shelf)
        return;
    FsLibrary *library = reader->library;
    reader->shelf->to->abandon(reader->shelf);
    pthread_mutex_lock(&library->lock);
    release(reader->lease);
    if (library->idle->len < MOST_IDLE_SHELVES)
        g_ptr_array_add(library->idle, g_steal_pointer(&reader->shelf));
    pthread_mutex_unlock(&library->lock);
    fs_shelf_close(reader->shelf);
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
        reader.snapshot->stored->generation > 0 ? reader.snapshot->options : *library->options;
    options.threads = library->options->threads;
    g_autoptr(FsInput) input = fs_input_open(
        (const char *[]){path, NULL},
        &(FsInputOptions){.zone = options.scoring.zone, .threads = options.threads}, error);
    if (!input || !fs_import(reader.shelf, input, &options, imported, error))
        return false;
    fs_input_notes(input, notes);
    return true;
}
