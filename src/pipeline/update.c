#include "pipeline/update.h"

#include <math.h>

#include "fleet/partners.h"
#include "fleet/watch.h"
#include "pipeline/recall.h"
#include "series/overlay.h"
#include "series/step.h"
#include "store/rollups.h"
#include "store/samples.h"

/* With fewer cells since the last, a checkpoint would take more room than it saves time. */
enum { CHECKPOINT_ROWS = 1024 };

typedef struct {
    const FsNode *node; /* the samples to score */
    FsNode *merged;     /* the same, if there were stored ones */
    FsMoves *unread;    /* for each stored series, its moves outside those samples */
    FsStoredNode *old, *result;
    FsGridCursor *cursors;
    FsWatch *watch;
    GByteArray *state;
    size_t next_chunk;
    uint64_t checkpoint_due; /* in rows that the watch has seen */
} Update;

static void update_clear(void *data)
{
    Update *update = data;
    if (update->watch)
        fs_record_free(fs_watch_finish(update->watch));
    fs_stored_node_free(update->old);
    fs_stored_node_free(update->result);
    fs_node_free(update->merged);
    g_free(update->unread);
    g_free(update->cursors);
    g_byte_array_unref(update->state);
}

void fs_updated_free(FsUpdated *updated)
{
    fs_stored_node_free(updated->before);
    fs_stored_node_free(updated->now);
    g_free(updated);
}

static int64_t earliest_sample(const FsNode *node, int64_t from)
{
    FsTime earliest = INT64_MAX;
    for (size_t i = 0; i < node->series->len; i++) {
        const FsSeries *series = &g_array_index(node->series, FsSeries, i);
        size_t place = fs_series_find(series, fs_time_of(from));
        if (place < series->count)
            earliest = MIN(earliest, series->times[place]);
    }
    return earliest == INT64_MAX ? INT64_MAX : fs_time_seconds(earliest);
}

static void replace_text(char **text, const char *other)
{
    g_free(*text);
    *text = g_strdup(other);
}

static FsMoves add_moves(FsMoves sum, int sign, const FsNode *node, size_t series)
{
    FsMoves part = fs_series_moves(&g_array_index(node->series, FsSeries, series));
    return (FsMoves){sum.rises + sign * part.rises, sum.resets + sign * part.resets,
                     sum.dips + sign * part.dips};
}

/* Reads the stored chunks from `first` on, and lays the added samples over them. */
static bool merge(Update *update, FsShelf *shelf, const FsStoredNode *old, size_t first,
                  const FsNode *added, FsChanges *changes, GError **error)
{
    fs_node_free(update->merged);
    update->node = update->merged =
        fs_samples_read(shelf, old, first, old->chunks->len, NULL, 0, error);
    if (!update->merged)
        return false;
    update->unread = g_renew(FsMoves, update->unread, old->record->series_count);
    for (size_t i = 0; i < old->record->series_count; i++)
        update->unread[i] = add_moves(old->moves[i], -1, update->node, i);
    if (*added->datacenter || *added->cluster) {
        replace_text(&update->merged->datacenter, added->datacenter);
        replace_text(&update->merged->cluster, added->cluster);
    }
    return fs_node_overlay(update->merged, added, changes, error);
}

static size_t first_sample(const FsSeries *series, size_t from)
{
    while (from < series->count && isnan(series->values[from]))
        from++;
    return from;
}

/* Whether the counters are still the same series, and each has its last sample before that time at
 * hand. Sets the result's moves. */
static bool counters_go_on(Update *update, const FsNodeRecord *record, int64_t time,
                           const FsKindRules *rules)
{
    FsMoves *moves = update->result->moves = g_new(FsMoves, record->series_count);
    for (size_t i = 0; i < record->series_count; i++) {
        const FsSeries *series = &g_array_index(update->node->series, FsSeries, i);
        bool is_counter = record->series[i].is_counter;
        size_t first = first_sample(series, 0);
        moves[i] = add_moves(update->unread[i], 1, update->node, i);
        if (fs_metric_is_counter(series->metric, moves[i], rules) != is_counter ||
            ((is_counter || fs_metric_is_named_like_counter(series->metric)) &&
             first < series->count && series->times[first] >= fs_time_of(time)))
            return false;
    }
    return true;
}

/* Leaves `watch` NULL if the checkpoint at that chunk cannot be used. */
static bool resume(Update *update, const FsUpdating *updating, const FsStoredNode *old,
                   size_t chunk, GError **error)
{
    const FsNodeRecord *record = old->record;
    int64_t number = g_array_index(old->chunks, FsChunk, chunk).number;
    g_autoptr(GByteArray) state = g_byte_array_new();
    g_autoptr(FsNodeRecord) earlier = fs_record_like(record, NULL, 0);
    if (!fs_checkpoint_read(updating->shelf, record->name, number, update->state, state, error) ||
        !fs_profile_read(updating->shelf, record, NULL, true, earlier, error))
        return false;
    if (!fs_scoring_can_resume(update->state, &updating->options->scoring, record->series_count,
                               record->series[0].step) ||
        !counters_go_on(update, record, number * old->span, &updating->options->scoring.grid.kinds))
        return true;
    update->cursors = fs_stored_cursors(update->node, record);
    update->watch =
        fs_watch_resume(update->node, update->cursors, updating->options->threshold,
                        &(FsWatchPast){state, number * old->span, earlier, record->findings});
    if (!update->watch)
        return true;
    update->result->span = old->span;
    update->result->settled = old->settled;
    update->next_chunk = chunk;
    g_array_append_vals(update->result->chunks, old->chunks->data, (guint)chunk);
    return true;
}

static int64_t settling_time(const FsSeries *series)
{
    size_t place = first_sample(series, 0);
    for (size_t seen = 1; seen < FS_STEP_SAMPLES && place < series->count; seen++)
        place = first_sample(series, place + 1);
    return place < series->count ? fs_time_seconds(series->times[place]) : INT64_MAX;
}

static void start_anew(Update *update, const FsScanOptions *options)
{
    g_free(update->cursors);
    g_byte_array_set_size(update->state, 0);
    update->checkpoint_due = CHECKPOINT_ROWS;
    update->cursors = fs_grid_open(update->node, &options->scoring.grid);
    update->watch = fs_watch_new(update->node, update->cursors, options->threshold, FS_ALL_TIME);
    FsStoredNode *result = update->result;
    result->span = fs_chunk_span(update->cursors, update->node->series->len);
    result->settled = FS_ALL_TIME;
    result->moves = g_renew(FsMoves, result->moves, update->node->series->len);
    for (size_t i = 0; i < update->node->series->len; i++) {
        int64_t settled = settling_time(update->cursors[i].series);
        result->settled = MAX(result->settled, settled);
        result->moves[i] = fs_series_moves(update->cursors[i].series);
    }
}

/* The chunk to score again from, for a change at that time. Resuming takes the earlier profile. */
static size_t restart_for(const FsStoredNode *old, int64_t time)
{
    return time <= old->settled || !old->has_profile
               ? 0
               : fs_checkpoint_before(old, fs_chunk_of(old, time));
}

/* Leaves `watch` NULL if nothing changes. */
static bool prepare_known(Update *update, const FsUpdating *updating, const FsStoredNode *old,
                          const FsNode *added, uint64_t *samples, GError **error)
{
    FsShelf *shelf = updating->shelf;
    size_t chunk = restart_for(old, earliest_sample(added, FS_ALL_TIME));
    /* The chunk before has a counter's last sample, and what led up to an open episode. */
    size_t first_read = chunk > 0 ? chunk - 1 : 0;
    FsChanges changes;
    if (!merge(update, shelf, old, first_read, added, &changes, error))
        return false;
    *samples += changes.samples;
    if (changes.samples == 0 && !changes.new_unit && !updating->options->live.scores_unchanged &&
        g_str_equal(update->node->datacenter, old->record->datacenter) &&
        g_str_equal(update->node->cluster, old->record->cluster))
        return true;

    chunk = changes.new_series ? 0 : restart_for(old, fs_time_seconds(changes.earliest));
    if (chunk > 0 && !resume(update, updating, old, chunk, error))
        return false;
    if (!update->watch) {
        if (first_read > 0 && !merge(update, shelf, old, 0, added, &changes, error))
            return false;
        start_anew(update, updating->options);
    }
    return fs_chunks_remove(shelf, old, update->next_chunk, error);
}

static bool write_chunks(Update *update, FsShelf *shelf, int64_t from, uint64_t *samples,
                         GError **error)
{
    int64_t span = update->result->span;
    for (int64_t time; (time = earliest_sample(update->node, from)) != INT64_MAX;) {
        FsChunk chunk = {.number = fs_floor_div(time, span)};
        if (!fs_samples_write(shelf, update->node, span, &chunk, error))
            return false;
        g_array_append_val(update->result->chunks, chunk);
        *samples += chunk.samples;
        from = (chunk.number + 1) * span;
    }
    return true;
}

static bool prepare(Update *update, const FsUpdating *updating, const FsNode *added,
                    uint64_t *samples, GError **error)
{
    update->node = added;
    if (!fs_stored_node_find(updating->shelf, added->name, &update->old, error))
        return false;
    const FsStoredNode *old = update->old;
    if (!old) {
        start_anew(update, updating->options);
        return write_chunks(update, updating->shelf, FS_ALL_TIME, samples, error);
    }
    if (!prepare_known(update, updating, old, added, samples, error))
        return false;
    int64_t from = update->next_chunk
                       ? g_array_index(old->chunks, FsChunk, update->next_chunk).number * old->span
                       : FS_ALL_TIME;
    return !update->watch || write_chunks(update, updating->shelf, from, &(uint64_t){0}, error);
}

static void visit_block(const FsNodeBlock *block, void *watch)
{
    fs_watch_block(watch, block);
}

static bool begin_chunk(Update *update, FsShelf *shelf, GError **error)
{
    FsStoredNode *result = update->result;
    FsChunk *chunk = &g_array_index(result->chunks, FsChunk, update->next_chunk++);
    for (size_t i = 0; i < update->node->series->len; i++)
        fs_grid_confine(&update->cursors[i], chunk->number * result->span,
                        (chunk->number + 1) * result->span);
    if (fs_watch_rows(update->watch) < update->checkpoint_due)
        return true;
    g_autoptr(GByteArray) watch = g_byte_array_new();
    fs_watch_save(update->watch, watch);
    update->checkpoint_due = fs_watch_rows(update->watch) + CHECKPOINT_ROWS;
    chunk->has_checkpoint = true;
    return fs_checkpoint_write(shelf, update->node->name, chunk->number, update->state, watch,
                               error);
}

/* Each round scores the next chunk of every node that has one. */
static bool score(GArray *updates, const FsUpdating *updating, GError **error)
{
    g_autofree FsScoringTask *tasks = g_new(FsScoringTask, updates->len + 1);
    for (size_t count = 1; count > 0;) {
        count = 0;
        for (size_t i = 0; i < updates->len; i++) {
            Update *update = &g_array_index(updates, Update, i);
            if (!update->watch || update->next_chunk == update->result->chunks->len)
                continue;
            if (!begin_chunk(update, updating->shelf, error))
                return false;
            bool needs_state =
                update->state->len > 0 || update->next_chunk < update->result->chunks->len;
            tasks[count++] = (FsScoringTask){update->node, update->cursors, update->watch,
                                             needs_state ? update->state : NULL};
        }
        fs_score_nodes(tasks, count, &updating->options->scoring, visit_block);
    }
    return true;
}

/* A profile is stored only if it is much shorter than the history. Else it would outweigh the
 * samples, and scoring those again takes about as long as reading it. */
static bool finish(Update *update, FsShelf *shelf, GError **error)
{
    uint64_t rows = fs_watch_rows(update->watch);
    FsStoredNode *result = update->result;
    FsNodeRecord *record = result->record = fs_watch_finish(g_steal_pointer(&update->watch));
    fs_compare_partners(record);
    result->has_profile = rows > CHECKPOINT_ROWS && 2 * rows > 5 * record->buckets.count;
    bool done = result->has_profile ? fs_profile_write(shelf, record, error)
                                    : !update->old || !update->old->has_profile ||
                                          fs_profile_remove(shelf, record, error);
    fs_record_drop_detail(record);
    return done;
}

static bool score_and_finish(GArray *updates, const FsUpdating *updating, GPtrArray *updated,
                             GError **error)
{
    if (!score(updates, updating, error))
        return false;
    for (size_t i = 0; i < updates->len; i++) {
        Update *update = &g_array_index(updates, Update, i);
        if (!update->watch && update->result)
            continue;
        if (update->result && !finish(update, updating->shelf, error))
            return false;
        FsUpdated change = {g_steal_pointer(&update->old), g_steal_pointer(&update->result)};
        g_ptr_array_add(updated, g_memdup2(&change, sizeof change));
    }
    return true;
}

static GArray *updates_new(void)
{
    GArray *updates = g_array_new(false, true, sizeof(Update));
    g_array_set_clear_func(updates, update_clear);
    return updates;
}

static Update *add_update(GArray *updates)
{
    g_array_append_val(updates,
                       ((Update){.result = fs_stored_node_new(), .state = g_byte_array_new()}));
    return &g_array_index(updates, Update, updates->len - 1);
}

bool fs_update_nodes(const FsUpdating *updating, const GPtrArray *nodes, GPtrArray *updated,
                     uint64_t *samples, GError **error)
{
    g_autoptr(GArray) updates = updates_new();
    for (size_t i = 0; i < nodes->len; i++)
        if (!prepare(add_update(updates), updating, nodes->pdata[i], samples, error))
            return false;
    return score_and_finish(updates, updating, updated, error);
}

static bool prepare_expiry(Update *update, const FsUpdating *updating, const char *name,
                           int64_t before, GError **error)
{
    FsShelf *shelf = updating->shelf;
    const FsStoredNode *old = update->old = fs_stored_node_read(shelf, name, error);
    if (!old || !(update->node = update->merged =
                      fs_samples_read(shelf, old, 0, old->chunks->len, NULL, 0, error)))
        return false;
    if (!fs_node_drop_before(update->merged, fs_time_of(before)))
        return true;
    if (!fs_chunks_remove(shelf, old, 0, error))
        return false;
    if (update->node->series->len > 0) {
        start_anew(update, updating->options);
        return write_chunks(update, shelf, FS_ALL_TIME, &(uint64_t){0}, error);
    }
    g_clear_pointer(&update->result, fs_stored_node_free);
    return (!old->has_profile || fs_profile_remove(shelf, old->record, error)) &&
           fs_stored_node_remove(shelf, name, error);
}

bool fs_expire_nodes(const FsUpdating *updating, const GPtrArray *names, int64_t before,
                     GPtrArray *updated, GError **error)
{
    g_autoptr(GArray) updates = updates_new();
    for (size_t i = 0; i < names->len; i++)
        if (!prepare_expiry(add_update(updates), updating, names->pdata[i], before, error))
            return false;
    return score_and_finish(updates, updating, updated, error);
}
