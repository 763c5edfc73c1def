#include "fleet/watch.h"

#include <math.h>

#include "fleet/precedent.h"
#include "fleet/profiler.h"
#include "fleet/sketch.h"

struct FsWatch {
    FsNodeRecord *record;
    const FsGridCursor *cursors;
    float threshold;
    FsProfiler *profiler;
    FsSilence silence;
    FsEpisode *episodes;
    GByteArray *signs_of_life; /* for each row of a block */
    size_t inherited;          /* findings, whose samples are not at hand */
    size_t ordered;            /* findings, which a saved state counts on */
};

static FsWatch *watch_over(FsNodeRecord *record, const FsGridCursor *cursors, float threshold,
                           int64_t from)
{
    FsWatch *watch = g_new(FsWatch, 1);
    *watch = (FsWatch){record,
                       cursors,
                       threshold,
                       fs_profiler_new(record, from),
                       {.step = record->step},
                       g_new0(FsEpisode, record->series_count),
                       g_byte_array_new(),
                       0,
                       0};
    for (uint32_t i = 0; i < record->series_count; i++)
        watch->episodes[i].finding.series = i;
    return watch;
}

static void watch_free(FsWatch *watch)
{
    fs_profiler_free(watch->profiler);
    g_free(watch->episodes);
    g_byte_array_unref(watch->signs_of_life);
    g_free(watch);
}

FsWatch *fs_watch_new(const FsNode *node, const FsGridCursor *cursors, float threshold,
                      int64_t from)
{
    return watch_over(fs_record_new(node, cursors, INT64_MAX), cursors, threshold, from);
}

uint64_t fs_watch_rows(const FsWatch *watch)
{
    return (uint64_t)watch->silence.seen;
}

/* The version goes up with any change to what a state holds or means. */
enum { STATE_VERSION = 1, STATE_PARTS = 4 };

typedef struct {
    void *data;
    size_t size;
} Part;

/* `head` is the version and the number of findings. Returns the size of all. */
static size_t list_state(FsWatch *watch, uint64_t head[2], Part parts[STATE_PARTS])
{
    parts[0] = (Part){head, 2 * sizeof *head};
    parts[1] = (Part){&watch->silence, sizeof watch->silence};
    parts[2] = (Part){watch->episodes, watch->record->series_count * sizeof(FsEpisode)};
    parts[3].data = fs_profiler_state(watch->profiler, &parts[3].size);
    return parts[0].size + parts[1].size + parts[2].size + parts[3].size;
}

static int by_start(const void *left, const void *right)
{
    const FsFinding *a = left, *b = right;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    return a->series != b->series ? (a->series < b->series ? -1 : 1) : (int)a->form - (int)b->form;
}

/* They come in an order that depends on where blocks are cut, and so on the number of threads. */
static void order_findings(FsWatch *watch)
{
    size_t count = watch->record->findings->len;
    if (count > watch->ordered)
        qsort(fs_record_finding(watch->record, watch->ordered), count - watch->ordered,
              sizeof(FsFinding), by_start);
    watch->ordered = count;
}

void fs_watch_save(FsWatch *watch, GByteArray *state)
{
    order_findings(watch);
    Part parts[STATE_PARTS];
    uint64_t head[2] = {STATE_VERSION, watch->record->findings->len};
    list_state(watch, head, parts);
    for (size_t i = 0; i < STATE_PARTS; i++)
        g_byte_array_append(state, parts[i].data, (guint)parts[i].size);
}

bool fs_watch_peek(const GByteArray *state, size_t series, FsSilence *silence, FsEpisode *episodes)
{
    uint64_t head[2];
    if (state->len < sizeof head + sizeof *silence + series * sizeof *episodes)
        return false;
    memcpy(head, state->data, sizeof head);
    memcpy(silence, state->data + sizeof head, sizeof *silence);
    memcpy(episodes, state->data + sizeof head + sizeof *silence, series * sizeof *episodes);
    return head[0] == STATE_VERSION;
}

FsWatch *fs_watch_resume(const FsNode *node, const FsGridCursor *cursors, float threshold,
                         const FsWatchPast *past)
{
    const FsNodeRecord *earlier = past->record;
    int64_t first = MIN(earlier->first, fs_bucket_start(earlier->buckets, 1) - 1);
    FsWatch *watch =
        watch_over(fs_record_new(node, cursors, first), cursors, threshold, FS_ALL_TIME);
    Part parts[STATE_PARTS];
    uint64_t head[2] = {0};
    if (list_state(watch, head, parts) == past->state->len)
        for (size_t i = 0, at = 0; i < STATE_PARTS; at += parts[i++].size)
            memcpy(parts[i].data, past->state->data + at, parts[i].size);
    int64_t width = watch->record->buckets.width;
    if (head[0] != STATE_VERSION || head[1] > past->findings->len || past->time % width != 0 ||
        width != earlier->buckets.width) {
        fs_record_free(watch->record);
        watch_free(watch);
        return NULL;
    }
    fs_profiler_pour(watch->profiler, earlier, past->time);
    g_array_append_vals(watch->record->findings, past->findings->data, (guint)head[1]);
    watch->inherited = watch->ordered = head[1];
    return watch;
}

void fs_watch_block(FsWatch *watch, const FsNodeBlock *block)
{
    GArray *findings = watch->record->findings;
    uint8_t *signs = g_byte_array_set_size(watch->signs_of_life, (guint)block->rows)->data;
    memset(signs, 0, block->rows);
    fs_profiler_add(watch->profiler, block, signs);
    for (size_t series = 0; series < block->series; series++)
        fs_episode_follow(&watch->episodes[series], watch->threshold, block, findings);
    for (size_t row = 0; row < block->rows; row++)
        if (signs[row])
            fs_silence_see(&watch->silence, block->first_cell + (int64_t)row,
                           signs[row] & FS_CHANGED, findings);
}

/* The series that shows best that the node was alive. */
static uint32_t liveliest_series(const FsNodeRecord *record)
{
    for (uint32_t i = 0; i < record->series_count; i++)
        if (record->series[i].high > record->series[i].low)
            return i;
    return 0;
}

/* A course is pieced together from several memories, and can stray past anything that was seen. */
static void keep_expected_in_range(FsFinding *finding, const FsNodeRecord *record)
{
    const FsSeriesRecord *series = &record->series[finding->series];
    float low = INFINITY, high = -INFINITY;
    for (size_t i = fs_bucket_at(record->buckets, finding->start); i-- > 0;) {
        low = series->detail[i].cells ? MIN(low, series->detail[i].trough) : low;
        high = series->detail[i].cells ? MAX(high, series->detail[i].peak) : high;
    }
    if (finding->expected < series->origin + low && series->origin + low < finding->value)
        finding->expected = series->origin + low;
    if (finding->expected > series->origin + high && series->origin + high > finding->value)
        finding->expected = series->origin + high;
}

/* What needs the samples, which are about to go. */
static void describe_findings(FsWatch *watch)
{
    FsNodeRecord *record = watch->record;
    uint32_t liveliest = liveliest_series(record);
    for (size_t i = 0; i < record->findings->len; i++) {
        FsFinding *finding = fs_record_finding(record, i);
        if (i >= watch->inherited && !fs_form_is_silence(finding->form)) {
            keep_expected_in_range(finding, record);
            finding->alarm = fs_is_homecoming(finding, record) ? 0 : finding->alarm;
        }
        if (fs_form_is_silence(finding->form))
            finding->series = liveliest;
        else
            finding->precedents = fs_days_like(finding, record);
        if (i >= watch->inherited)
            fs_sketch_from_samples(finding, &watch->cursors[finding->series]);
        if (finding->form == FS_STEP && finding->unfinished)
            fs_find_end_of_step(finding, record);
    }
    FsFinding ending = {.start = record->last + record->step, .step = record->step};
    ending.end = ending.start + 4 * ending.step;
    fs_sketch_from_samples(&ending, &watch->cursors[liveliest]);
    record->last_sketch = ending.sketch;
}

FsNodeRecord *fs_watch_finish(FsWatch *watch)
{
    FsNodeRecord *record = watch->record;
    fs_profiler_finish(watch->profiler);
    for (size_t i = 0; i < record->series_count; i++)
        fs_episode_finish(&watch->episodes[i], record->findings);
    fs_silence_finish(&watch->silence, record->findings);
    order_findings(watch);
    if (watch->silence.seen > 0) {
        record->first = watch->silence.first * record->step;
        record->last = watch->silence.last * record->step;
    }
    record->unusual_gap = fs_silence_unusual_gap(&watch->silence) * record->step;
    describe_findings(watch);

    watch_free(watch);
    return record;
}
