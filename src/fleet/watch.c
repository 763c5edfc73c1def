#include "fleet/watch.h"

#include "detect/episode.h"
#include "detect/silence.h"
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
};

FsWatch *fs_watch_new(const FsNode *node, const FsGridCursor *cursors, float threshold,
                      int64_t from)
{
    FsWatch *watch = g_new(FsWatch, 1);
    FsNodeRecord *record = fs_record_new(node, cursors);
    *watch = (FsWatch){record,
                       cursors,
                       threshold,
                       fs_profiler_new(record, from),
                       {.step = record->step},
                       g_new0(FsEpisode, record->series_count),
                       g_byte_array_new()};
    for (uint32_t i = 0; i < record->series_count; i++)
        watch->episodes[i].finding.series = i;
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

/* What needs the samples, which are about to go. */
static void describe_findings(FsWatch *watch)
{
    FsNodeRecord *record = watch->record;
    uint32_t liveliest = liveliest_series(record);
    for (size_t i = 0; i < record->findings->len; i++) {
        FsFinding *finding = fs_record_finding(record, i);
        if (fs_form_is_silence(finding->form))
            finding->series = liveliest;
        else
            finding->precedents =
                fs_days_like(finding, record, fs_profiler_detail(watch->profiler, finding->series));
        fs_sketch_from_samples(finding, &watch->cursors[finding->series]);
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
    if (watch->silence.seen > 0) {
        record->first = watch->silence.first * record->step;
        record->last = watch->silence.last * record->step;
    }
    record->unusual_gap = fs_silence_unusual_gap(&watch->silence) * record->step;
    describe_findings(watch);

    fs_profiler_free(watch->profiler);
    g_free(watch->episodes);
    g_byte_array_unref(watch->signs_of_life);
    g_free(watch);
    return record;
}
