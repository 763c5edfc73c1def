#include "evaluate/trial.h"

#include <math.h>

#include "fleet/partners.h"
#include "fleet/ranking.h"
#include "fleet/watch.h"

GArray *fs_node_take_series(FsNode *node, const char *name)
{
    GArray *taken = g_array_new(false, false, sizeof(FsSeries));
    FsSeries *all = (FsSeries *)node->series->data;
    guint kept = 0;
    for (guint i = 0; i < node->series->len; i++) {
        if (fs_metric_is_named(all[i].metric, name))
            g_array_append_val(taken, all[i]);
        else
            all[kept++] = all[i];
    }
    g_array_set_size(node->series, kept);
    return taken;
}

typedef struct {
    FsTrial *trial;
    int64_t from;
    GPtrArray *watches;
} Run;

static void visit_block(const FsNodeBlock *node, void *context)
{
    Run *run = context;
    for (size_t i = 0; i < run->watches->len; i++)
        fs_watch_block(run->watches->pdata[i], node);
    g_autofree bool *present = g_new0(bool, node->rows);
    for (const FsColumn *column = node->columns; column < node->columns + node->series; column++)
        for (size_t row = 0; row < column->block->rows; row++)
            present[fs_node_row(node, column->block, row)] |=
                !isnan(column->block->value[fs_column_place(*column, row)]);
    for (size_t row = 0; row < node->rows; row++) {
        int64_t time = (node->first_cell + (int64_t)row) * node->step;
        if (present[row] && time + node->step > run->from) {
            g_array_append_val(run->trial->times, time);
            g_array_append_val(run->trial->scores, node->score[row]);
        }
    }
}

static size_t cells_before(const FsTrial *trial, int64_t time)
{
    return fs_times_before((const int64_t *)trial->times->data, trial->times->len, time);
}

static GArray *finish_watch(FsWatch *watch, FsTrial *trial, int64_t from)
{
    FsNodeRecord *record = fs_watch_finish(watch);
    trial->step = record->step;
    fs_compare_partners(record);
    GPtrArray *records = g_ptr_array_new_with_free_func((GDestroyNotify)fs_record_free);
    g_ptr_array_add(records, record);
    g_auto(FsRanking) ranking = fs_rank(records, from);

    GArray *spans = g_array_new(false, false, sizeof(FsSpan));
    for (size_t i = 0; i < ranking.incidents->len; i++) {
        const FsIncident *incident = &g_array_index(ranking.incidents, FsIncident, i);
        size_t first = cells_before(trial, incident->start),
               end = cells_before(trial, incident->end + 1);
        if (incident->pattern != FS_SILENT && first < end)
            g_array_append_val(spans, ((FsSpan){first, end - 1}));
    }
    return spans;
}

FsTrial fs_trial_run(const FsNode *node, const FsScoringOptions *options, int64_t from,
                     const float *thresholds, size_t threshold_count)
{
    FsTrial trial = {.times = g_array_new(false, false, sizeof(int64_t)),
                     .scores = g_array_new(false, false, sizeof(float)),
                     .incidents = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref)};
    g_autofree FsGridCursor *cursors = fs_grid_open(node, &options->grid);
    g_autoptr(GPtrArray) watches = g_ptr_array_new();
    for (size_t i = 0; i < threshold_count; i++)
        g_ptr_array_add(watches, fs_watch_new(node, cursors, thresholds[i], from));
    fs_score_nodes(&(FsScoringTask){node, cursors, &(Run){&trial, from, watches}, NULL}, 1, options,
                   visit_block);
    for (size_t i = 0; i < threshold_count; i++)
        g_ptr_array_add(trial.incidents, finish_watch(watches->pdata[i], &trial, from));
    return trial;
}

void fs_trial_clear(FsTrial *trial)
{
    g_array_unref(trial->times);
    g_array_unref(trial->scores);
    g_ptr_array_unref(trial->incidents);
}

static void mark_cells(const FsTrial *trial, const FsSeries *labels, bool *marked)
{
    for (size_t i = 0; i < labels->count; i++) {
        if (labels->values[i] == 0 || isnan(labels->values[i]))
            continue;
        int64_t time = fs_time_seconds(labels->times[i]);
        size_t after = cells_before(trial, time + 1);
        if (after > 0 && time < g_array_index(trial->times, int64_t, after - 1) + trial->step)
            marked[after - 1] = true;
    }
}

bool *fs_trial_labels(const FsTrial *trial, const GArray *labels)
{
    bool *marked = g_new0(bool, trial->times->len + 1);
    for (guint i = 0; i < labels->len; i++)
        mark_cells(trial, &g_array_index(labels, FsSeries, i), marked);
    return marked;
}
