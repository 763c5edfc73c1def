/* The default detector: causal, with constant work and memory for each series.
 *
 * It keeps CloudDet's three explained patterns, but not its windows. An expected value comes from
 * the level, the day, the week or another period (online_forecast.h). Six measures of surprise
 * are each held against what the series has done before (online_channel.h), so that one bar serves
 * every series (online_kernel.c). docs/detection.md gives the reasons. */
#include <glib.h>
#include <string.h>

#include "detect/cycle.h"
#include "detect/detector.h"
#include "detect/online_kernel.h"

/* Goes up with any change to the state's layout or meaning. */
enum { STATE_VERSION = 1 };

typedef uint32_t Word;

typedef struct {
    const FsOnlineKernel *kernel;
    FsOnlinePace pace;
    const FsTuning *tuning;
    Word *groups;
    FsCycle *cycles;
    FsPeriodFinder *finder;
    GArray *moments;
} Scorer;

/* The saved form: this, then the series' words of its group. */
typedef struct {
    Word version, step;
    FsCycle cycle;
} SavedHead;

static Word *first_word(const Scorer *scorer, size_t column)
{
    size_t lanes = scorer->kernel->lanes;
    g_assert(lanes > 0);
    return scorer->groups + column / lanes * lanes * scorer->kernel->words + column % lanes;
}

static void *online_open(const FsDetectorOptions *options, size_t series, int64_t step)
{
    Scorer *scorer = g_new(Scorer, 1);
    /* Every width gives the same bits, and the narrowest has the least state to keep in cache. */
    int lanes = series <= 4 ? 4 : fs_cpu_lanes();
    const FsOnlineKernel *kernel = FS_KERNEL_PICK(fs_online_kernel, lanes);
    size_t groups = (series + kernel->lanes - 1) / kernel->lanes;
    size_t vector_size = kernel->lanes * sizeof(Word);
    *scorer = (Scorer){
        .kernel = kernel,
        .pace = fs_online_pace(step),
        .tuning = options->tuning,
        .groups = g_aligned_alloc(groups * kernel->words, vector_size, vector_size),
        .cycles = g_new0(FsCycle, series),
        .finder = fs_period_finder_new(FS_CYCLE_TICKS),
        .moments = g_array_new(false, false, sizeof(FsOnlineMoment)),
    };
    for (size_t group = 0; group < groups; group++)
        kernel->init(scorer->groups + group * kernel->lanes * kernel->words);
    return scorer;
}

static void online_close(void *data)
{
    Scorer *scorer = data;
    g_aligned_free(scorer->groups);
    g_free(scorer->cycles);
    fs_period_finder_free(scorer->finder);
    g_array_unref(scorer->moments);
    g_free(scorer);
}

static void online_score(void *data, FsBlock *block)
{
    Scorer *scorer = data;
    g_array_set_size(scorer->moments, (guint)block->rows);
    FsOnlineMoment *moments = (FsOnlineMoment *)scorer->moments->data;
    for (size_t row = 0; row < block->rows; row++)
        moments[row] =
            fs_online_moment(&scorer->pace, block->first_cell + (int64_t)row, block->clock[row]);

    size_t lanes = scorer->kernel->lanes;
    for (size_t first = 0; first < block->series; first += lanes) {
        for (size_t column = first; column < MIN(first + lanes, block->series); column++)
            fs_cycle_follow(&scorer->cycles[column], scorer->finder,
                            &(FsCycleRun){block->value + column, block->expected + column,
                                          block->stride, block->rows, block->first_cell,
                                          block->step});
        scorer->kernel->score(first_word(scorer, first),
                              &(FsOnlineRun){&scorer->pace, scorer->tuning, moments, block, first});
    }
}

static float online_threshold(const FsDetectorOptions *options G_GNUC_UNUSED)
{
    return 0.5F;
}

static int online_warm_up(const FsDetectorOptions *options G_GNUC_UNUSED)
{
    return FS_WARM_UP_CELLS;
}

static size_t online_state_size(const FsDetectorOptions *options G_GNUC_UNUSED)
{
    return sizeof(SavedHead) + FS_KERNEL_PICK(fs_online_kernel, 4)->words * sizeof(Word);
}

static void online_save(const void *data, size_t column, void *state)
{
    const Scorer *scorer = data;
    SavedHead head = {STATE_VERSION, (Word)scorer->pace.step, scorer->cycles[column]};
    char *out = mempcpy(state, &head, sizeof head);
    const Word *words = first_word(scorer, column);
    for (size_t i = 0; i < scorer->kernel->words; i++)
        out = mempcpy(out, &words[i * scorer->kernel->lanes], sizeof(Word));
}

static bool online_load(void *data, size_t column, const void *state)
{
    Scorer *scorer = data;
    SavedHead head;
    memcpy(&head, state, sizeof head);
    if (head.version != STATE_VERSION || head.step != scorer->pace.step)
        return false;
    scorer->cycles[column] = head.cycle;
    const char *in = (const char *)state + sizeof head;
    Word *words = first_word(scorer, column);
    for (size_t i = 0; i < scorer->kernel->words; i++)
        memcpy(&words[i * scorer->kernel->lanes], in + i * sizeof(Word), sizeof(Word));
    return true;
}

const FsDetector fs_online_detector = {
    .name = "online",
    .gives_odds = true,
    .threshold = online_threshold,
    .warm_up = online_warm_up,
    .open = online_open,
    .score = online_score,
    .close = online_close,
    .state_size = online_state_size,
    .save = online_save,
    .load = online_load,
};
