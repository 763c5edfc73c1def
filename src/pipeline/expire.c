#include "pipeline/expire.h"

#include "base/parallel.h"
#include "pipeline/revision.h"
#include "pipeline/settle.h"

enum { SAMPLES_AT_ONCE = 200000000, LOAD_SERIES = 32 };

typedef struct {
    const FsUpdating *updating;
    int64_t before;
    GPtrArray *loads, *results; /* each of arrays: of names, and of FsUpdated */
} Expiring;

static bool run_load(size_t index, void *context, GError **error)
{
    const Expiring *expiring = context;
    return fs_check_not_cancelled(expiring->updating->options, error) &&
           fs_expire_nodes(expiring->updating, expiring->loads->pdata[index], expiring->before,
                           expiring->results->pdata[index], error);
}

static bool expire_partition(FsRevision *revision, const FsPartition *partition, int64_t before,
                             GError **error)
{
    g_autoptr(GArray) roster = fs_roster_read(revision->updating.shelf, partition, error);
    g_autoptr(GPtrArray) loads = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref),
                         results = g_ptr_array_new();
    for (size_t i = 0, series = LOAD_SERIES; roster && i < roster->len; i++) {
        FsMember member = g_array_index(roster, FsMember, i);
        if (member.start >= before)
            continue;
        if (series >= LOAD_SERIES) {
            g_ptr_array_add(loads, g_ptr_array_new());
            g_ptr_array_add(results, g_ptr_array_new());
            series = 0;
        }
        g_ptr_array_add(loads->pdata[loads->len - 1], member.name);
        series += member.series;
    }
    bool done =
        roster && fs_parallel_for(loads->len, revision->updating.options->threads, run_load,
                                  &(Expiring){&revision->updating, before, loads, results}, error);
    g_autoptr(GPtrArray) updated = g_ptr_array_new_with_free_func((GDestroyNotify)fs_updated_free);
    for (size_t i = 0; i < results->len; i++)
        g_ptr_array_extend_and_steal(updated, results->pdata[i]);
    return done && fs_revision_place(revision, updated, error);
}

static bool expire_within(FsShelf *shelf, const FsScanOptions *options, int64_t before,
                          bool *is_done, GError **error)
{
    g_auto(FsRevision) revision = {0};
    if (!fs_revision_begin(&revision, shelf, options, error))
        return false;
    const GArray *partitions = revision.overview->partitions;
    uint64_t samples = 0;
    size_t next = revision.overview->extent.first < before ? 0 : partitions->len;
    for (size_t changed = 0; next < partitions->len && samples < SAMPLES_AT_ONCE;
         next++, changed = revision.nodes) {
        const FsPartition *partition = fs_overview_partition(revision.overview, next);
        if (!expire_partition(&revision, partition, before, error))
            return false;
        samples += revision.nodes > changed ? partition->samples : 0;
    }
    /* Removing nodes may shift others into a partition that was done, so only an idle pass ends it.
     */
    *is_done = revision.nodes == 0;
    return *is_done || (fs_revision_finish(&revision, error) && shelf->to->commit(shelf, error));
}

bool fs_expire_some(FsShelf *shelf, const FsScanOptions *options, int64_t before, bool *is_done,
                    GError **error)
{
    bool done = shelf->to->begin(shelf, true, error) &&
                expire_within(shelf, options, before, is_done, error);
    shelf->to->abandon(shelf);
    return done;
}
