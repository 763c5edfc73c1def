#include "store/stored.h"

#include "base/error.h"
#include "store/entry.h"
#include "store/layout.h"

/* A process of the release that wrote format 1 may still have the store open. This is too short for
 * its head, so it stops there and writes nothing. */
static void pass_head(FsWire *wire, void *data)
{
    FsHead *head = data;
    FS_WIRE(wire, head->generation);
    FS_WIRE(wire, head->revision);
}

bool fs_head_read(FsShelf *shelf, FsHead *head, GError **error)
{
    *head = (FsHead){0};
    if (shelf->format != FS_STORE_FORMAT)
        return fs_fail(error, FS_ERROR_STORE, "%s has store format %d; start again to upgrade it",
                       shelf->place, shelf->format);
    return fs_entry_read(shelf, "head", FS_ENTRY_PLAIN, pass_head, head, &(bool){0}, error);
}

static bool write_head(FsShelf *shelf, FsHead head, GError **error)
{
    return fs_entry_write(shelf, "head", FS_ENTRY_PLAIN, pass_head, &head, error);
}

bool fs_head_revise(FsShelf *shelf, int64_t generation, GError **error)
{
    return write_head(shelf, (FsHead){generation + 1, generation + 1}, error);
}

static void pass_settings(FsWire *wire, void *settings)
{
    fs_pass_settings(wire, settings);
}

bool fs_settings_read(FsShelf *shelf, FsSettings *settings, GError **error)
{
    return fs_entry_read(shelf, "settings", FS_ENTRY_PLAIN, pass_settings, settings, &(bool){0},
                         error);
}

bool fs_settings_write(FsShelf *shelf, const FsSettings *settings, GError **error)
{
    return fs_entry_write(shelf, "settings", FS_ENTRY_PLAIN, pass_settings, settings, error);
}

void fs_settings_clear(FsSettings *settings)
{
    g_free(settings->zone);
    g_free(settings->detector);
    g_strfreev(settings->counters);
    g_strfreev(settings->gauges);
}

static void pass_marks(FsWire *wire, void *data)
{
    GArray *marks = data;
    FsMark *all = fs_wire_items(wire, marks);
    for (size_t i = 0; i < marks->len; i++) {
        FS_WIRE(wire, all[i].incident);
        FS_WIRE(wire, all[i].kind);
        fs_wire_expect(wire, all[i].kind <= FS_MARKED_REAL);
    }
}

GArray *fs_stored_marks(FsShelf *shelf, GError **error)
{
    g_autoptr(GArray) marks = g_array_new(false, false, sizeof(FsMark));
    return fs_entry_read(shelf, "marks", FS_ENTRY_PLAIN, pass_marks, marks, &(bool){0}, error)
               ? g_steal_pointer(&marks)
               : NULL;
}

bool fs_stored_mark(FsShelf *shelf, FsMark mark, GError **error)
{
    FsHead head;
    g_autoptr(GArray) marks =
        fs_head_read(shelf, &head, error) ? fs_stored_marks(shelf, error) : NULL;
    if (!marks)
        return false;
    for (guint i = marks->len; i-- > 0;)
        if (g_array_index(marks, FsMark, i).incident == mark.incident)
            g_array_remove_index(marks, i);
    if (mark.kind != FS_UNMARKED)
        g_array_append_val(marks, mark);
    head.generation++;
    return fs_entry_write(shelf, "marks", FS_ENTRY_PLAIN, pass_marks, marks, error) &&
           write_head(shelf, head, error);
}
