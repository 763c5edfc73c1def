/* A job loads a few nodes, scores them and keeps only their records. A wave is the jobs of a few
 * clusters, and ends by comparing peers, after which the records' profiles can go too. */
#include "pipeline/scan.h"

#include "base/error.h"
#include "base/parallel.h"
#include "base/relay.h"
#include "fleet/partners.h"
#include "fleet/peers.h"
#include "fleet/watch.h"
#include "pipeline/loads.h"

typedef struct {
    FsInput *input;
    const FsScanOptions *options;
    GArray *jobs;
    FsRelay *relay;
} Wave;

typedef struct {
    const Wave *wave;
    size_t job;
    const FsScoringTask *task;
    FsWatch *watch;
    GString *text;
} Visit;

static void visit_block(const FsNodeBlock *block, void *context)
{
    const Visit *visit = context;
    const FsScanOptions *options = visit->wave->options;
    fs_watch_block(visit->watch, block);
    if (!options->cells.file)
        return;
    options->cells.write(visit->text, visit->task->node, visit->task->cursors, block,
                         options->from);
    fs_relay_offer(visit->wave->relay, visit->job, visit->text);
}

static void score_job(const Wave *wave, size_t job, const GPtrArray *nodes, GString *text)
{
    const FsScanOptions *options = wave->options;

    g_autofree FsScoringTask *tasks = g_new(FsScoringTask, nodes->len);
    g_autofree Visit *visits = g_new(Visit, nodes->len);
    for (size_t i = 0; i < nodes->len; i++) {
        const FsNode *node = nodes->pdata[i];
        tasks[i] =
            (FsScoringTask){node, fs_grid_open(node, &options->scoring.grid), &visits[i], NULL};
        visits[i] =
            (Visit){wave, job, &tasks[i],
                    fs_watch_new(node, tasks[i].cursors, options->threshold, options->from), text};
    }
    size_t together = options->cells.file ? 1 : nodes->len;
    for (size_t i = 0; i < nodes->len; i += together)
        fs_score_nodes(tasks + i, together, &options->scoring, visit_block);

    for (size_t i = 0; i < nodes->len; i++) {
        FsNodeRecord *record = fs_watch_finish(visits[i].watch);
        fs_record_drop_detail(record);
        fs_compare_partners(record);
        g_ptr_array_add(g_array_index(wave->jobs, FsLoad, job).results, record);
        g_free(tasks[i].cursors);
    }
}

static bool run_job(size_t index, void *context, GError **error)
{
    const Wave *wave = context;
    const FsLoad *job = &g_array_index(wave->jobs, FsLoad, index);
    g_autoptr(GPtrArray) nodes = fs_load_nodes(wave->input, job, error);
    g_autoptr(GString) text = g_string_new(NULL);
    bool loaded = nodes;
    if (loaded)
        score_job(wave, index, nodes, text);
    fs_progress_add(wave->options->progress, job->end - job->first);

    int failure = wave->options->cells.file ? fs_relay_finish(wave->relay, index, text) : 0;
    return loaded && (!failure || fs_fail(error, FS_ERROR_SYSTEM, "cannot write %s: %s",
                                          wave->options->cells.name, g_strerror(failure)));
}

typedef struct {
    FsNodeRecord **nodes;
    GArray *bounds; /* of size_t: where each cluster starts, and where the last ends */
    int threads;
} Clusters;

static bool compare_cluster(size_t index, void *context, GError **error G_GNUC_UNUSED)
{
    const Clusters *clusters = context;
    const size_t *bounds = &g_array_index(clusters->bounds, size_t, index);
    fs_compare_peers(clusters->nodes + bounds[0], bounds[1] - bounds[0], clusters->threads, NULL);
    for (size_t i = bounds[0]; i < bounds[1]; i++)
        fs_record_drop_profiles(clusters->nodes[i]);
    return true;
}

static void compare_clusters(GPtrArray *records, int threads)
{
    g_ptr_array_sort(records, fs_record_by_place);
    FsNodeRecord **nodes = (FsNodeRecord **)records->pdata;
    g_autoptr(GArray) bounds = g_array_new(false, false, sizeof(size_t));
    size_t next = 0;
    for (g_array_append_val(bounds, next); next < records->len; g_array_append_val(bounds, next))
        next += fs_cluster_size(nodes + next, records->len - next);
    int count = (int)bounds->len - 1;
    fs_parallel_for((size_t)count, threads, compare_cluster,
                    &(Clusters){nodes, bounds, MAX(threads / MAX(count, 1), 1)}, NULL);
}

static bool run_wave(FsInput *input, const FsScanOptions *options, size_t first, size_t end,
                     GPtrArray *records, GError **error)
{
    g_autoptr(GArray) jobs =
        fs_plan_loads(input, first, end, options->cells.file ? INT_MAX : options->threads);
    g_autoptr(FsRelay) relay = fs_relay_new(options->cells.file);
    bool done = fs_parallel_for(jobs->len, options->threads, run_job,
                                &(Wave){input, options, jobs, relay}, error);
    GPtrArray *scored = fs_gather_results(jobs);
    if (done)
        compare_clusters(scored, options->threads);
    g_ptr_array_extend_and_steal(records, scored);
    return done;
}

bool fs_scan(FsInput *input, const FsScanOptions *options, FsRanking *ranking, GError **error)
{
    g_autoptr(GPtrArray) records = g_ptr_array_new_with_free_func((GDestroyNotify)fs_record_free);
    fs_progress_begin(options->progress, "Scoring", fs_input_count(input));
    for (size_t first = 0, end; first < fs_input_count(input); first = end) {
        end = fs_wave_end(input, first);
        if (!run_wave(input, options, first, end, records, error))
            return false;
    }
    g_ptr_array_sort(records, fs_record_by_place);
    *ranking = fs_rank(g_steal_pointer(&records), options->from);
    return true;
}
