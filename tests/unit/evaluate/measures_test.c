#include "base/random.h"
#include "evaluate/measures.h"

enum { CELLS = 400 };

static FsCurves by_definition(const float *scores, const bool *labels)
{
    double wins = 0, pairs = 0, precisions = 0, labelled = 0;
    for (size_t i = 0; i < CELLS; i++) {
        if (!labels[i])
            continue;
        double as_high = 0, right = 0;
        for (size_t j = 0; j < CELLS; j++) {
            as_high += scores[j] >= scores[i];
            right += scores[j] >= scores[i] && labels[j];
            pairs += !labels[j];
            wins += labels[j] ? 0 : (scores[i] > scores[j]) + 0.5 * (scores[i] == scores[j]);
        }
        precisions += right / as_high;
        labelled++;
    }
    return (FsCurves){.roc_auc = wins / pairs, .average_precision = precisions / labelled};
}

static void test_areas_against_definitions(void)
{
    FsRandom random = fs_random_new(1);
    for (uint64_t round = 0; round < 60; round++) {
        float scores[CELLS];
        bool labels[CELLS];
        /* Few levels make many ties. */
        double levels = round % 3 ? (double)(round % 5) : 1e6;
        for (size_t i = 0; i < CELLS; i++) {
            labels[i] = i < 2 ? i == 0 : fs_random_below(&random, 60) < round;
            scores[i] = (float)floor(levels * (fs_random_uniform(&random) + 0.3 * labels[i]));
        }
        FsCurves found = {0}, expected = by_definition(scores, labels);
        fs_curves_add(&found, scores, labels, CELLS);
        g_assert_cmpfloat_with_epsilon(found.roc_auc, expected.roc_auc, 1e-12);
        g_assert_cmpfloat_with_epsilon(found.average_precision, expected.average_precision, 1e-12);
        double under_curve = 0;
        for (size_t i = 0; i < FS_CURVE_POINTS; i++)
            under_curve += found.true_positive_rate[i] / FS_CURVE_POINTS;
        g_assert_cmpfloat_with_epsilon(under_curve, expected.roc_auc, 0.01);
    }
}

static void test_one_class_is_left_out(void)
{
    FsCurves curves = {0};
    fs_curves_add(&curves, (float[]){0, 1}, (bool[]){true, true}, 2);
    fs_curves_add(&curves, (float[]){0, 1}, (bool[]){false, false}, 2);
    g_assert_cmpuint(curves.nodes, ==, 0);
}

static void test_matching_incidents(void)
{
    static const bool labels[CELLS] = {[20] = true, [30] = true, [41] = true};
    static const struct {
        guint count;
        FsSpan spans[2];
        size_t found;
        double false_incidents;
    } cases[] = {
        {0, {{0, 0}}, 0, 0},
        {1, {{17, 17}}, 1, 0},
        {1, {{16, 16}}, 0, 1},
        {2, {{20, 20}, {41, 44}}, 2, 0},
        {2, {{20, 20}, {30, 30}}, 1, 0.25},
        {1, {{41, 244}}, 1, 2},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GArray) incidents = g_array_new(false, false, sizeof(FsSpan));
        g_array_append_vals(incidents, cases[i].spans, cases[i].count);
        FsMatches matches = {0};
        fs_matches_add(&matches, incidents, labels, CELLS);
        g_assert_cmpuint(matches.ranges, ==, 2);
        g_assert_cmpuint(matches.found, ==, cases[i].found);
        g_assert_cmpfloat(matches.false_incidents, ==, cases[i].false_incidents);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/measures/areas", test_areas_against_definitions);
    g_test_add_func("/measures/one-class", test_one_class_is_left_out);
    g_test_add_func("/measures/matching", test_matching_incidents);
    return g_test_run();
}
