#include <glib.h>

#include "base/quantile.h"
#include "base/random.h"

enum { MOST = 200 };

/* The value has at most `rank` below it, and more than that up to it. */
static void test_select_against_counting(void)
{
    FsRandom random = fs_random_new(1);
    for (int round = 0; round < 3000; round++) {
        size_t count = 1 + fs_random_below(&random, MOST), rank = fs_random_below(&random, count);
        uint64_t distinct = 1 + fs_random_below(&random, round % 2 ? 4 : 1000);
        float given[MOST], values[MOST];
        for (size_t i = 0; i < count; i++) {
            uint64_t draw = fs_random_below(&random, distinct);
            values[i] = given[i] = draw == 2 ? INFINITY : (float)draw - 1;
        }
        float found = fs_select(values, count, rank);
        size_t below = 0, up_to = 0;
        for (size_t i = 0; i < count; i++) {
            below += given[i] < found;
            up_to += given[i] <= found;
            g_assert_true(i < rank ? values[i] <= found : values[i] >= found);
        }
        g_assert_true(below <= rank && rank < up_to);
        g_assert_cmpfloat(values[rank], ==, found);
    }
}

static void test_quantile_takes_the_nearest(void)
{
    float values[] = {50, 10, 40, 20, 30};
    g_assert_cmpfloat(fs_quantile(values, 5, 0), ==, 10);
    g_assert_cmpfloat(fs_quantile(values, 5, 0.4), ==, 30);
    g_assert_cmpfloat(fs_quantile(values, 5, 0.8), ==, 40);
    g_assert_cmpfloat(fs_quantile(values, 5, 1), ==, 50);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/quantile/select", test_select_against_counting);
    g_test_add_func("/quantile/nearest", test_quantile_takes_the_nearest);
    return g_test_run();
}
