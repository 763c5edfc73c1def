#include "base/number.h"

#include <float.h>
#include <glib.h>
#include <string.h>

#include "base/random.h"

enum { DRAWS = 50000 };

typedef char *(*Writer)(char *out, double value, int precision);

/* The buffer has just the promised size, so that AddressSanitizer sees a byte too many. */
static char *written(Writer write, double value, int precision)
{
    g_autofree char *text = g_malloc(FS_NUMBER_TEXT_SIZE);
    return g_strndup(text, (size_t)(write(text, value, precision) - text));
}

static void assert_writes(Writer write, double value, int precision, const char *expected)
{
    g_autofree char *text = written(write, value, precision);
    g_assert_cmpstr(text, ==, expected);
}

static double draw_value(FsRandom *random, double least_power, double most_power)
{
    double size = pow(10, fs_random_between(random, least_power, most_power));
    return fs_random_below(random, 2) ? size : -size;
}

static void test_examples(void)
{
    assert_writes(fs_number_write_fixed, 12.5, 3, "12.5");
    assert_writes(fs_number_write_fixed, 99.996, 2, "100");
    assert_writes(fs_number_write_fixed, -0.001, 2, "0");
    assert_writes(fs_number_write_fixed, -0.05, 2, "-0.05");
    assert_writes(fs_number_write_fixed, 1e300, 2, "1e+300");
    assert_writes(fs_number_write, 0, 6, "0");
    assert_writes(fs_number_write, 1234567.8, 3, "1234568");
    assert_writes(fs_number_write, 0.00123456, 3, "0.00123");
    assert_writes(fs_number_write, 1.5e-9, 3, "1.5e-09");
    assert_writes(fs_number_write, NAN, 3, "nan");
    assert_writes(fs_number_write, -INFINITY, 3, "-inf");
}

/* Up to 10 digits: further on, the rounding of value x 10^decimals can tip the last one. */
static void test_fixed_matches_printf(void)
{
    FsRandom random = fs_random_new(1);
    for (int draw = 0; draw < DRAWS; draw++) {
        int decimals = (int)fs_random_below(&random, 16);
        double value = draw_value(&random, -decimals, 10 - decimals);
        g_autofree char *expected = g_strdup_printf("%.*f", decimals, value);
        char *end = expected + strlen(expected);
        while (decimals > 0 && end[-1] == '0')
            end--;
        end[end[-1] == '.' ? -1 : 0] = '\0';
        assert_writes(fs_number_write_fixed, value, decimals, expected);
    }
}

static void test_significant_digits_match_printf(void)
{
    FsRandom random = fs_random_new(2);
    for (int draw = 0; draw < DRAWS; draw++) {
        int digits = 1 + (int)fs_random_below(&random, 10);
        double value = draw_value(&random, -8, digits - 0.1);
        g_autofree char *expected = g_strdup_printf("%.*g", digits, value);
        assert_writes(fs_number_write, value, digits, expected);
    }
}

static void test_any_size_reads_back(void)
{
    FsRandom random = fs_random_new(3);
    for (int draw = 0; draw < DRAWS; draw++) {
        int digits = 1 + (int)fs_random_below(&random, 15);
        double reach = draw % 2 ? 20 : 300;
        double value = draw_value(&random, -reach, reach);
        g_autofree char *text = written(fs_number_write, value, digits);
        double bound = 0.5 * pow(10, 1 - digits) + 2 * DBL_EPSILON;
        g_assert_cmpfloat(fabs(g_ascii_strtod(text, NULL) / value - 1), <=, bound);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/number/examples", test_examples);
    g_test_add_func("/number/fixed-matches-printf", test_fixed_matches_printf);
    g_test_add_func("/number/digits-match-printf", test_significant_digits_match_printf);
    g_test_add_func("/number/any-size-reads-back", test_any_size_reads_back);
    return g_test_run();
}
