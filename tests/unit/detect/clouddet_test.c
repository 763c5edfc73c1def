/* What the detector finds, and what it leaves alone. */
#include "clouddet_harness.h"

#include "detect/clouddet_score.h"
#include "stl_reference.h"

enum { ROWS = 400, EVENT = 150 };

/* A wave, or none for period 0, plus noise with a sigma of 1. */
static FsBlock *noisy_wave(size_t rows, double period)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    FsBlock *block = gaps(1, rows);
    for (size_t row = 0; row < rows; row++)
        CELL(block, value, row, 0) = gaussian(random) + (period ? 10 * sine(row, period) : 0);
    return block;
}

static float highest(const FsBlock *block, const float *array, size_t from, size_t to)
{
    float most = 0;
    for (size_t row = from; row < to; row++)
        if (!isnan(CELL(block, value, row, 0)))
            most = MAX(most, array[row * block->stride]);
    return most;
}

static void assert_quiet(const FsBlock *block, size_t from, size_t to)
{
    g_assert_cmpfloat(highest(block, block->score, from, to), <, threshold());
}

static void test_noise_and_waves_are_quiet(void)
{
    static const double periods[] = {0, 12, 17.3, 24, 288};
    enum { WEEK = 2016 };
    for (size_t i = 0; i < G_N_ELEMENTS(periods); i++) {
        g_autoptr(FsBlock) block = noisy_wave(WEEK, periods[i]);
        score_with(block, mean_of(WINDOW));
        assert_quiet(block, 0, WEEK);
        double mean = 0;
        for (size_t row = 0; row < WEEK; row++)
            mean += CELL(block, score, row, 0) / WEEK;
        g_assert_cmpfloat(mean, <, 0.002);
    }
}

static void test_spike(void)
{
    for (int period = 0; period <= 24; period += 6) {
        for (int size = -20; size <= 20; size += 40) {
            g_autoptr(FsBlock) block = noisy_wave(ROWS, period);
            float usual = CELL(block, value, EVENT, 0);
            CELL(block, value, EVENT, 0) += size;
            score_with(block, mean_of(WINDOW));
            g_assert_cmpfloat(CELL(block, spike, EVENT, 0), ==, 1);
            g_assert_cmpfloat(CELL(block, periodic, EVENT, 0), ==, 0);
            g_assert_cmpfloat(CELL(block, trend, EVENT, 0), <, 0.1);
            g_assert_cmpfloat(CELL(block, score, EVENT, 0), >, threshold());
            g_assert_cmpfloat_with_epsilon(CELL(block, expected, EVENT, 0), usual, 5);
            assert_quiet(block, EVENT + WINDOW, ROWS);
        }
    }
}

static void test_step(void)
{
    g_autoptr(FsBlock) block = noisy_wave(ROWS, 0);
    for (size_t row = EVENT; row < ROWS; row++)
        CELL(block, value, row, 0) += 30;
    score_with(block, mean_of(WINDOW));
    g_assert_cmpfloat(highest(block, block->trend, EVENT, EVENT + 10), >, 0.75);
    g_assert_cmpfloat(highest(block, block->periodic, 0, ROWS), ==, 0);
    assert_quiet(block, 0, EVENT);
    assert_quiet(block, EVENT + WINDOW / 2, ROWS);
}

static void test_period_change(void)
{
    g_autoptr(FsBlock) block = noisy_wave(ROWS, 12);
    for (size_t row = EVENT; row < ROWS; row++)
        CELL(block, value, row, 0) += 10 * (sine(row, 8) - sine(row, 12));
    score_with(block, mean_of(WINDOW));
    g_assert_cmpfloat(highest(block, block->periodic, 0, EVENT), ==, 0);
    g_assert_cmpfloat(highest(block, block->periodic, EVENT, EVENT + WINDOW), ==, 1);
    assert_quiet(block, EVENT + 2 * WINDOW, ROWS);
}

static float hold(FsClouddetRhythm *rhythm, int lag, int windows)
{
    float total = 0;
    for (int i = 0; i < windows; i++)
        total += fs_clouddet_periodic_score(rhythm, (FsPeriod){lag, lag, lag != 0}, WINDOW + 1);
    return total;
}

static void test_a_period_must_hold(void)
{
    FsClouddetRhythm rhythm = fs_clouddet_first_rhythm((FsPeriod){12, 12, 1});
    g_assert_cmpfloat(hold(&rhythm, 0, 4), ==, 0);
    g_assert_cmpfloat(hold(&rhythm, 12, 20), ==, 0);
    g_assert_cmpfloat(hold(&rhythm, 9, 20), ==, 0.25);
    g_assert_cmpfloat(hold(&rhythm, 0, WINDOW), ==, 1);
    g_assert_cmpfloat(hold(&rhythm, 9, 20), ==, 0);
    g_assert_cmpfloat(hold(&rhythm, 0, 3 * WINDOW), ==, 1);
    g_assert_cmpfloat(hold(&rhythm, 9, 20), ==, 1);
}

static void test_aggregates(void)
{
    FsDetectorOptions options = {.window = WINDOW, .weights = {0.5F, 0.375F, 0.125F}};
    g_assert_cmpfloat(fs_clouddet_aggregate(&options, 0.25F, 0.5F, 1), ==, 0.4375);
    options.aggregate = FS_AGGREGATE_MAX;
    g_assert_cmpfloat(fs_clouddet_aggregate(&options, 0.25F, 0.5F, 1), ==, 1);
    options.aggregate = FS_AGGREGATE_MIN;
    g_assert_cmpfloat(fs_clouddet_aggregate(&options, 0.25F, 0.5F, 1), ==, 0.25);
}

static void test_gaps_keep_level_and_phase(void)
{
    for (int length = 1; length <= 30; length++) {
        g_autoptr(FsBlock) block = noisy_wave(ROWS, 12);
        for (int row = 0; row < ROWS; row++)
            CELL(block, value, row, 0) += row >= EVENT - length && row < EVENT ? NAN : 1000;
        score_with(block, mean_of(WINDOW));
        assert_quiet(block, 0, ROWS);
        g_assert_cmpfloat_with_epsilon(CELL(block, expected, EVENT + 1, 0),
                                       1000 + 10 * sine(EVENT + 1, 12), 5);
    }
}

static void test_spike_among_many_gaps(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    g_autoptr(FsBlock) block = noisy_wave(ROWS, 0);
    for (size_t row = 0; row < ROWS; row++)
        CELL(block, value, row, 0) += row == EVENT ? 115 : g_rand_double(random) < 0.4 ? NAN : 100;
    score_with(block, mean_of(WINDOW));
    g_assert_cmpfloat(CELL(block, spike, EVENT, 0), ==, 1);
    assert_quiet(block, 0, EVENT);
    assert_quiet(block, EVENT + 1, ROWS);
}

static void test_warms_up_again_after_a_long_gap(void)
{
    FsDetectorOptions options = mean_of(WINDOW);
    int first_scored = EVENT + detector->warm_up(&options) - 1;
    for (int spike = first_scored - 1; spike <= first_scored; spike++) {
        g_autoptr(FsBlock) block = noisy_wave(ROWS, 12);
        for (int row = EVENT - WINDOW; row < ROWS; row++)
            CELL(block, value, row, 0) = row < EVENT ? NAN : 500 + (row == spike);
        score_with(block, options);
        g_assert_cmpfloat(CELL(block, spike, spike, 0), ==, spike == first_scored);
        g_assert_cmpfloat(highest(block, block->periodic, 0, ROWS), ==, 0);
    }
}

static void test_exact_shapes_and_rounding_score_nothing(void)
{
    for (int shape = 0; shape < 4; shape++) {
        g_autoptr(FsBlock) block = gaps(1, ROWS);
        for (int row = 0; row < ROWS; row++) {
            float shapes[] = {7, 0.1F * row, row % 10, row % 97 ? 1e6F : nextafterf(1e6F, 0)};
            CELL(block, value, row, 0) = shapes[shape];
        }
        score_with(block, mean_of(WINDOW));
        g_assert_cmpfloat(highest(block, block->score, 0, ROWS), ==, 0);
    }
}

/* The window that ends at `row`, as the detector sets it up, in double precision. */
static FsClouddetFit plain_fit(const FsBlock *block, int row, int count, int period)
{
    static Reference stl;
    double low = INFINITY, high = -INFINITY, mean = 0, variance = 0, moment = 0, inertia = 0;
    int newest = count - 1;
    stl.count = count;
    for (int i = 0; i < count; i++) {
        stl.value[i] = CELL(block, value, row - newest + i, 0);
        stl.present[i] = 1;
        stl.weight[i] = i < newest;
        low = MIN(low, stl.value[i]);
        high = MAX(high, stl.value[i]);
    }
    double range = high - low;
    for (int i = 0; i < count; i++)
        stl.value[i] = (stl.value[i] - low) / range;
    reference_fit(&stl, fs_stl_spans(period, count));
    for (int i = 0; i < newest; i++)
        mean += reference_residual(&stl, i) / newest;
    for (int i = 0; i < newest; i++)
        variance += pow(reference_residual(&stl, i) - mean, 2) / (newest - 1);
    for (int i = 0; i < count; i++) {
        moment += (i - newest / 2.0) * stl.trend[i];
        inertia += pow(i - newest / 2.0, 2);
    }
    return (FsClouddetFit){low + range * (stl.trend[newest] + stl.season[newest]),
                           range * (reference_residual(&stl, newest) - mean),
                           range * sqrt(variance), range * count * moment / inertia, range};
}

static void test_matches_the_reference(void)
{
    enum { COUNT = WINDOW + 1 };
    g_autoptr(FsBlock) block = noisy_wave(ROWS, 12);
    for (int row = 0; row < ROWS; row++)
        CELL(block, value, row, 0) += (row % 67 == 0) * 7 + (row > 250) * 60;
    FsPeriodFinder *finder = fs_period_finder_new(COUNT);
    FOR_EACH_WIDTH(lanes)
    {
        score_with(block, mean_of(WINDOW));
        FsClouddetSlope before = {.period = -1};
        for (int row = WINDOW; row < ROWS; row++) {
            float values[COUNT];
            for (int i = 0; i < COUNT; i++)
                values[i] = CELL(block, value, row - WINDOW + i, 0);
            int period = fs_period_find(finder, values).lag;
            FsClouddetFit fit = plain_fit(block, row, COUNT, period);
            FsClouddetSlope now = {period, fit.rise};
            double noise = fs_clouddet_noise(&fit, period, COUNT, 0);
            float trend = fs_clouddet_trend_score(before, now, fit.range, noise, COUNT);
            float spike = fs_clouddet_spike_score(&fit, noise);
            before = now;
            g_assert_cmpfloat_with_epsilon(CELL(block, expected, row, 0), fit.expected,
                                           1e-4 * fit.range);
            g_assert_cmpfloat_with_epsilon(CELL(block, spread, row, 0), noise, 1e-4 * fit.range);
            g_assert_cmpfloat_with_epsilon(CELL(block, trend, row, 0), trend, 1e-3);
            g_assert_cmpfloat_with_epsilon(CELL(block, spike, row, 0), spike, 1e-3);
        }
    }
    fs_period_finder_free(finder);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/clouddet/noise-and-waves-are-quiet", test_noise_and_waves_are_quiet);
    g_test_add_func("/clouddet/spike", test_spike);
    g_test_add_func("/clouddet/step", test_step);
    g_test_add_func("/clouddet/period-change", test_period_change);
    g_test_add_func("/clouddet/a-period-must-hold", test_a_period_must_hold);
    g_test_add_func("/clouddet/aggregates", test_aggregates);
    g_test_add_func("/clouddet/gaps-keep-level-and-phase", test_gaps_keep_level_and_phase);
    g_test_add_func("/clouddet/spike-among-many-gaps", test_spike_among_many_gaps);
    g_test_add_func("/clouddet/warms-up-again", test_warms_up_again_after_a_long_gap);
    g_test_add_func("/clouddet/exact-shapes", test_exact_shapes_and_rounding_score_nothing);
    g_test_add_func("/clouddet/matches-the-reference", test_matches_the_reference);
    return g_test_run();
}
