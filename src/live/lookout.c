#include "live/lookout.h"

#include <math.h>

#include "base/cpu.h"
#include "fleet/watch.h"
#include "pipeline/recall.h"
#include "series/overlay.h"
#include "series/step.h"
#include "store/samples.h"

enum {
    /* Nothing is critical within 10 minutes, so a calm node can wait nearly as long for a look.
     * Moving its state in and out of the lanes costs as much as a hundred cells. */
    CALM_SECONDS = 8 * FS_MINUTE,
    NODES_IN_PHASE = 256,
    BATCH_SERIES = 5 * FS_MOST_LANES,
    /* A sender's shards lag one another, and so do several senders. */
    LEAST_LAG = 15,
};

typedef struct {
    char *metric; /* as in FsPendingSeries */
    double origin;
    FsTime seen; /* its last sample at the last look */
    int32_t step;
    float last;
    bool is_counter;
} Lane;

typedef struct {
    FsEpisode episode;
    int64_t stored_start;
    int64_t stored_return; /* its last time away, if it was back when stored */
    float stored_evidence;
} Trouble;

struct FsLookout {
    int64_t step;
    int64_t lag; /* seconds that a cell waits for a series which is behind the others */
    int64_t place, due, stored;
    uint8_t *state; /* NULL while the node is young or silent */
    size_t state_size;
    Trouble *troubles; /* for each series, or NULL if none is open */
    FsSilence silence;
    float quiet, stored_quiet; /* seconds of an unusual freeze or absence */
    float growth;
    bool may_freeze, has_ended_trouble;
    size_t count;
    Lane lanes[];
};

typedef struct {
    FsPendingNode *node;
    FsNode *samples, *view;
    FsGridCursor *cursors;
    GByteArray *state;
    GArray *findings;
    int64_t from, to;
    float threshold;
} Look;

void fs_lookout_free(FsLookout *lookout)
{
    if (!lookout)
        return;
    for (size_t i = 0; i < lookout->count; i++)
        g_ref_string_release(lookout->lanes[i].metric);
    g_free(lookout->state);
    g_free(lookout->troubles);
    g_free(lookout);
}

bool fs_lookout_needs_store(const FsLookout *lookout)
{
    return !lookout || !lookout->state;
}

bool fs_lookout_is_due(const FsLookout *lookout, int64_t newest)
{
    return !lookout || newest >= lookout->due;
}

int64_t fs_lookout_place(const FsLookout *lookout)
{
    return lookout->place;
}

static bool agrees_with(const FsLookout *lookout, const FsNodeRecord *record)
{
    bool agrees = lookout->count == record->series_count;
    for (size_t i = 0; agrees && i < lookout->count; i++)
        agrees = lookout->lanes[i].step == record->series[i].step &&
                 lookout->lanes[i].is_counter == record->series[i].is_counter;
    return agrees;
}

static void open_troubles(FsLookout *lookout)
{
    if (lookout->troubles)
        return;
    lookout->troubles = g_new0(Trouble, lookout->count);
    for (uint32_t i = 0; i < lookout->count; i++)
        lookout->troubles[i].episode.finding.series = i;
}

static FsLookout *lookout_new(const FsGridCursor *cursors, size_t count, int64_t stored)
{
    FsLookout *lookout = g_malloc(sizeof *lookout + count * sizeof(Lane));
    *lookout = (FsLookout){.step = INT64_MAX, .lag = LEAST_LAG, .stored = stored, .count = count};
    for (size_t i = 0; i < count; i++) {
        lookout->lanes[i] = (Lane){g_ref_string_new_intern(cursors[i].series->metric),
                                   cursors[i].origin,
                                   INT64_MAX,
                                   (int32_t)MIN(cursors[i].step, INT32_MAX),
                                   NAN,
                                   cursors[i].is_counter};
        lookout->step = MIN(lookout->step, cursors[i].step);
    }
    lookout->silence.step = lookout->step;
    open_troubles(lookout);
    return lookout;
}

/* Leaves the state empty, and `chunk` at 0, if there is no checkpoint to go on from. */
static bool read_checkpoint(const FsLooking *looking, const FsStoredNode *stored, Look *look,
                            size_t *chunk, FsSilence *silence, FsEpisode *episodes, GError **error)
{
    const FsNodeRecord *record = stored->record;
    *chunk = fs_checkpoint_before(stored, stored->chunks->len - 1);
    if (*chunk == 0)
        return true;
    g_autoptr(GByteArray) watch = g_byte_array_new();
    int64_t number = g_array_index(stored->chunks, FsChunk, *chunk).number;
    if (!fs_checkpoint_read(looking->shelf, record->name, number, look->state, watch, error))
        return false;
    if (fs_scoring_can_resume(look->state, &looking->options->scoring, record->series_count,
                              record->series[0].step) &&
        fs_watch_peek(watch, record->series_count, silence, episodes))
        look->from = number * stored->span;
    else
        g_byte_array_set_size(look->state, *chunk = 0);
    return true;
}

/* A series that is new since the checkpoint joins once a round has stored it. */
static bool recall(const FsLooking *looking, Look *look, GError **error)
{
    FsPendingNode *node = look->node;
    g_autoptr(FsStoredNode) stored = NULL;
    look->view = fs_pending_view(looking->pending, node);
    look->state = g_byte_array_new();
    look->from = FS_ALL_TIME;
    if (!fs_stored_node_find(looking->shelf, node->name, &stored, error))
        return false;
    size_t chunk = 0, count = stored ? stored->record->series_count : 0;
    FsSilence silence = {0};
    g_autofree FsEpisode *episodes = g_new(FsEpisode, count + 1);
    if (!stored)
        look->samples = g_steal_pointer(&look->view);
    else if (!read_checkpoint(looking, stored, look, &chunk, &silence, episodes, error) ||
             !(look->samples = fs_samples_read(looking->shelf, stored, chunk, stored->chunks->len,
                                               NULL, 0, error)) ||
             !fs_node_overlay(look->samples, look->view, &(FsChanges){0}, error))
        return false;
    if (chunk > 0)
        g_array_set_size(look->samples->series, (guint)count);
    look->cursors = chunk > 0 ? fs_stored_cursors(look->samples, stored->record)
                              : fs_grid_open(look->samples, &looking->options->scoring.grid);
    fs_lookout_free(node->lookout);
    FsLookout *lookout = node->lookout = lookout_new(look->cursors, look->samples->series->len,
                                                     stored ? stored->record->last : INT64_MIN);
    lookout->silence = chunk > 0 ? silence : lookout->silence;
    for (size_t i = 0; chunk > 0 && i < count; i++)
        lookout->troubles[i].episode = episodes[i];
    return true;
}

static void go_on(const FsLooking *looking, Look *look)
{
    FsLookout *lookout = look->node->lookout;
    look->samples = fs_node_new("", "", "");
    look->cursors = g_new(FsGridCursor, lookout->count);
    look->state = g_byte_array_new_take(g_steal_pointer(&lookout->state), lookout->state_size);
    look->from = lookout->place;
    FsSeries *series =
        (FsSeries *)g_array_set_size(look->samples->series, (guint)lookout->count)->data;
    for (size_t i = 0; i < lookout->count; i++) {
        Lane lane = lookout->lanes[i];
        series[i] = fs_pending_series(looking->pending, look->node, lane.metric);
        look->cursors[i] =
            (FsGridCursor){&series[i], lane.step, lane.is_counter, .origin = lane.origin};
    }
    open_troubles(lookout);
}

static void learn_lag(const Look *look)
{
    FsLookout *lookout = look->node->lookout;
    for (size_t i = 0; i < lookout->count; i++) {
        const FsSeries *series = look->cursors[i].series;
        Lane *lane = &lookout->lanes[i];
        if (series->count == 0)
            continue;
        FsTime last = series->times[series->count - 1];
        int64_t behind = fs_time_seconds(look->node->newest - last);
        if (last > lane->seen && behind <= FS_MOST_LAG &&
            series->times[fs_series_find(series, lane->seen + 1)] <
                fs_time_of(look->from - fs_floor_mod(look->from, lane->step)))
            lookout->lag = MAX(lookout->lag, behind + LEAST_LAG);
        lane->seen = last;
    }
}

/* The start of the first cell that may yet get a sample. */
static int64_t first_open_cell(const Look *look)
{
    const FsLookout *lookout = look->node->lookout;
    int64_t newest = fs_time_seconds(look->node->newest), slowest = newest;
    for (const Lane *lane = lookout->lanes; lane < lookout->lanes + lookout->count; lane++) {
        int64_t next = fs_time_seconds(lane->seen) + lane->step;
        slowest = next >= newest - lookout->lag ? MIN(slowest, next) : slowest;
    }
    return MAX(slowest - fs_floor_mod(slowest, lookout->step), look->from);
}

static void see_signs_of_life(FsLookout *lookout, const FsNodeBlock *node, GArray *findings)
{
    enum { PRESENT = 1, CHANGED = 2 };
    g_autofree uint8_t *signs = g_new0(uint8_t, node->rows + 1);
    for (size_t i = 0; i < node->series; i++) {
        FsColumn column = node->columns[i];
        float last = lookout->lanes[i].last;
        for (size_t row = 0; row < column.block->rows; row++) {
            float value = column.block->value[fs_column_place(column, row)];
            if (isnan(value))
                continue;
            signs[fs_node_row(node, column.block, row)] |= PRESENT | (value != last) * CHANGED;
            last = value;
        }
        lookout->lanes[i].last = last;
    }
    /* A long cell is scored when it ends, which is after the short ones within it. */
    for (size_t row = 0; row < node->rows; row++)
        if (signs[row] && node->first_cell + (int64_t)row > lookout->silence.last)
            fs_silence_see(&lookout->silence, node->first_cell + (int64_t)row, signs[row] & CHANGED,
                           findings);
}

static void visit_block(const FsNodeBlock *block, void *context)
{
    Look *look = context;
    FsLookout *lookout = look->node->lookout;
    for (size_t i = 0; i < block->series; i++)
        fs_episode_follow(&lookout->troubles[i].episode, look->threshold, block, look->findings);
    see_signs_of_life(lookout, block, look->findings);
}

/* The store also has the cell that is still open. */
static bool could_alert(const FsFinding *finding, bool wants_warnings)
{
    return wants_warnings || fs_is_sustained(finding->cells_away + 1, finding->step);
}

/* An incident's score grows no faster than this, short of outgrowing its precedents. */
static float evidence_of(const FsEpisode *episode)
{
    return episode->finding.alarm * (episode->sides[0] + episode->sides[1]);
}

static float frozen_seconds(const FsLookout *lookout, int64_t further_cells)
{
    FsSilence silence = lookout->silence;
    if (silence.run < 2)
        return 0;
    silence.run += (double)further_cells;
    silence.seen += (double)further_cells;
    g_autoptr(GArray) findings = g_array_new(false, false, sizeof(FsFinding));
    fs_silence_finish(&silence, findings);
    return findings->len ? (float)(silence.run * (double)silence.step) : 0;
}

static void weigh_troubles(FsLookout *lookout, const GArray *ended, bool wants_warnings)
{
    for (const FsFinding *finding = (FsFinding *)ended->data;
         finding && finding < (FsFinding *)ended->data + ended->len; finding++)
        lookout->has_ended_trouble |=
            finding->end > lookout->stored && could_alert(finding, wants_warnings);
    bool is_any_open = false;
    lookout->growth = 0;
    for (const Trouble *trouble = lookout->troubles; trouble < lookout->troubles + lookout->count;
         trouble++) {
        const FsEpisode *episode = &trouble->episode;
        is_any_open |= episode->open;
        if (episode->open && could_alert(&episode->finding, wants_warnings))
            lookout->growth =
                fmaxf(lookout->growth, trouble->stored_start == episode->finding.start &&
                                               episode->last_away <= trouble->stored_return
                                           ? evidence_of(episode) / trouble->stored_evidence
                                           : INFINITY);
    }
    if (!is_any_open)
        g_clear_pointer(&lookout->troubles, g_free);
    lookout->quiet = frozen_seconds(lookout, 0);
    lookout->stored_quiet = MIN(lookout->stored_quiet, lookout->quiet);
}

static void conclude(Look *look, bool wants_warnings)
{
    FsLookout *lookout = look->node->lookout;
    weigh_troubles(lookout, look->findings, wants_warnings);
    int64_t cells = wants_warnings ? 1 : MAX(CALM_SECONDS / lookout->step, 1);
    lookout->may_freeze = frozen_seconds(lookout, cells) > 0;
    cells = fs_lookout_is_stirring(lookout) ? 1 : cells;
    int64_t cell = fs_floor_div(look->to, lookout->step),
            phase = (int64_t)(look->node->arrival / NODES_IN_PHASE);
    lookout->place = look->to;
    lookout->due = (cell + cells - fs_floor_mod(cell - phase, cells)) * lookout->step;
    /* Until its steps are sure, it is scored from its start each time. */
    if (lookout->silence.seen >= FS_STEP_SAMPLES) {
        uint8_t *state = g_byte_array_steal(look->state, &lookout->state_size);
        lookout->state = g_realloc(state, lookout->state_size);
    }
}

static void look_clear(void *data)
{
    Look *look = data;
    fs_node_free(look->samples);
    fs_node_free(look->view);
    g_free(look->cursors);
    g_byte_array_unref(look->state);
    g_array_unref(look->findings);
}

void fs_looking_finish(FsLooking *looking)
{
    g_autoptr(GArray) array = g_steal_pointer(&looking->looks);
    if (!array)
        return;
    Look *looks = (Look *)array->data;
    g_autofree FsScoringTask *tasks = g_new(FsScoringTask, array->len);
    for (size_t i = 0; i < array->len; i++)
        tasks[i] = (FsScoringTask){looks[i].samples, looks[i].cursors, &looks[i], looks[i].state};
    fs_score_nodes(tasks, array->len, &looking->options->scoring, visit_block);
    for (size_t i = 0; i < array->len; i++)
        conclude(&looks[i], looking->wants_warnings);
    looking->series = 0;
}

bool fs_look_at(FsLooking *looking, FsPendingNode *node, GError **error)
{
    Look look = {node, .findings = g_array_new(false, false, sizeof(FsFinding)),
                 .threshold = looking->options->threshold};
    if (!fs_lookout_needs_store(node->lookout)) {
        go_on(looking, &look);
    } else if (!recall(looking, &look, error)) {
        look_clear(&look);
        return false;
    }
    learn_lag(&look);
    look.to = first_open_cell(&look);
    for (FsGridCursor *cursor = look.cursors; cursor < look.cursors + node->lookout->count;
         cursor++)
        fs_grid_confine(cursor, look.from - fs_floor_mod(look.from, cursor->step),
                        look.to - fs_floor_mod(look.to, cursor->step));
    /* The clock turns for all lanes at once, so they must all be at the same time. */
    const Look *first = looking->looks ? (Look *)looking->looks->data : NULL;
    if (first && (first->from != look.from || first->to != look.to ||
                  looking->series + node->lookout->count > BATCH_SERIES))
        fs_looking_finish(looking);
    if (!looking->looks) {
        looking->looks = g_array_new(false, false, sizeof(Look));
        g_array_set_clear_func(looking->looks, look_clear);
    }
    g_array_append_val(looking->looks, look);
    looking->series += node->lookout->count;
    return true;
}

static void forget_state(FsLookout *lookout)
{
    lookout->due = INT64_MIN;
    g_clear_pointer(&lookout->state, g_free);
}

bool fs_lookout_miss(FsLookout *lookout, int64_t seconds)
{
    /* No gap is unusual within two steps, and most nodes end here. */
    if (seconds <= 2 * lookout->step ||
        seconds <= fs_silence_unusual_gap(&lookout->silence) * lookout->step)
        return false;
    lookout->quiet = (float)seconds;
    lookout->growth = 0;
    forget_state(lookout);
    return true;
}

float fs_lookout_growth(const FsLookout *lookout)
{
    return lookout->has_ended_trouble ? INFINITY
           : lookout->quiet > 0 ? fmaxf(lookout->growth, lookout->quiet / lookout->stored_quiet)
                                : lookout->growth;
}

bool fs_lookout_is_stirring(const FsLookout *lookout)
{
    return lookout->troubles || lookout->may_freeze;
}

void fs_lookout_note_stored(FsLookout *lookout, const FsNodeRecord *record)
{
    if (!record || !agrees_with(lookout, record))
        forget_state(lookout);
    lookout->stored = record ? record->last : lookout->stored;
    lookout->stored_quiet = lookout->quiet;
    lookout->has_ended_trouble = false;
    lookout->growth = MIN(lookout->growth, 1);
    for (size_t i = 0; lookout->troubles && i < lookout->count; i++) {
        Trouble *trouble = &lookout->troubles[i];
        trouble->stored_start = trouble->episode.finding.start;
        trouble->stored_return =
            trouble->episode.cells_since_away ? trouble->episode.last_away : INT64_MAX;
        trouble->stored_evidence = evidence_of(&trouble->episode);
    }
}
