/* What must not change a score, tried on seeded series of every kind. */
#include "clouddet_harness.h"

enum { ROWS = 600, KINDS = 6, SERIES = KINDS, OUTAGE = 300 };

static double sample(GRand *random, int kind, int row, double period)
{
    double spike = g_rand_double(random) < 0.02 ? 12 : 0;
    switch (kind) {
    case 0:
        return gaussian(random) + spike + 20 * (row / 130 % 2);
    case 1:
        return gaussian(random) + spike + 8 * sine(row, row / 200 % 2 ? period : 2 * period);
    case 2:
        return g_rand_double(random) < 0.3 ? NAN : gaussian(random) + 8 * sine(row, period);
    case 3:
        return spike;
    case 4:
        return row % 250 > 180 ? NAN : round(0.4 * gaussian(random) + row / 100.0);
    default:
        return row % 19 + 0.3 * gaussian(random);
    }
}

/* Every column also misses the rows from OUTAGE, for `outage` rows. Values are multiples of 1/256,
 * so that a moderate offset rounds nothing. */
static FsBlock *mixed_block(int series, int rows, int outage)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    FsBlock *block = gaps(series, rows);
    for (int column = 0; column < series; column++) {
        double period = g_rand_double_range(random, 5, 12);
        for (int row = 0; row < rows; row++)
            if (row < OUTAGE || row >= OUTAGE + outage)
                CELL(block, value, row, column) =
                    round(256 * sample(random, column % KINDS, row, period)) / 256;
    }
    return block;
}

static FsBlock *scored_block(int series, int rows, int outage, int window)
{
    FsBlock *block = mixed_block(series, rows, outage);
    score_with(block, mean_of(window));
    return block;
}

static FsBlock *cut(const FsBlock *whole, size_t row, size_t rows, size_t column, size_t series)
{
    FsBlock *part = gaps(series, rows);
    part->first_cell = (int64_t)row;
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < series; j++)
            CELL(part, value, i, j) = CELL(whole, value, row + i, column + j);
    return part;
}

static void assert_same_results(const FsBlock *part, const FsBlock *whole, size_t first_column)
{
    const float *ours[] = {part->expected, part->spread, part->score,
                           part->periodic, part->trend,  part->spike};
    const float *theirs[] = {whole->expected, whole->spread, whole->score,
                             whole->periodic, whole->trend,  whole->spike};
    for (size_t array = 0; array < G_N_ELEMENTS(ours); array++) {
        for (size_t row = 0; row < part->rows; row++) {
            size_t at = (part->first_cell + row) * whole->stride + first_column;
            g_assert_cmpmem(ours[array] + row * part->stride, part->series * sizeof(float),
                            theirs[array] + at, part->series * sizeof(float));
        }
    }
}

static void test_the_future(void)
{
    g_autoptr(FsBlock) whole = scored_block(SERIES, ROWS, 0, WINDOW);
    for (size_t rows = 1; rows < ROWS; rows += 149) {
        g_autoptr(FsBlock) start = cut(whole, 0, rows, 0, SERIES);
        score_with(start, mean_of(WINDOW));
        assert_same_results(start, whole, 0);
    }
}

static void test_other_columns(void)
{
    g_autoptr(FsBlock) whole = scored_block(35, 200, 0, WINDOW);
    for (size_t column = 0; column < whole->series; column++) {
        g_autoptr(FsBlock) alone = cut(whole, 0, whole->rows, column, 1);
        score_with(alone, mean_of(WINDOW));
        assert_same_results(alone, whole, column);
    }
}

static void test_vector_width(void)
{
    g_autoptr(FsBlock) widest = scored_block(SERIES, ROWS, 0, WINDOW);
    FOR_EACH_WIDTH(lanes)
    {
        g_autoptr(FsBlock) block = scored_block(SERIES, ROWS, 0, WINDOW);
        assert_same_results(block, widest, 0);
    }
}

static void *reopen(void *scorer, const FsDetectorOptions *options)
{
    void *next = detector->open(options, SERIES, STEP);
    g_autofree void *state = g_malloc(detector->state_size(options));
    for (size_t column = 0; column < SERIES; column++) {
        detector->save(scorer, column, state);
        g_assert_true(detector->load(next, column, state));
    }
    detector->close(scorer);
    return next;
}

/* No block holds the outage. */
static void test_cuts_and_saved_state(void)
{
    static const int outages[] = {0, 3, WINDOW - 1, WINDOW, 2 * WINDOW};
    g_autoptr(GRand) random = g_rand_new_with_seed(2);
    FsDetectorOptions options = mean_of(WINDOW);
    for (size_t i = 0; i < G_N_ELEMENTS(outages); i++) {
        g_autoptr(FsBlock) whole = scored_block(SERIES, ROWS, outages[i], WINDOW);
        void *scorer = detector->open(&options, SERIES, STEP);
        for (int row = 0; row < ROWS; row += row == OUTAGE ? outages[i] : 0) {
            int rows = g_rand_boolean(random) ? 1 : g_rand_int_range(random, 2, 80);
            rows = MIN(rows, (row < OUTAGE ? OUTAGE : ROWS) - row);
            g_autoptr(FsBlock) part = cut(whole, row, rows, 0, SERIES);
            detector->score(scorer, part);
            assert_same_results(part, whole, 0);
            if (g_rand_boolean(random))
                scorer = reopen(scorer, &options);
            row += rows;
        }
        detector->close(scorer);
    }
}

static void test_foreign_state_is_refused(void)
{
    FsDetectorOptions options = mean_of(WINDOW), shorter = mean_of(WINDOW - 1);
    void *scorer = detector->open(&options, 1, STEP), *other = detector->open(&shorter, 1, STEP);
    g_autofree char *state = g_malloc(detector->state_size(&options));
    detector->save(scorer, 0, state);
    g_assert_false(detector->load(other, 0, state));
    state[0]++;
    g_assert_false(detector->load(scorer, 0, state));
    detector->close(scorer);
    detector->close(other);
}

static void test_scale_and_offset(void)
{
    static const double maps[][2] = {{1e-20, 0}, {1e-6, 0}, {2e28, 0}, {-1, 0}, {1, 4096}};
    g_autoptr(FsBlock) plain = scored_block(SERIES, ROWS, 0, WINDOW);
    for (size_t i = 0; i < G_N_ELEMENTS(maps); i++) {
        g_autoptr(FsBlock) block = mixed_block(SERIES, ROWS, 0);
        for (size_t at = 0; at < ROWS * block->stride; at++)
            block->value[at] = maps[i][0] * block->value[at] + maps[i][1];
        score_with(block, mean_of(WINDOW));
        for (size_t at = 0; at < ROWS * block->stride; at++)
            g_assert_cmpfloat_with_epsilon(block->score[at], plain->score[at], 1e-3);
    }
}

static void test_results_are_bounded_at_every_window(void)
{
    static const int windows[] = {FS_CLOUDDET_LEAST_WINDOW, 12, 13, 168, FS_CLOUDDET_MOST_WINDOW};
    for (size_t i = 0; i < G_N_ELEMENTS(windows); i++) {
        g_autoptr(FsBlock) block = mixed_block(SERIES, windows[i] + (i < 4 ? 300 : 8), 0);
        for (size_t row = 0; row < block->rows; row++) {
            CELL(block, value, row, 0) = copysignf(1e30F, CELL(block, value, row, 0));
            CELL(block, value, row, 1) *= 1e-43F;
        }
        score_with(block, mean_of(windows[i]));
        const float *scores[] = {block->score, block->periodic, block->trend, block->spike};
        for (size_t at = 0; at < block->rows * block->stride; at++) {
            g_assert_true(isfinite(block->expected[at]) && isfinite(block->spread[at]));
            for (size_t j = 0; j < G_N_ELEMENTS(scores); j++)
                g_assert_true(scores[j][at] >= 0 && scores[j][at] <= 1);
        }
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/clouddet/ignores/the-future", test_the_future);
    g_test_add_func("/clouddet/ignores/other-columns", test_other_columns);
    g_test_add_func("/clouddet/ignores/vector-width", test_vector_width);
    g_test_add_func("/clouddet/ignores/cuts-and-saved-state", test_cuts_and_saved_state);
    g_test_add_func("/clouddet/ignores/scale-and-offset", test_scale_and_offset);
    g_test_add_func("/clouddet/foreign-state-is-refused", test_foreign_state_is_refused);
    g_test_add_func("/clouddet/results-are-bounded", test_results_are_bounded_at_every_window);
    return g_test_run();
}
