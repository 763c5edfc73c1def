/* Steps, counters and cells. */
#include "base/random.h"
#include "series/grid.h"
#include "series/step.h"

enum { SAMPLES = 300, ROWS = 17 };

typedef struct {
    FsTime times[SAMPLES];
    double values[SAMPLES];
} Samples;

static FsSeries series_of(const Samples *samples, const char *metric)
{
    return (FsSeries){metric, "", SAMPLES, samples->times, samples->values};
}

/* `jitter` is a share of the step, and the others are chances for each sample. */
typedef struct {
    double jitter, gap, repeat;
} Disorder;

/* The times start before the epoch, and mostly end after it. */
static Samples scrape(FsRandom *random, int64_t step, Disorder disorder)
{
    Samples samples = {0};
    int64_t tick = -SAMPLES / 2;
    for (size_t i = 0; i < SAMPLES; i++) {
        if (i > 0 && fs_random_uniform(random) < disorder.repeat) {
            samples.times[i] = samples.times[i - 1] + 1000000;
            continue;
        }
        do
            tick++;
        while (fs_random_uniform(random) < disorder.gap);
        double late = fs_random_between(random, -disorder.jitter, disorder.jitter);
        samples.times[i] = tick * step * FS_NANOSECONDS + llround(late * (double)step * 1e9);
    }
    return samples;
}

static void test_step_survives_disorder(void)
{
    static const int64_t steps[] = {1, 10, 15, 60, 300, 900, FS_HOUR, FS_DAY};
    static const Disorder disorders[] = {
        {0, 0, 0}, {0.15, 0, 0}, {0, 0.4, 0}, {0, 0, 0.4}, {0.05, 0.2, 0.2}};
    FsRandom random = fs_random_new(1);
    for (size_t round = 0; round < 2000; round++) {
        int64_t step = steps[round % G_N_ELEMENTS(steps)];
        Samples samples = scrape(&random, step, disorders[round % G_N_ELEMENTS(disorders)]);
        FsSeries series = series_of(&samples, "cpu");
        g_assert_cmpint(fs_series_step(&series), ==, step);
    }
}

static void test_step_counts_only_values(void)
{
    Samples samples = scrape(&(FsRandom){1}, 60, (Disorder){0});
    for (size_t i = 0; i < SAMPLES; i++)
        samples.values[i] = i % 5 ? NAN : 1;
    FsSeries series = series_of(&samples, "cpu");
    g_assert_cmpint(fs_series_step(&series), ==, 300);
    series.count = 5;
    g_assert_cmpint(fs_series_step(&series), ==, 0);
}

static void test_counter_needs_name_and_manner(void)
{
    Samples rising = {0}, wavering = {0};
    for (size_t i = 0; i < SAMPLES; i++) {
        rising.values[i] = (double)(i % 120);
        wavering.values[i] = (double)(100 + i % 2);
    }
    const char *const globs[] = {"sent*", NULL};
    const struct {
        FsSeries series;
        FsKindRules rules;
        bool is_counter;
    } cases[] = {
        {series_of(&rising, "sent_total{device=\"eth0\"}"), {0}, true},
        {series_of(&rising, "Requests_Count"), {0}, true},
        {series_of(&rising, "disk_used"), {0}, false},
        {series_of(&wavering, "thread_count"), {0}, false},
        {series_of(&wavering, "cpu_total"), {0}, false},
        {series_of(&rising, "sent"), {.counters = globs}, true},
        {series_of(&rising, "sent_total"), {.gauges = globs}, false},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpint(fs_series_is_counter(&cases[i].series, &cases[i].rules), ==,
                        cases[i].is_counter);
}

/* NaN for a gap. */
static double plain_cell(const Samples *samples, bool is_counter, int64_t start, int64_t step)
{
    double sum = 0, weight = 0;
    for (size_t i = 0, before = SAMPLES; i < SAMPLES; i++) {
        if (isnan(samples->values[i]))
            continue;
        double seconds = (double)samples->times[i] / 1e9;
        bool inside = seconds >= (double)start && seconds < (double)(start + step);
        if (inside && !is_counter) {
            sum += samples->values[i];
            weight++;
        } else if (inside && before < i && samples->values[i] >= samples->values[before]) {
            sum += samples->values[i] - samples->values[before];
            weight += (double)(samples->times[i] - samples->times[before]) / 1e9;
        }
        before = i;
    }
    return weight > 0 ? sum / weight : NAN;
}

static void check_block(const FsBlock *block, const Samples *samples, bool is_counter)
{
    for (size_t row = 0; row < ROWS; row++) {
        double expected = plain_cell(samples, is_counter, fs_block_time(block, row), block->step);
        size_t at = row * block->stride;
        g_assert_cmpint(row >= block->rows || isnan(block->value[at]), ==, !!isnan(expected));
        if (isnan(expected))
            continue;
        g_assert_cmpfloat_with_epsilon(block->reading[at], expected, 1e-9 * (1 + expected));
        g_assert_cmpfloat(block->value[at], ==, (float)(block->reading[at] - block->origin[0]));
    }
}

static void check_grid(const Samples *samples, bool is_counter, int64_t step)
{
    g_autoptr(FsNode) node = fs_node_new("web", "", "");
    FsSeries series = series_of(samples, is_counter ? "sent_total" : "cpu");
    g_array_append_val(node->series, series);
    g_autofree FsGridCursor *cursor =
        fs_grid_open(node, &(FsGridOptions){.step = step, .until = INT64_MAX});
    g_assert_cmpint(cursor->is_counter, ==, is_counter);
    g_autoptr(FsBlock) block = fs_block_new(1, step, ROWS);
    int64_t last = fs_floor_div(fs_time_seconds(samples->times[SAMPLES - 1]), step);
    for (int64_t cell = fs_floor_div(fs_time_seconds(samples->times[0]), step); cell <= last;
         cell += ROWS) {
        fs_block_clear(block, cell);
        fs_grid_fill(cursor, block, 0, cell + ROWS);
        check_block(block, samples, is_counter);
    }
    g_assert_cmpint(fs_grid_next(cursor), ==, INT64_MAX);
}

static void test_cells_against_plain_sums(void)
{
    static const int64_t steps[] = {7, 60, 300, FS_DAY};
    FsRandom random = fs_random_new(2);
    for (size_t round = 0; round < 24; round++) {
        Samples samples = scrape(&random, 60, (Disorder){round % 3 ? 0.3 : 0, 0.2, 0.1});
        double total = 1e6;
        for (size_t i = 0; i < SAMPLES; i++) {
            total = i % 100 == 99 ? 0 : total + (double)fs_random_below(&random, 50);
            samples.values[i] = fs_random_below(&random, 10) ? total : NAN;
        }
        check_grid(&samples, false, steps[round % G_N_ELEMENTS(steps)]);
        check_grid(&samples, true, steps[round % G_N_ELEMENTS(steps)]);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/step/disorder", test_step_survives_disorder);
    g_test_add_func("/step/only-values", test_step_counts_only_values);
    g_test_add_func("/counter/name-and-manner", test_counter_needs_name_and_manner);
    g_test_add_func("/grid/plain-sums", test_cells_against_plain_sums);
    return g_test_run();
}
