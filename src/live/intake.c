#include "live/intake.h"

#include "base/parallel.h"
#include "pipeline/settings.h"
#include "store/nodes.h"

/* They take 16 bytes each while they are scored. */
enum { MOST_SAMPLES = 64 << 20 };

#define INBOX_KEY "inbox"

static void pass_place(FsWire *wire, void *place)
{
    FS_WIRE(wire, ((FsInboxPlace *)place)->segment);
    FS_WIRE(wire, ((FsInboxPlace *)place)->offset);
}

static bool finish(FsShelf *shelf, FsGathering *gathering, const FsScanOptions *options,
                   const char *key, FsPass pass, void *bookmark, GError **error)
{
    g_autoptr(FsInput) input = fs_input_of(gathering);
    return (fs_input_count(input) == 0 ||
            fs_import_within(shelf, input, options, &(FsImported){0}, error)) &&
           fs_entry_write(shelf, key, FS_ENTRY_PLAIN, pass, bookmark, error) &&
           shelf->to->commit(shelf, error);
}

static bool abandon(FsShelf *shelf, bool done)
{
    shelf->to->abandon(shelf);
    return done;
}

bool fs_intake(FsShelf *shelf, FsGathering *gathering, const FsScanOptions *options,
               const char *key, FsPass pass, void *bookmark, GError **error)
{
    if (shelf->to->begin(shelf, true, error))
        return abandon(shelf, finish(shelf, gathering, options, key, pass, bookmark, error));
    fs_gathering_free(gathering);
    return false;
}

bool fs_intake_inbox(FsShelf *shelf, FsInboxReader *reader, const FsScanOptions *options,
                     FsInboxPlace *place, bool *is_all, GError **error)
{
    g_autoptr(FsGathering) gathering = fs_gathering_new();
    fs_gathering_keep_in_memory(gathering);
    *place = (FsInboxPlace){0};
    bool done =
        shelf->to->begin(shelf, true, error) &&
        fs_entry_read(shelf, INBOX_KEY, FS_ENTRY_PLAIN, pass_place, place, &(bool){0}, error);
    FsInboxPlace before = *place;
    done = done && fs_inbox_read(reader, place, MOST_SAMPLES, gathering, is_all, error);
    if (done && (place->segment != before.segment || place->offset != before.offset))
        done = finish(shelf, g_steal_pointer(&gathering), options, INBOX_KEY, pass_place, place,
                      error);
    return abandon(shelf, done);
}

bool fs_intake_all(FsShelf *shelf, GError **error)
{
    g_autofree char *folder = fs_inbox_folder(shelf->place);
    if (!g_file_test(folder, G_FILE_TEST_IS_DIR))
        return true;
    g_auto(FsSettings) settings = {0};
    if (!abandon(shelf, shelf->to->begin(shelf, false, error) &&
                            fs_settings_read(shelf, &settings, error)))
        return false;
    FsScanOptions options = {
        .threads = fs_processors(), .from = FS_ALL_TIME, .scoring.grid.until = INT64_MAX};
    g_autoptr(FsInboxReader) reader = fs_inbox_reader_new(folder);
    bool done = !settings.zone || fs_settings_apply(&settings, &options, error);
    for (bool is_all = !settings.zone; done && !is_all;)
        done = fs_intake_inbox(shelf, reader, &options, &(FsInboxPlace){0}, &is_all, error);
    g_clear_pointer(&options.scoring.zone, g_time_zone_unref);
    return done;
}

bool fs_bookmark_read(FsShelf *shelf, const char *key, FsPass pass, void *bookmark, bool *found,
                      GError **error)
{
    return abandon(shelf,
                   shelf->to->begin(shelf, false, error) &&
                       fs_entry_read(shelf, key, FS_ENTRY_PLAIN, pass, bookmark, found, error));
}

bool fs_intake_prepare(FsShelf *shelf, const FsScanOptions *options, FsInboxPlace *place,
                       GError **error)
{
    bool found = false;
    *place = (FsInboxPlace){0};
    return fs_bookmark_read(shelf, INBOX_KEY, pass_place, place, &found, error) &&
           (found || abandon(shelf, shelf->to->begin(shelf, true, error) &&
                                        fs_settings_agree(shelf, options, error) &&
                                        shelf->to->commit(shelf, error)));
}

bool fs_find_stored_place(const char *name, char **datacenter, char **cluster, void *context)
{
    FsShelf *shelf = context;
    g_autoptr(FsStoredNode) node = NULL;
    if (!abandon(shelf, shelf->to->begin(shelf, false, NULL) &&
                            fs_stored_node_find(shelf, name, &node, NULL)) ||
        !node)
        return false;
    *datacenter = g_strdup(node->record->datacenter);
    *cluster = g_strdup(node->record->cluster);
    return true;
}
