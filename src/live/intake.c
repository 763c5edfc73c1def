#include "live/intake.h"

#include "base/parallel.h"
#include "pipeline/settings.h"
#include "store/nodes.h"

#define INBOX_KEY "inbox"

static void pass_place(FsWire *wire, void *place)
{
    FS_WIRE(wire, ((FsInboxPlace *)place)->segment);
    FS_WIRE(wire, ((FsInboxPlace *)place)->offset);
}

static bool abandon(FsShelf *shelf, bool done)
{
    shelf->to->abandon(shelf);
    return done;
}

static bool import(FsShelf *shelf, FsGathering *gathering, const FsScanOptions *options,
                   GError **error)
{
    g_autoptr(FsInput) input = fs_input_of(gathering);
    return fs_input_count(input) == 0 || fs_import_within(shelf, input, options, NULL, error);
}

bool fs_intake(FsShelf *shelf, FsGathering *gathering, const FsScanOptions *options,
               const char *key, FsPass pass, void *bookmark, GError **error)
{
    if (!shelf->to->begin(shelf, true, error)) {
        fs_gathering_free(gathering);
        return false;
    }
    return abandon(shelf, import(shelf, gathering, options, error) &&
                              fs_entry_write(shelf, key, FS_ENTRY_PLAIN, pass, bookmark, error) &&
                              shelf->to->commit(shelf, error));
}

/* A node that was stored in haste has nothing new, but has yet to meet its peers. */
static bool import_pending(FsShelf *shelf, FsGathering *gathering, const FsScanOptions *options,
                           GError **error)
{
    FsScanOptions thorough = *options;
    thorough.live.scores_unchanged = true;
    return import(shelf, gathering, &thorough, error);
}

bool fs_intake_nodes(FsShelf *shelf, FsPending *pending, FsPendingNode *const *nodes, size_t count,
                     const FsScanOptions *options, GError **error)
{
    if (!shelf->to->begin(shelf, true, error))
        return false;
    FsGathering *gathering = fs_gathering_new();
    g_autofree FsTime *before = g_new(FsTime, count);
    for (size_t i = 0; i < count; i++) {
        /* One that has sent nothing since needs only the ranking, which any node brings about. */
        if (nodes[i]->is_fresh || !options->live.is_hasty || i == 0)
            fs_pending_gather(pending, nodes[i], gathering);
        before[i] = atomic_exchange(&nodes[i]->stored, nodes[i]->newest);
    }
    bool done = import_pending(shelf, gathering, options, error) && shelf->to->commit(shelf, error);
    for (size_t i = 0; !done && i < count; i++)
        nodes[i]->stored = before[i];
    return abandon(shelf, done);
}

static bool is_before(FsInboxPlace a, FsInboxPlace b)
{
    return a.segment != b.segment ? a.segment < b.segment : a.offset < b.offset;
}

static bool read_place(FsShelf *shelf, FsInboxPlace *place, GError **error)
{
    *place = (FsInboxPlace){0};
    return fs_entry_read(shelf, INBOX_KEY, FS_ENTRY_PLAIN, pass_place, place, &(bool){0}, error);
}

bool fs_inbox_place_read(FsShelf *shelf, FsInboxPlace *place, GError **error)
{
    return abandon(shelf, shelf->to->begin(shelf, false, error) && read_place(shelf, place, error));
}

bool fs_inbox_place_write(FsShelf *shelf, FsInboxPlace place, GError **error)
{
    FsInboxPlace known;
    return read_place(shelf, &known, error) &&
           (!is_before(known, place) ||
            fs_entry_write(shelf, INBOX_KEY, FS_ENTRY_PLAIN, pass_place, &place, error));
}

static bool store_some(FsShelf *shelf, const FsScanOptions *options, FsInboxPlace *place,
                       bool *is_all, GError **error)
{
    g_autofree char *folder = fs_inbox_folder(shelf->place);
    g_autoptr(FsPending) pending = fs_pending_new();
    g_autoptr(FsInboxReader) reader = fs_inbox_reader_new(folder, pending);
    if (!shelf->to->begin(shelf, true, error) || !read_place(shelf, place, error))
        return false;
    FsInboxPlace before = *place;
    if (!fs_inbox_read(reader, place, FS_MOST_PENDING, is_all, error))
        return false;
    if (!is_before(before, *place))
        return true;
    FsGathering *gathering = fs_gathering_new();
    for (size_t i = 0; i < pending->nodes->len; i++) {
        fs_pending_gather(pending, pending->nodes->pdata[i], gathering);
        fs_pending_release(pending, pending->nodes->pdata[i], -FS_ALL_TIME);
    }
    return import_pending(shelf, gathering, options, error) &&
           fs_inbox_place_write(shelf, *place, error) && shelf->to->commit(shelf, error);
}

bool fs_intake_inbox(FsShelf *shelf, const FsScanOptions *options, FsInboxPlace *place,
                     GError **error)
{
    FsScanOptions plain = *options;
    plain.live = (FsLiveImport){0};
    bool done = true;
    for (bool is_all = false; done && !is_all;)
        done = abandon(shelf, store_some(shelf, &plain, place, &is_all, error));
    return done;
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
    bool done = !settings.zone || (fs_settings_apply(&settings, &options, error) &&
                                   fs_intake_inbox(shelf, &options, &(FsInboxPlace){0}, error));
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

bool fs_find_place(const char *name, char **datacenter, char **cluster, void *context)
{
    const FsPlaces *places = context;
    if (fs_pending_place(places->pending, name, datacenter, cluster))
        return true;
    FsShelf *shelf = places->shelf;
    g_autoptr(FsStoredNode) node = NULL;
    if (!abandon(shelf, shelf->to->begin(shelf, false, NULL) &&
                            fs_stored_node_find(shelf, name, &node, NULL)) ||
        !node)
        return false;
    *datacenter = g_strdup(node->record->datacenter);
    *cluster = g_strdup(node->record->cluster);
    return true;
}
