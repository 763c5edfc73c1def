#include "live/intake.h"

#include "base/error.h"
#include "base/parallel.h"
#include "live/shards.h"
#include "pipeline/settings.h"

enum { MOST_CONFLICTS = 10 };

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

static bool store_nodes(FsShelf *shelf, FsPending *pending, FsPendingNode *const *nodes,
                        size_t count, bool lets_go, const FsScanOptions *options, GError **error)
{
    if (!shelf->to->begin_beside(shelf, error))
        return abandon(shelf, false);
    /* A node that was stored in haste has nothing new, but has yet to meet its peers. */
    FsScanOptions thorough = *options;
    thorough.live.scores_unchanged = true;
    FsGathering *gathering = fs_gathering_new();
    g_autofree FsTime *before = g_new(FsTime, count);
    for (size_t i = 0; i < count; i++) {
        /* One that has sent nothing since needs only the ranking, which any node brings about. */
        if (nodes[i]->is_fresh || !options->live.is_hasty || i == 0)
            fs_pending_gather(pending, nodes[i], gathering);
        if (lets_go)
            fs_pending_release(pending, nodes[i], -FS_ALL_TIME);
        before[i] = atomic_exchange(&nodes[i]->stored, nodes[i]->newest);
    }
    bool done = import(shelf, gathering, &thorough, error) && shelf->to->commit(shelf, error);
    for (size_t i = 0; !done && i < count; i++)
        nodes[i]->stored = before[i];
    return abandon(shelf, done);
}

bool fs_intake_nodes(FsShelf *shelf, FsPending *pending, FsPendingNode *const *nodes, size_t count,
                     const FsScanOptions *options, GError **error)
{
    return store_nodes(shelf, pending, nodes, count, false, options, error);
}

static bool store_some(FsShelf *shelf, size_t shard, const FsScanOptions *options, bool *is_all,
                       GError **error)
{
    g_autoptr(FsPending) pending = fs_pending_new();
    g_autoptr(FsInboxReader) reader = fs_inbox_reader_new(shelf, shard, pending);
    g_auto(FsLag) lag = {pending, shard, .keeps_entry = true, .ends_round = true};
    FsInboxPlace place;
    if (!fs_inbox_place_read(shelf, shard, &place, error) ||
        !fs_inbox_read(reader, &place, FS_MOST_PENDING, is_all, error))
        return false;
    lag.is_behind = !*is_all;
    fs_lag_begin_round(&lag, place);
    FsScanOptions own = *options;
    own.live = fs_lag_import(&lag);
    return pending->samples == 0 ||
           store_nodes(shelf, pending, (FsPendingNode *const *)pending->nodes->pdata,
                       pending->nodes->len, true, &own, error);
}

/* In a cluster, a worker may be at the same samples. */
static bool store_shard(FsShelf *shelf, size_t shard, const FsScanOptions *options, GError **error)
{
    for (int conflicts = fs_shelf_link(shelf) ? 0 : MOST_CONFLICTS; true;) {
        g_autoptr(GError) cause = NULL;
        bool is_all = false;
        if (store_some(shelf, shard, options, &is_all, &cause) && is_all)
            return true;
        if (cause &&
            (!g_error_matches(cause, FS_ERROR, FS_ERROR_BUSY) || ++conflicts > MOST_CONFLICTS)) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return false;
        }
    }
}

bool fs_intake_inbox(FsShelf *shelf, const FsScanOptions *options, GError **error)
{
    bool done = true;
    for (size_t shard = 0; done && shard < (fs_shelf_link(shelf) ? fs_shelf_shards(shelf) : 1);
         shard++)
        done = store_shard(shelf, shard, options, error);
    return done;
}

bool fs_intake_all(FsShelf *shelf, GError **error)
{
    g_autofree char *folder = fs_inbox_folder(shelf->place);
    bool has_inbox = g_file_test(folder, G_FILE_TEST_IS_DIR);
    if (fs_shelf_link(shelf) && !fs_shards_find(shelf, &has_inbox, error))
        return false;
    if (!has_inbox)
        return true;
    g_auto(FsSettings) settings = {0};
    if (!abandon(shelf, shelf->to->begin(shelf, false, error) &&
                            fs_settings_read(shelf, &settings, error)))
        return false;
    FsScanOptions options = {
        .threads = fs_processors(), .from = FS_ALL_TIME, .scoring.grid.until = INT64_MAX};
    bool done = !settings.zone || (fs_settings_apply(&settings, &options, error) &&
                                   fs_intake_inbox(shelf, &options, error));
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

bool fs_intake_prepare(FsShelf *shelf, const FsScanOptions *options, GError **error)
{
    g_auto(FsSettings) settings = {0};
    if (!abandon(shelf, shelf->to->begin(shelf, false, error) &&
                            fs_settings_read(shelf, &settings, error)))
        return false;
    return settings.zone ? fs_settings_check(&settings, options, shelf->place, error)
                         : abandon(shelf, shelf->to->begin(shelf, true, error) &&
                                              fs_settings_agree(shelf, options, error) &&
                                              shelf->to->commit(shelf, error));
}
