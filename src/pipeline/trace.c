#include "pipeline/trace.h"

#include "fleet/profiler.h"
#include "pipeline/recall.h"
#include "store/samples.h"

/* Scoring this many takes some milliseconds. Any number of series may have the fewer rows. */
enum { MOST_REPLAYED_CELLS = 300000, ALWAYS_REPLAYED_ROWS = 4000 };

static FsBuckets cover(FsFrame frame, int64_t width)
{
    int64_t shift = width > FS_HOUR ? -frame.utc_offset : 0,
            first = fs_floor_div(frame.from - shift, width);
    return (FsBuckets){width, first,
                       (size_t)(fs_floor_div(frame.to - 1 - shift, width) - first + 1), shift};
}

FsBuckets fs_frame_axis(FsFrame frame, int64_t grain)
{
    static const int64_t widths[] = {1,   2,   5,    10,   15,   30,    60,    120,   300,
                                     600, 900, 1800, 3600, 7200, 10800, 21600, 43200, 86400};
    if (grain >= frame.least_width && cover(frame, grain).count <= frame.points)
        return cover(frame, grain);
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++)
        if (widths[i] >= frame.least_width && widths[i] % grain == 0 &&
            cover(frame, widths[i]).count <= frame.points)
            return cover(frame, widths[i]);
    int64_t unit = FS_DAY % grain == 0 ? FS_DAY : grain;
    int64_t width =
        MAX((frame.to - frame.from) / (int64_t)(frame.points - 1), frame.least_width - 1) / unit *
            unit +
        unit;
    return cover(frame, width);
}

typedef struct {
    FsProfiler *profiler;
    FsFrame frame;
    float *bases; /* each series' shift before the hold */
} Tracing;

static void hold_course(const Tracing *tracing, FsColumn column, float *base)
{
    const FsBlock *block = column.block;
    for (size_t row = 0; row < block->rows; row++) {
        int64_t time = fs_block_time(block, row);
        size_t at = fs_column_place(column, row);
        if (time <= tracing->frame.hold_from)
            *base = block->shift[at];
        else if (time < tracing->frame.hold_to)
            block->expected[at] -= block->shift[at] - *base;
    }
}

static void visit_block(const FsNodeBlock *block, void *context)
{
    const Tracing *tracing = context;
    for (size_t i = 0; i < block->series && tracing->frame.hold_from < tracing->frame.hold_to; i++)
        hold_course(tracing, block->columns[i], &tracing->bases[i]);
    fs_profiler_add(tracing->profiler, block, NULL);
}

static void play(FsScoringTask *task, int64_t from, int64_t to, const FsScoringOptions *options,
                 FsBlockVisitor visit)
{
    for (size_t i = 0; i < task->node->series->len; i++)
        fs_grid_confine(&task->cursors[i], from, to);
    fs_score_nodes(task, 1, options, visit);
}

static bool replay(FsShelf *shelf, const FsStoredNode *stored, const uint32_t *wanted,
                   FsNodeRecord *trace, Tracing *tracing, const FsScoringOptions *options,
                   GError **error)
{
    int64_t from = fs_bucket_start(trace->buckets, 0),
            to = fs_bucket_start(trace->buckets, trace->buckets.count);
    size_t first = fs_checkpoint_before(stored, fs_chunk_of(stored, from));
    int64_t number = g_array_index(stored->chunks, FsChunk, first).number;
    g_autoptr(GByteArray) state = g_byte_array_new(), unused = g_byte_array_new();
    if (first > 0 && !fs_checkpoint_read(shelf, trace->name, number, state, unused, error))
        return false;
    if (first > 0 && fs_scoring_can_resume(state, options, stored->record->series_count,
                                           stored->record->series[0].step))
        fs_scoring_narrow(state, options, wanted, trace->series_count);
    else
        first = g_byte_array_set_size(state, 0)->len;

    bool has_counter = false;
    for (size_t i = 0; i < trace->series_count; i++)
        has_counter |= trace->series[i].is_counter;
    g_autoptr(FsNode) node =
        fs_samples_read(shelf, stored, first - (has_counter && first > 0),
                        fs_chunk_of(stored, to - 1) + 1, wanted, trace->series_count, error);
    if (!node)
        return false;
    g_autofree FsGridCursor *cursors = fs_stored_cursors(node, trace);
    FsScoringTask task = {node, cursors, tracing, state};
    play(&task, first > 0 ? number * stored->span : FS_ALL_TIME, from, options, NULL);
    play(&task, from, to, options, visit_block);
    return true;
}

static bool pour(FsShelf *shelf, const FsStoredNode *node, const uint32_t *wanted, size_t count,
                 FsProfiler *profiler, const FsScoringOptions *options, GError **error)
{
    g_autoptr(FsNodeRecord) profile = fs_record_like(node->record, wanted, count);
    if (!fs_recall_profiles(shelf, &(FsRecall){node, wanted, profile}, 1, true, options, error))
        return false;
    fs_profiler_pour(profiler, profile, INT64_MAX);
    return true;
}

FsNodeRecord *fs_trace(FsShelf *shelf, const FsStoredNode *node, const uint32_t *wanted,
                       size_t count, FsFrame frame, const FsScoringOptions *options, GError **error)
{
    const FsNodeRecord *stored = node->record;
    g_autoptr(FsNodeRecord) trace = fs_record_like(stored, wanted, count);
    FsBuckets fine = fs_frame_axis(frame, stored->step);
    int64_t rows = (MIN(frame.to, stored->last + stored->step) - MAX(frame.from, stored->first)) /
                   stored->step;
    bool replays = fine.width % stored->buckets.width != 0 && count > 0 &&
                   (rows <= ALWAYS_REPLAYED_ROWS || rows * (int64_t)count <= MOST_REPLAYED_CELLS);
    trace->buckets = replays ? fine : fs_frame_axis(frame, stored->buckets.width);

    FsProfiler *profiler = fs_profiler_new(trace, FS_ALL_TIME);
    g_autofree float *bases = g_new0(float, count + 1);
    bool done =
        count == 0 || (replays ? replay(shelf, node, wanted, trace,
                                        &(Tracing){profiler, frame, bases}, options, error)
                               : pour(shelf, node, wanted, count, profiler, options, error));
    fs_profiler_finish(profiler);
    fs_profiler_free(profiler);
    return done ? g_steal_pointer(&trace) : NULL;
}
