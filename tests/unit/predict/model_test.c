/* PREPARE's model, against small cases that are worked out exactly. */
#include "predict/model.h"

#include "base/random.h"
#include "predict/vote.h"

#define assert_near(actual, expected) g_assert_cmpfloat_with_epsilon(actual, expected, 1e-5)

/* Its pairs go on as follows:   0 1 -> 2, 2, 1     1 2 -> 1, 1     2 1 -> 0, 0
 *                               1 0 -> 1, 1        1 1 -> 0
 * and its single bins:          0 -> 1, 1, 1       1 -> 2, 0, 2, 0, 1, 0      2 -> 1, 1 */
static const uint8_t wave[] = {0, 1, 2, 1, 0, 1, 2, 1, 0, 1, 1, 0};

static void forecast_wave(int order, int previous, int current, FsChances ahead[3])
{
    bool follows[G_N_ELEMENTS(wave)];
    for (size_t i = 0; i < G_N_ELEMENTS(wave); i++)
        follows[i] = i > 0;
    FsChain chain;
    fs_chain_train(&chain, wave, follows, G_N_ELEMENTS(wave), order);
    fs_chain_forecast(&chain, previous, current, 3, ahead, 1);
}

static void assert_chances(FsChances chances, double first, double second, double third)
{
    const double expected[FS_BINS] = {first, second, third};
    for (int bin = 0; bin < FS_BINS; bin++)
        assert_near(chances.of[bin], expected[bin]);
}

/* From 0 1 there are two paths: 2 1 0 with a chance of 2/3, and 1 0 1 with 1/3. */
static void test_two_dependent_chain(void)
{
    FsChances ahead[3];
    forecast_wave(2, 0, 1, ahead);
    assert_chances(ahead[0], 0, 1 / 3.0, 2 / 3.0);
    assert_chances(ahead[1], 1 / 3.0, 2 / 3.0, 0);
    assert_chances(ahead[2], 2 / 3.0, 1 / 3.0, 0);
    forecast_wave(2, 2, 1, ahead);
    assert_chances(ahead[0], 1, 0, 0);
}

/* Bin 1 goes to (1/2, 1/6, 1/3), and the others go to bin 1. So two steps on, the chances are
 * 1/6 (1/2, 1/6, 1/3) + (0, 5/6, 0), and three on, 31/36 (1/2, 1/6, 1/3) + (0, 5/36, 0). */
static void test_simple_chain(void)
{
    FsChances ahead[3];
    forecast_wave(1, 0, 1, ahead);
    assert_chances(ahead[0], 1 / 2.0, 1 / 6.0, 1 / 3.0);
    assert_chances(ahead[1], 1 / 12.0, 31 / 36.0, 1 / 18.0);
    assert_chances(ahead[2], 31 / 72.0, 61 / 216.0, 31 / 108.0);
}

static void test_unseen_states(void)
{
    FsChances ahead[3];
    forecast_wave(2, 7, 1, ahead);
    assert_chances(ahead[0], 1 / 2.0, 1 / 6.0, 1 / 3.0);
    forecast_wave(2, 1, 9, ahead);
    assert_near(ahead[2].of[9], 1);
}

static void test_chain_does_not_cross_gap(void)
{
    FsChain chain;
    FsChances next;
    fs_chain_train(&chain, (uint8_t[]){0, 0, 2, 2}, (bool[]){false, true, false, true}, 4, 2);
    fs_chain_forecast(&chain, 0, 0, 1, &next, 1);
    assert_chances(next, 1, 0, 0);
}

/* Given the class, B and C always agree, and C says nothing more of A than B does. A bin's chance
 * alone is 0.98 of its share of the class plus 0.02/16. With a parent, it is 0.7 of its share of
 * the rows with that parent, plus 0.3 of its chance alone. For A = B = C = 1:
 *
 *          abnormal                                 normal
 *   A      0.98 * 2/2 + 0.00125      = 0.98125      0.98 * 2/4 + 0.00125      = 0.49125
 *   B | A  0.7 * 2/2 + 0.3 * 0.98125 = 0.994375     0.7 * 1/2 + 0.3 * 0.24625 = 0.423875
 *   C | B  0.7 * 2/2 + 0.3 * 0.98125 = 0.994375     0.7 * 1/1 + 0.3 * 0.24625 = 0.773875 */
static void test_tan(void)
{
    const uint8_t bins[3][6] = {{0, 0, 1, 1, 1, 1}, {0, 0, 0, 1, 1, 1}, {0, 0, 0, 1, 1, 1}};
    FsTanNode nodes[3];
    FsTan tan = {.count = 3, .nodes = nodes};
    fs_tan_train(&tan, (const uint8_t *)bins, (bool[]){false, false, false, false, true, true}, 6);
    g_assert_cmpuint(nodes[1].parent, ==, 0);
    g_assert_cmpuint(nodes[2].parent, ==, 1);

    const double impacts[] = {log(0.98125 / 0.49125), log(0.994375 / 0.423875),
                              log(0.994375 / 0.773875)};
    FsChances chances[] = {{{0, 1}}, {{0, 1}}, {{0, 1}}};
    for (size_t i = 0; i < 3; i++)
        assert_near(fs_tan_impact(&tan, chances, i), impacts[i]);
    assert_near(fs_tan_log_odds(&tan, chances),
                log(2 / 4.0) + impacts[0] + impacts[1] + impacts[2]);

    /* A = 0 was never abnormal, and a bin that neither class has seen counts for nothing. */
    chances[0] = (FsChances){{0.25F, 0.5F, 0.25F}};
    assert_near(fs_tan_impact(&tan, chances, 0), log(0.00125 / 0.49125) / 4 + impacts[0] / 2);
}

static void test_k_of_w(void)
{
    const char *warnings = "1101001111000", *confirmed = "0001000011100";
    uint32_t votes = 0;
    for (size_t i = 0; warnings[i]; i++)
        g_assert_cmpint(fs_vote(&votes, warnings[i] == '1', 3, 4), ==, confirmed[i] == '1');
}

enum { ROWS = 400, WIDTH = 3, STEPS = 24 };

/* Noise, a value that climbs to 100 again and again and is abnormal from 90, and a constant. */
static FsModel *train_on_climbs(void)
{
    FsRandom random = fs_random_new(1);
    float rows[ROWS][WIDTH];
    FsExample examples[ROWS];
    for (int row = 0; row < ROWS; row++) {
        rows[row][0] = (float)fs_random_normal(&random);
        rows[row][1] = (float)(row % 100);
        rows[row][2] = 7;
        examples[row] = (FsExample){rows[row], row % 100 >= 90, row % 100 > 0};
    }
    return fs_model_train(examples, ROWS, (uint32_t[]){1, 0, 2}, WIDTH, 2);
}

static float odds_at(FsModel *model, float value, size_t step)
{
    const float row[] = {0, value, 7};
    return fs_model_foresee(model, row, row, STEPS)[step];
}

static void test_foresees_climb(void)
{
    g_autoptr(FsModel) model = train_on_climbs();
    g_assert_cmpfloat(odds_at(model, 10, STEPS), <, 0);
    g_assert_cmpfloat(odds_at(model, 84, 0), <, 0);
    g_assert_cmpfloat(odds_at(model, 84, STEPS), >, 0);
    uint32_t causes[WIDTH];
    g_assert_cmpuint(fs_model_explain(model, STEPS, causes, WIDTH), >=, 1);
    g_assert_cmpuint(causes[0], ==, 1);
}

static void test_values_outside_range(void)
{
    g_autoptr(FsModel) model = train_on_climbs();
    float highest = odds_at(model, 99, 1), lowest = odds_at(model, 0, 1);
    g_assert_cmpfloat(odds_at(model, 1e30F, 1), ==, highest);
    g_assert_cmpfloat(odds_at(model, -INFINITY, 1), ==, lowest);
    g_assert_cmpfloat(odds_at(model, NAN, 1), <, 0);
    const float wild[] = {0, 99, INFINITY};
    g_assert_cmpfloat(fs_model_foresee(model, wild, wild, STEPS)[1], ==, highest);
}

static void test_needs_both_classes(void)
{
    const FsExample examples[] = {{(float[]){1}, false, false}, {(float[]){2}, false, true}};
    g_assert_null(fs_model_train(examples, 2, (uint32_t[]){0}, 1, 2));
}

static void test_same_bits_at_every_width(void)
{
    const char *widths[] = {"4", "8", "16"};
    float odds[G_N_ELEMENTS(widths)][STEPS + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
        g_setenv("FORESTALL_LANES", widths[i], true);
        g_autoptr(FsModel) model = train_on_climbs();
        for (size_t step = 0; step <= STEPS; step++)
            odds[i][step] = odds_at(model, 70, step);
        g_assert_cmpmem(odds[i], sizeof odds[i], odds[0], sizeof odds[0]);
    }
    g_unsetenv("FORESTALL_LANES");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/chain/two-dependent", test_two_dependent_chain);
    g_test_add_func("/chain/simple", test_simple_chain);
    g_test_add_func("/chain/unseen-states", test_unseen_states);
    g_test_add_func("/chain/does-not-cross-gap", test_chain_does_not_cross_gap);
    g_test_add_func("/tan/worked-case", test_tan);
    g_test_add_func("/vote/k-of-w", test_k_of_w);
    g_test_add_func("/model/foresees-climb", test_foresees_climb);
    g_test_add_func("/model/values-outside-range", test_values_outside_range);
    g_test_add_func("/model/needs-both-classes", test_needs_both_classes);
    g_test_add_func("/model/same-bits-at-every-width", test_same_bits_at_every_width);
    return g_test_run();
}
