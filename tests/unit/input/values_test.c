#include <math.h>
#include <string.h>

#include "input/number_column.h"
#include "input/splitter.h"

static void append_digits(GString *text, GRand *random, int count)
{
    /* Runs of 0 and 9 lie near the places where rounding turns. */
    int usual = g_rand_int_range(random, 0, 4);
    for (int i = 0; i < count; i++)
        g_string_append_c(text, usual < 2 && g_rand_int_range(random, 0, 6) > 0
                                    ? "09"[usual]
                                    : (char)('0' + g_rand_int_range(random, 0, 10)));
}

static void append_number(GString *text, GRand *random)
{
    if (g_rand_int_range(random, 0, 4) == 0)
        g_string_append_c(text, '-');
    uint64_t odd =
        ((uint64_t)g_rand_int(random) << 21 ^ g_rand_int(random)) | UINT64_C(1) << 53 | 1;
    int shape = g_rand_int_range(random, 0, 6);
    if (shape == 0) { /* halfway between two doubles */
        g_string_append_printf(text, "%.*Lf", g_rand_int_range(random, 0, 7),
                               ldexpl((long double)odd, g_rand_int_range(random, -6, 12)));
    } else if (shape == 1) { /* as near to halfway as its digits allow */
        g_string_append_printf(text, "%.*Lg", g_rand_int_range(random, 16, 24),
                               ldexpl((long double)odd, g_rand_int_range(random, -70, 0)));
    } else {
        int whole = g_rand_int_range(random, 0, 14);
        append_digits(text, random, whole);
        if (whole == 0 || shape > 2) {
            g_string_append_c(text, '.');
            append_digits(text, random, g_rand_int_range(random, whole == 0, 26 - whole));
        }
        if (shape == 5)
            g_string_append_printf(text, "e%d", g_rand_int_range(random, -40, 40));
    }
}

static FsText make_window(const char *lines, char **buffer)
{
    size_t length = strlen(lines);
    *buffer = g_malloc0(length + 2 * FS_TEXT_MARGIN);
    return (FsText){"t", memcpy(*buffer + FS_TEXT_MARGIN, lines, length), length, 1,
                    .is_last = true};
}

/* Cuts two-column rows as a table would, and reads the second. */
static size_t read_column(const char *lines, int lanes, char grouping, double *values)
{
    g_autofree char *buffer = NULL;
    FsText text = make_window(lines, &buffer);
    g_autoptr(FsSplitter) splitter = fs_splitter_new(';');
    FsRows rows;
    g_assert_true(fs_splitter_cut(splitter, &text, 2, 2, SIZE_MAX, &rows, NULL));
    FsNumbers numbers = fs_numbers_new(lanes, ';', grouping);
    return fs_numbers_read(&numbers, &rows, 1, values);
}

static void test_values_are_strtods(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int round = 0; round < (g_test_thorough() ? 200000 : 600); round++) {
        double expected[500], values[500];
        size_t count = (size_t)g_rand_int_range(random, 1, G_N_ELEMENTS(values));
        g_autoptr(GString) text = g_string_new(NULL);
        for (size_t row = 0; row < count; row++) {
            g_string_append(text, round % 4 == 0 ? "7;\"" : round % 2 ? "7;\t" : "7;");
            size_t start = text->len;
            append_number(text, random);
            expected[row] = g_ascii_strtod(text->str + start, NULL);
            g_string_append(text, round % 4 == 0 ? "\"" : "");
            g_string_append(text, round % 3 ? "\n" : "\r\n");
        }
        bool by_comma = round % 5 == 0;
        if (by_comma)
            g_strdelimit(text->str, ".", ',');
        for (int lanes = 4; lanes <= fs_cpu_lanes(); lanes *= 2) {
            g_assert_cmpuint(read_column(text->str, lanes, by_comma ? '.' : 0, values), ==, count);
            g_assert_cmpmem(values, count * sizeof *values, expected, count * sizeof *values);
        }
    }
}

static void test_only_numbers_pass(void)
{
    static const char *const cells[] = {".",
                                        "-.",
                                        "1.2.3",
                                        "1..2",
                                        "1-2",
                                        "--1",
                                        "1e",
                                        "e5",
                                        "0x10",
                                        "1 2",
                                        "12a",
                                        "1:2",
                                        "1/2",
                                        "- 1",
                                        "1\xb2",
                                        "12,34.5",
                                        "1,234,56",
                                        "1.234.5",
                                        "0,123.5",
                                        "1,234 567",
                                        "10.100.200.201",
                                        "a2345678901234567890123.5"};
    for (size_t i = 0; i < G_N_ELEMENTS(cells); i++)
        for (int lanes = 4; lanes <= fs_cpu_lanes(); lanes *= 2) {
            g_autofree char *text = g_strdup_printf("0;1\n0;%s\n0;2\n", cells[i]);
            double values[3];
            g_assert_cmpuint(read_column(text, lanes, 0, values), ==, 1);
        }
}

static void test_missing_cells(void)
{
    for (int lanes = 4; lanes <= fs_cpu_lanes(); lanes *= 2) {
        double values[9];
        g_assert_cmpuint(
            read_column("0;\n0; \n0;-\n0;NA\n0;null\r\n0;\r\n0;-Inf\n0;1e999\n0;+2,5\n", lanes, 0,
                        values),
            ==, 9);
        for (int row = 0; row < 8; row++)
            g_assert_true(isnan(values[row]));
        g_assert_cmpfloat(values[8], ==, 2.5);
    }
}

static char *spell_cells(const char *lines, size_t most)
{
    g_autofree char *buffer = NULL;
    FsText text = make_window(lines, &buffer);
    g_autoptr(FsSplitter) splitter = fs_splitter_new(';');
    GString *out = g_string_new(NULL);
    for (FsRows rows; text.length > 0 && fs_splitter_cut(splitter, &text, 3, 3, most, &rows, NULL);)
        for (size_t at = 0; at < rows.count * rows.width; at++) {
            FsCell cell = fs_rows_cell(&rows, at / rows.width, at % rows.width);
            g_string_append_printf(out, "%d<%.*s>", (int)fs_rows_line(&rows, at / rows.width),
                                   (int)cell.length, cell.text);
        }
    return g_string_free(out, false);
}

/* The copying cut, which leaves quotes to libcsv, is the reference. */
static void test_quotes_in_place_agree_with_libcsv(void)
{
    static const char *const cells[] = {
        "1",          "",         "abc",         "\"1,5\"",
        "\"\"",       "\"a;b\"",  "\" x \"",     "\"2024-03-04 10:30:00\"",
        "\"a\"\"b\"", "\"a\nb\"", "d{id=\"a\"}", " \"a;\"",
        "\"a\"b",     "\""};
    g_autoptr(GRand) random = g_rand_new_with_seed(5);
    for (int round = 0; round < 3000; round++) {
        enum { SIMPLE_CELLS = 8 };
        g_autoptr(GString) text = g_string_new(NULL);
        for (int left = 3 * g_rand_int_range(random, 1, 30); left-- > 0;) {
            int choice = g_rand_int_range(random, 0, 30) ? SIMPLE_CELLS : G_N_ELEMENTS(cells);
            g_string_append(text, left % 3 == 2 ? "0" : cells[g_rand_int_range(random, 0, choice)]);
            g_string_append(text, left % 3 ? ";" : round % 2 ? "\n" : "\r\n");
        }
        g_autofree char *in_place = spell_cells(text->str, SIZE_MAX),
                        *copied = spell_cells(text->str, 100);
        g_assert_cmpstr(in_place, ==, copied);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/values_are_strtods", test_values_are_strtods);
    g_test_add_func("/only_numbers_pass", test_only_numbers_pass);
    g_test_add_func("/missing_cells", test_missing_cells);
    g_test_add_func("/quotes_in_place_agree_with_libcsv", test_quotes_in_place_agree_with_libcsv);
    return g_test_run();
}
