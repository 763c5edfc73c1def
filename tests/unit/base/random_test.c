#include "base/random.h"

#include <glib.h>

enum { DRAWS = 200000 };

static void test_known_sequence(void)
{
    FsRandom random = {0};
    g_assert_cmphex(fs_random_next(&random), ==, 0xe220a8397b1dcdaf);
    g_assert_cmphex(fs_random_next(&random), ==, 0x6e789e6aa1b965f4);
}

static void test_even_spread(void)
{
    enum { BINS = 10 };
    FsRandom random = fs_random_new(1);
    int uniform[BINS] = {0}, whole[BINS] = {0};
    for (int draw = 0; draw < DRAWS; draw++) {
        double value = fs_random_between(&random, -3, 7);
        g_assert_true(value >= -3 && value < 7);
        uniform[(int)(value + 3)]++;
        whole[fs_random_below(&random, BINS)]++;
    }
    for (int bin = 0; bin < BINS; bin++) {
        g_assert_cmpfloat_with_epsilon(uniform[bin] / (double)DRAWS, 0.1, 0.003);
        g_assert_cmpfloat_with_epsilon(whole[bin] / (double)DRAWS, 0.1, 0.003);
    }
}

static void test_normal_distribution(void)
{
    for (int limit = -3; limit <= 3; limit++) {
        FsRandom random = fs_random_new(2);
        int below = 0;
        for (int draw = 0; draw < DRAWS; draw++)
            below += fs_random_normal(&random) < limit;
        double share = erfc(-limit / M_SQRT2) / 2;
        g_assert_cmpfloat_with_epsilon(below / (double)DRAWS, share,
                                       4 * sqrt(share * (1 - share) / DRAWS));
    }
}

static void test_neighbouring_forks_are_unrelated(void)
{
    FsRandom parent = fs_random_new(3);
    double product = 0;
    for (uint64_t key = 0; key < DRAWS; key++) {
        FsRandom one = fs_random_fork(parent, key), next = fs_random_fork(parent, key + 1);
        product += fs_random_normal(&one) * fs_random_normal(&next);
    }
    g_assert_cmpfloat_with_epsilon(product / DRAWS, 0, 0.01);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/random/known-sequence", test_known_sequence);
    g_test_add_func("/random/even-spread", test_even_spread);
    g_test_add_func("/random/normal-distribution", test_normal_distribution);
    g_test_add_func("/random/forks", test_neighbouring_forks_are_unrelated);
    return g_test_run();
}
