#include "pipeline/recall.h"

#include "fleet/profiler.h"
#include "store/rollups.h"
#include "store/samples.h"

/* Enough to fill the vector lanes well. */
enum { BATCH_SERIES = 4 * FS_MOST_LANES };

FsGridCursor *fs_stored_cursors(const FsNode *node, const FsNodeRecord *record)
{
    FsGridCursor *cursors = g_new(FsGridCursor, record->series_count);
    for (size_t i = 0; i < record->series_count; i++) {
        const FsSeriesRecord *series = &record->series[i];
        cursors[i] = (FsGridCursor){.series = &g_array_index(node->series, FsSeries, i),
                                    .step = series->step,
                                    .is_counter = series->is_counter,
                                    .is_sparse = series->is_sparse,
                                    .origin = series->origin};
        fs_grid_confine(&cursors[i], FS_ALL_TIME, -FS_ALL_TIME);
    }
    return cursors;
}

static void task_clear(void *data)
{
    FsScoringTask *task = data;
    fs_profiler_free(task->context);
    g_free(task->cursors);
    fs_node_free((FsNode *)task->node);
}

static void visit_block(const FsNodeBlock *block, void *profiler)
{
    fs_profiler_add(profiler, block, NULL);
}

static bool add_task(GArray *tasks, FsShelf *shelf, FsRecall recall, GError **error)
{
    FsNode *samples = fs_samples_read(shelf, recall.node, 0, recall.node->chunks->len,
                                      recall.wanted, recall.record->series_count, error);
    if (!samples)
        return false;
    FsScoringTask task = {samples, fs_stored_cursors(samples, recall.record),
                          fs_profiler_new(recall.record, FS_ALL_TIME), NULL};
    g_array_append_val(tasks, task);
    return true;
}

static bool recall_batch(FsShelf *shelf, const FsRecall *recalls, size_t count, bool with_detail,
                         const FsScoringOptions *options, GError **error)
{
    g_autoptr(GArray) tasks = g_array_new(false, false, sizeof(FsScoringTask));
    g_array_set_clear_func(tasks, task_clear);
    for (const FsRecall *recall = recalls; recall < recalls + count; recall++)
        if (recall->record->series_count > 0 &&
            !(recall->node->has_profile
                  ? fs_profile_read(shelf, recall->node->record, recall->wanted, with_detail,
                                    recall->record, error)
                  : add_task(tasks, shelf, *recall, error)))
            return false;
    fs_score_nodes((const FsScoringTask *)tasks->data, tasks->len, options, visit_block);
    for (size_t i = 0; i < tasks->len; i++)
        fs_profiler_finish(g_array_index(tasks, FsScoringTask, i).context);
    for (size_t i = 0; i < count && !with_detail; i++)
        fs_record_drop_detail(recalls[i].record);
    return true;
}

bool fs_recall_profiles(FsShelf *shelf, const FsRecall *recalls, size_t count, bool with_detail,
                        const FsScoringOptions *options, GError **error)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (size_t series = 0; end < count && series < BATCH_SERIES; end++)
            series += recalls[end].record->series_count;
        if (!recall_batch(shelf, recalls + first, end - first, with_detail, options, error))
            return false;
    }
    return true;
}
