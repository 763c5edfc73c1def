#include "predict/smoother.h"

#include <glib.h>
#include <stdlib.h>
#include <string.h>

#include "base/random.h"

static int compare(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

static float plain_median(const float *values, size_t count)
{
    float sorted[FS_LONGEST_MEDIAN];
    memcpy(sorted, values, count * sizeof *values);
    qsort(sorted, count, sizeof *sorted, compare);
    return sorted[count / 2];
}

static void test_is_plain_median(void)
{
    FsRandom random = fs_random_new(1);
    for (int lag = 0; lag <= FS_LONGEST_LAG; lag++) {
        FsSmoother smoother = {0};
        float values[300];
        for (size_t i = 0; i < G_N_ELEMENTS(values); i++) {
            bool has_ties = i / 100 == 1;
            values[i] =
                has_ties ? (float)fs_random_below(&random, 3) : (float)fs_random_normal(&random);
            size_t count = MIN(i + 1, 2 * (size_t)lag + 1);
            g_assert_cmpfloat(fs_smoother_add(&smoother, lag, values[i], true), ==,
                              plain_median(values + i + 1 - count, count));
            g_assert_cmpfloat(fs_smoother_raw(&smoother, lag, (int)count - 1), ==,
                              values[i + 1 - count]);
        }
    }
}

static void test_holds_over_few_missing_values(void)
{
    enum { LAG = 3 };
    FsSmoother smoother = {0};
    for (int i = 0; i < 10; i++)
        fs_smoother_add(&smoother, LAG, 5, true);
    for (int i = 0; i <= LAG; i++)
        g_assert_cmpfloat(fs_smoother_add(&smoother, LAG, NAN, true), ==, 5);
    g_assert_true(isnan(fs_smoother_add(&smoother, LAG, NAN, true)));
    g_assert_cmpfloat(fs_smoother_add(&smoother, LAG, 9, true), ==, 9);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/smoother/is-plain-median", test_is_plain_median);
    g_test_add_func("/smoother/holds-over-few-missing-values", test_holds_over_few_missing_values);
    return g_test_run();
}
