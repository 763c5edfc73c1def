/* What detect/detector.h promises, for the online detector. */
#include "base/random.h"
#include "detect/detector.h"

enum { STEP = 1800, CELLS = 1300, FIRST_CELL = -500, SERIES = 19, RESULTS = 9, MOST_STATE = 4096 };

static const FsDetectorOptions options = {.tuning = &fs_default_tuning};

typedef struct {
    float values[CELLS];
    float results[CELLS][RESULTS]; /* 0 at a gap */
} Trace;

/* Days, another period, noise, a step, spikes, lone gaps and a long one. */
static Trace *new_traces(uint64_t seed)
{
    Trace *traces = g_new0(Trace, SERIES);
    FsRandom random = fs_random_new(seed);
    for (size_t series = 0; series < SERIES; series++) {
        double period = series % 2 ? 48 : 7 + (double)series;
        for (size_t i = 0; i < CELLS; i++) {
            double value = 10 * sin(2 * G_PI * (double)i / period) + fs_random_normal(&random) +
                           30 * (i > 1000) + 50 * (fs_random_below(&random, 300) == 0);
            bool gap = i < 3 * series || (i > 600 && i < 700) || !fs_random_below(&random, 20);
            traces[series].values[i] = gap ? NAN : (float)value;
        }
    }
    return traces;
}

static void score_cells(void *scorer, Trace *traces, size_t count, size_t first, size_t end)
{
    g_autoptr(FsBlock) block = fs_block_new(count, STEP, end - first);
    fs_block_clear(block, FIRST_CELL + (int64_t)first);
    block->rows = end - first;
    for (size_t row = 0; row < block->rows; row++) {
        block->clock[row] = fs_block_time(block, row);
        for (size_t i = 0; i < count; i++)
            block->value[row * block->stride + i] = traces[i].values[first + row];
    }
    fs_online_detector.score(scorer, block);
    const float *results[RESULTS] = {block->alarm,  block->score, block->periodic,
                                     block->trend,  block->spike, block->expected,
                                     block->spread, block->shift, block->energy};
    for (size_t i = 0; i < count; i++)
        for (size_t cell = first; cell < end; cell++)
            for (size_t j = 0; j < RESULTS && !isnan(traces[i].values[cell]); j++)
                traces[i].results[cell][j] = results[j][(cell - first) * block->stride + i];
}

static void *open_with(const char *lanes, size_t count)
{
    g_setenv("FORESTALL_LANES", lanes, true);
    return fs_online_detector.open(&options, count, STEP);
}

static void score_whole(const char *lanes, Trace *traces, size_t count)
{
    void *scorer = open_with(lanes, count);
    score_cells(scorer, traces, count, 0, CELLS);
    fs_online_detector.close(scorer);
}

/* Takes the traces, which were made from that seed. */
static void assert_as_if_alone(Trace *traces, uint64_t seed)
{
    g_autofree Trace *alone = new_traces(seed);
    for (size_t i = 0; i < SERIES; i++) {
        score_whole("4", &alone[i], 1);
        g_assert_cmpmem(&traces[i], sizeof(Trace), &alone[i], sizeof(Trace));
    }
    float top_alarm = 0;
    for (size_t cell = 0; cell < CELLS; cell++)
        top_alarm = MAX(top_alarm, traces[0].results[cell][0]);
    g_assert_cmpfloat(top_alarm, >, 0.5);
    g_free(traces);
}

static void test_width_and_neighbours(const void *lanes)
{
    Trace *traces = new_traces(1);
    score_whole(lanes, traces, SERIES);
    assert_as_if_alone(traces, 1);
}

/* The long gap is left out between two blocks. */
static void test_block_cuts(void)
{
    Trace *traces = new_traces(2);
    FsRandom random = fs_random_new(2);
    void *scorer = open_with("16", SERIES);
    for (size_t first = 0, end; first<CELLS; first = end> 600 && end < 700 ? 700 : end) {
        end = first + 1 + fs_random_below(&random, 60);
        end = MIN(end, CELLS);
        score_cells(scorer, traces, SERIES, first, end);
    }
    fs_online_detector.close(scorer);
    assert_as_if_alone(traces, 2);
}

/* After every cell the state moves to a new scorer of another width. */
static void test_resuming(void)
{
    static const char *const widths[] = {"4", "8", "16"};
    Trace *traces = new_traces(3);
    void *scorer = open_with("16", SERIES);
    g_assert_cmpuint(fs_online_detector.state_size(&options), <=, MOST_STATE);
    g_autofree void *state = g_malloc(fs_online_detector.state_size(&options));
    for (size_t cell = 0; cell < CELLS; cell++) {
        score_cells(scorer, traces, SERIES, cell, cell + 1);
        void *next = open_with(widths[cell % G_N_ELEMENTS(widths)], SERIES);
        for (size_t i = 0; i < SERIES; i++) {
            fs_online_detector.save(scorer, i, state);
            g_assert_true(fs_online_detector.load(next, i, state));
        }
        fs_online_detector.close(scorer);
        scorer = next;
    }
    fs_online_detector.close(scorer);
    assert_as_if_alone(traces, 3);
}

static void test_foreign_state_is_refused(void)
{
    uint8_t state[MOST_STATE];
    void *scorer = open_with("4", 1), *slower = fs_online_detector.open(&options, 1, FS_DAY);
    fs_online_detector.save(scorer, 0, state);
    g_assert_false(fs_online_detector.load(slower, 0, state));
    state[0]++;
    g_assert_false(fs_online_detector.load(scorer, 0, state));
    fs_online_detector.close(scorer);
    fs_online_detector.close(slower);
}

static void test_wild_input(void)
{
    enum { SCORES = 5 };
    static const float wild[] = {1e30F, -1e30F, 0, 1e-38F, -1e-44F, 1e19F, 1};
    g_autofree Trace *traces = new_traces(4);
    FsRandom random = fs_random_new(4);
    for (size_t i = 0; i < SERIES; i++) {
        float value = wild[i % G_N_ELEMENTS(wild)];
        for (size_t cell = 0; cell < CELLS; cell++) {
            bool changes = fs_random_below(&random, 1 + 2 * i * i) == 0;
            value = changes ? wild[fs_random_below(&random, G_N_ELEMENTS(wild))] : value;
            if (changes || i % 3 != 1)
                traces[i].values[cell] = value;
        }
    }
    score_whole("16", traces, SERIES);
    for (size_t i = 0; i < SERIES; i++) {
        for (size_t cell = 0; cell < CELLS; cell++) {
            const float *results = traces[i].results[cell];
            for (size_t j = 0; j < RESULTS; j++)
                if (j < SCORES ? !(results[j] >= 0 && results[j] <= 1) : !isfinite(results[j]))
                    g_error("series %zu, cell %zu: result %zu is %g", i, cell, j, results[j]);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/online/width/4", "4", test_width_and_neighbours);
    g_test_add_data_func("/online/width/8", "8", test_width_and_neighbours);
    g_test_add_data_func("/online/width/16", "16", test_width_and_neighbours);
    g_test_add_func("/online/block-cuts", test_block_cuts);
    g_test_add_func("/online/resuming", test_resuming);
    g_test_add_func("/online/foreign-state", test_foreign_state_is_refused);
    g_test_add_func("/online/wild-input", test_wild_input);
    return g_test_run();
}
