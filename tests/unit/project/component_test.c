#include <math.h>

#include "project/project.h"
#include "reference.h"

static void test_matches_scikit_learn(void)
{
    g_autoptr(GArray) tables = read_tables("pca.txt", 12);
    for (size_t first = 0; first < tables->len; first += 4) {
        const Table *series = &g_array_index(tables, Table, first);
        g_autofree double *component = g_new(double, series->columns);
        g_autofree double *loadings = g_new(double, series->rows);
        double share =
            fs_first_component(series->values, series->rows, series->columns, component, loadings);
        for (size_t at = 0; at < series->columns; at++)
            g_assert_cmpfloat_with_epsilon(component[at], series[1].values[at], 1e-5);
        for (size_t i = 0; i < series->rows; i++)
            g_assert_cmpfloat_with_epsilon(loadings[i], series[2].values[i], 1e-6);
        g_assert_cmpfloat_with_epsilon(share, series[3].values[0], 1e-6);
    }
}

static void test_gaps(void)
{
    const double series[] = {1, NAN, -1, 0, 2, NAN, -2, NAN, NAN, NAN, NAN, NAN};
    double component[4], loadings[3];
    g_assert_cmpfloat_with_epsilon(fs_first_component(series, 3, 4, component, loadings), 1, 1e-9);
    g_assert_cmpfloat_with_epsilon(component[0], sqrt(2.5), 1e-9);
    g_assert_true(isnan(component[1]));
    g_assert_cmpfloat_with_epsilon(component[3], 0, 1e-9);
    g_assert_cmpfloat_with_epsilon(loadings[1], 1 / sqrt(2.5), 1e-9);
    g_assert_cmpfloat_with_epsilon(loadings[2], 0, 1e-9);
}

static void test_tied_axes(void)
{
    const double series[] = {1, -1, 1, -1, 1, 1, -1, -1};
    double component[4], loadings[2];
    g_assert_cmpfloat_with_epsilon(fs_first_component(series, 2, 4, component, loadings), 0.5,
                                   1e-9);
    g_assert_cmpfloat_with_epsilon(hypot(loadings[0], loadings[1]), 1, 1e-9);
}

static void test_one_series(void)
{
    const double series[] = {-1, 0, 1};
    double component[3], loading;
    g_assert_cmpfloat_with_epsilon(fs_first_component(series, 1, 3, component, &loading), 1, 1e-9);
    g_assert_cmpfloat_with_epsilon(loading, 1, 1e-9);
    g_assert_cmpfloat_with_epsilon(component[0], -sqrt(1.5), 1e-9);
}

static void test_nothing_varies(void)
{
    const double series[4] = {0};
    double component[2], loadings[2];
    g_assert_cmpfloat(fs_first_component(series, 2, 2, component, loadings), ==, 0);
    g_assert_cmpfloat(component[1], ==, 0);
    g_assert_cmpfloat(loadings[0], >, 0);
    g_assert_cmpfloat(fs_first_component(NULL, 2, 0, NULL, loadings), ==, 0);
    g_assert_cmpfloat(fs_first_component(NULL, 0, 2, component, NULL), ==, 0);
    g_assert_true(isnan(component[0]));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/component/matches-scikit-learn", test_matches_scikit_learn);
    g_test_add_func("/component/gaps", test_gaps);
    g_test_add_func("/component/tied-axes", test_tied_axes);
    g_test_add_func("/component/one-series", test_one_series);
    g_test_add_func("/component/nothing-varies", test_nothing_varies);
    return g_test_run();
}
