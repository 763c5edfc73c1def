#include "evaluate/evaluation.h"

#include <math.h>

#include "base/error.h"
#include "base/parallel.h"

/* Entries are summed in order, a batch at a time, so that threads cannot change the rounding. */
enum { BATCH = 256 };

/* A gain in F1 that is smaller is as likely luck. */
#define CLEAR_GAIN 0.02

typedef struct {
    FsInput *input;
    const FsScanOptions *options;
    const char *label;
    size_t first;
    FsEvaluation *parts;
} Batch;

void fs_evaluation_enter(FsEvaluation *evaluation, const FsDetector *detector, float threshold)
{
    FsContender *contender = &evaluation->contenders[evaluation->contender_count++];
    *contender = (FsContender){.detector = detector, .thresholds = {threshold}};
    for (size_t i = 1; i < FS_TRIED_THRESHOLDS; i++)
        contender->thresholds[i] = (float)i / FS_TRIED_THRESHOLDS;
}

static void try_node(FsEvaluation *evaluation, const FsNode *node, const GArray *labels,
                     const FsScanOptions *options)
{
    for (size_t i = 0; i < evaluation->contender_count; i++) {
        FsContender *contender = &evaluation->contenders[i];
        FsScoringOptions scoring = options->scoring;
        scoring.detector = contender->detector;
        g_auto(FsTrial) trial =
            fs_trial_run(node, &scoring, options->from, contender->thresholds, FS_TRIED_THRESHOLDS);
        g_autofree bool *marked = fs_trial_labels(&trial, labels);
        size_t cells = trial.times->len;
        fs_curves_add(&contender->curves, (const float *)trial.scores->data, marked, cells);
        for (size_t j = 0; j < FS_TRIED_THRESHOLDS; j++)
            fs_matches_add(&contender->matches[j], trial.incidents->pdata[j], marked, cells);
        if (i > 0)
            continue;
        evaluation->nodes++;
        evaluation->cells += cells;
        evaluation->weeks += (double)cells * (double)trial.step / FS_WEEK;
        for (size_t cell = 0; cell < cells; cell++)
            evaluation->labelled_cells += marked[cell];
    }
}

static bool try_entry(size_t index, void *context, GError **error)
{
    const Batch *batch = context;
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func((GDestroyNotify)fs_node_free);
    if (!fs_input_load(batch->input, batch->first + index, nodes, error))
        return false;
    for (size_t i = 0; i < nodes->len; i++) {
        FsNode *node = nodes->pdata[i];
        g_autoptr(GArray) labels = fs_node_take_series(node, batch->label);
        if (labels->len == 0)
            return fs_fail(error, FS_ERROR_INPUT,
                           "%s has no column named \"%s\"; --label takes a column with 1 "
                           "for anomalous and 0 for normal, or in a long table such a metric",
                           node->name, batch->label);
        if (node->series->len == 0)
            return fs_fail(error, FS_ERROR_INPUT, "%s has labels but no metric to score",
                           node->name);
        try_node(&batch->parts[index], node, labels, batch->options);
    }
    fs_progress_add(batch->options->progress, 1);
    return true;
}

static void merge(FsEvaluation *sum, const FsEvaluation *part)
{
    sum->nodes += part->nodes;
    sum->cells += part->cells;
    sum->labelled_cells += part->labelled_cells;
    sum->weeks += part->weeks;
    for (size_t i = 0; i < sum->contender_count; i++) {
        fs_curves_merge(&sum->contenders[i].curves, &part->contenders[i].curves);
        for (size_t j = 0; j < FS_TRIED_THRESHOLDS; j++) {
            FsMatches *to = &sum->contenders[i].matches[j], more = part->contenders[i].matches[j];
            *to = (FsMatches){to->ranges + more.ranges, to->found + more.found,
                              to->false_incidents + more.false_incidents};
        }
    }
}

bool fs_evaluate(FsEvaluation *evaluation, FsInput *input, const FsScanOptions *options,
                 const char *label, GError **error)
{
    const FsEvaluation blank = *evaluation;
    g_autofree FsEvaluation *parts = g_new(FsEvaluation, BATCH);
    fs_progress_begin(options->progress, "Evaluating", fs_input_count(input));
    for (size_t first = 0; first < fs_input_count(input); first += BATCH) {
        size_t count = MIN(fs_input_count(input) - first, BATCH);
        for (size_t i = 0; i < count; i++)
            parts[i] = blank;
        if (!fs_parallel_for(count, options->threads, try_entry,
                             &(Batch){input, options, label, first, parts}, error))
            return false;
        for (size_t i = 0; i < count; i++)
            merge(evaluation, &parts[i]);
    }
    return evaluation->contenders[0].curves.nodes > 0 ||
           fs_fail(
               error, FS_ERROR_INPUT,
               "no node has both normal and anomalous points under \"%s\"; mark them with 0 and 1",
               label);
}

size_t fs_contender_suggestion(const FsContender *contender)
{
    /* Of equals, the highest is the quietest. */
    size_t best = FS_TRIED_THRESHOLDS - 1;
    for (size_t i = best; i > 0; i--)
        if (fs_matches_f1(contender->matches[i]) > fs_matches_f1(contender->matches[best]))
            best = i;
    return fs_matches_f1(contender->matches[best]) >
                   fs_matches_f1(contender->matches[0]) + CLEAR_GAIN
               ? best
               : 0;
}
