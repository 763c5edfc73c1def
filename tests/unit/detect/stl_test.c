#include "detect/stl.h"

#include <stdio.h>

#include "period_signals.h"
#include "stl_reference.h"

/* For windows with a range of about 1. */
static const double VECTOR_TOLERANCE = 1e-4, STATSMODELS_TOLERANCE = 1e-5;

/* Fits `input` in one lane, with unrelated windows in the others. */
static FsStl *fit_in_lane(const Reference *input, FsStlSpans spans, int lane)
{
    FsStl *stl = fs_stl_new(input->count);
    for (int at = 0; at < input->count * stl->lanes; at++) {
        int i = at / stl->lanes;
        gboolean ours = at % stl->lanes == lane;
        stl->value[at] = ours ? input->value[i] : sine(at, 17);
        stl->present[at] = stl->weight[at] = ours ? input->present[i] : 1;
    }
    fs_stl_fit(stl, spans);
    return stl;
}

static void check_every_width(const Reference *expected, FsStlSpans spans, double tolerance)
{
    FsStl *widest = fit_in_lane(expected, spans, 0);
    FOR_EACH_WIDTH(lanes)
    {
        FsStl *stl = fit_in_lane(expected, spans, lanes - 1);
        for (int i = 0, at = lanes - 1; i < expected->count; i++, at += lanes) {
            g_assert_cmpfloat_with_epsilon(stl->trend[at], expected->trend[i], tolerance);
            g_assert_cmpfloat_with_epsilon(stl->season[at], expected->season[i], tolerance);
            g_assert_cmpfloat(stl->trend[at], ==, widest->trend[i * widest->lanes]);
            g_assert_cmpfloat(stl->season[at], ==, widest->season[i * widest->lanes]);
        }
        fs_stl_free(stl);
    }
    fs_stl_free(widest);
}

static gboolean read_case(FILE *file, Reference *stl, FsStlSpans *spans)
{
    if (fscanf(file, "%d %d %d %d %d", &stl->count, &spans->period, &spans->seasonal, &spans->trend,
               &spans->low_pass) != 5)
        return FALSE;
    for (int i = 0; i < stl->count; i++) {
        int read = fscanf(file, "%lf %lf %lf", &stl->value[i], &stl->trend[i], &stl->season[i]);
        g_assert_cmpint(read, ==, 3);
        stl->present[i] = stl->weight[i] = 1;
    }
    return TRUE;
}

static void test_matches_statsmodels(void)
{
    FILE *file = fopen(FS_TEST_DATA "/stl/statsmodels.txt", "r");
    g_assert_nonnull(file);
    static Reference theirs, ours;
    FsStlSpans spans;
    int cases = 0;
    for (; read_case(file, &theirs, &spans); cases++) {
        ours = theirs;
        reference_fit(&ours, spans);
        for (int i = 0; i < ours.count; i++) {
            g_assert_cmpfloat_with_epsilon(ours.trend[i], theirs.trend[i], STATSMODELS_TOLERANCE);
            g_assert_cmpfloat_with_epsilon(ours.season[i], theirs.season[i], STATSMODELS_TOLERANCE);
        }
        check_every_width(&theirs, spans, VECTOR_TOLERANCE);
    }
    g_assert_cmpint(cases, ==, 8);
    fclose(file);
}

static void test_matches_the_reference(void)
{
    static const int counts[] = {6, 14, 15, 51, 64, 169, MOST_POINTS};
    static Reference stl;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (size_t c = 0; c < G_N_ELEMENTS(counts); c++) {
        stl.count = counts[c];
        for (int period = 0; period <= stl.count / 2; period += 3 + period * period / 60) {
            double missing = g_rand_boolean(random) ? 0.2 : 0;
            for (int i = 0; i < stl.count; i++) {
                stl.value[i] = 0.3 * sine(i, period ? period : 500) + 0.05 * gaussian(random);
                stl.present[i] = stl.weight[i] = g_rand_double(random) >= missing;
            }
            FsStlSpans spans = fs_stl_spans(period, stl.count);
            reference_fit(&stl, spans);
            check_every_width(&stl, spans, VECTOR_TOLERANCE);
        }
    }
}

static void test_spans_are_the_papers(void)
{
    FsStlSpans daily = fs_stl_spans(24, 169), weekly = fs_stl_spans(7, 51);
    g_assert_cmpmem(&daily, sizeof daily, (&(FsStlSpans){24, 15, 41, 25}), sizeof daily);
    g_assert_cmpmem(&weekly, sizeof weekly, (&(FsStlSpans){7, 15, 11, 7}), sizeof weekly);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/stl/matches-statsmodels", test_matches_statsmodels);
    g_test_add_func("/stl/matches-the-reference", test_matches_the_reference);
    g_test_add_func("/stl/spans-are-the-papers", test_spans_are_the_papers);
    return g_test_run();
}
