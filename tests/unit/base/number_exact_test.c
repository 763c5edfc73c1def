#include <float.h>
#include <glib.h>

#include "base/number.h"
#include "base/random.h"

static const char *exact(double value, char text[FS_NUMBER_TEXT_SIZE + 1])
{
    *fs_number_write_exact(text, value) = '\0';
    return text;
}

static void test_short_numbers_stay_short(void)
{
    static const char *const cases[] = {
        "0",
        "-0",
        "1",
        "-17.51",
        "0.1",
        "0.000001",
        "1e+300",
        "4503599627370495",
        "0.30000000000000004",
    };
    char text[FS_NUMBER_TEXT_SIZE + 1];
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++)
        g_assert_cmpstr(exact(g_ascii_strtod(cases[i], NULL), text), ==, cases[i]);
}

static void assert_reads_back(double value)
{
    char text[FS_NUMBER_TEXT_SIZE + 1];
    double back = g_ascii_strtod(exact(value, text), NULL);
    g_assert_cmpmem(&back, sizeof back, &value, sizeof value);
}

static void test_any_number_reads_back(void)
{
    for (int power = -1074; power < 1024; power++) {
        assert_reads_back(ldexp(1, power));
        assert_reads_back(-nextafter(ldexp(1, power), 0));
    }
    assert_reads_back(DBL_MAX);
    FsRandom random = fs_random_new(1);
    for (int round = 0; round < 20000; round++) {
        double whole = (double)(fs_random_next(&random) >> round % 64);
        assert_reads_back(whole / pow(10, (double)fs_random_below(&random, 20)));
        assert_reads_back(ldexp(fs_random_between(&random, -1, 1), round % 2090 - 1070));
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/number/exact/short", test_short_numbers_stay_short);
    g_test_add_func("/number/exact/any", test_any_number_reads_back);
    return g_test_run();
}
