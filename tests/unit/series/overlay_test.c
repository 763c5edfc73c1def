#include "base/error.h"
#include "base/random.h"
#include "series/overlay.h"

enum { MOMENTS = 12, METRICS = 3, ROUNDS = 500 };

static const char *const metrics[METRICS] = {"a", "b", "c"};

/* Sets `cells` to its samples by metric and time. Neighbouring series may share their times. */
static FsNode *draw_node(FsRandom *random, size_t count, double cells[METRICS][MOMENTS])
{
    static const double choices[] = {0, -0.0, 1, NAN};
    FsNode *node = fs_node_new("node", "", "");
    FsTime *times = NULL;
    size_t rows = 0;
    for (size_t i = 0; i < (size_t)METRICS * MOMENTS; i++)
        cells[i / MOMENTS][i % MOMENTS] = NAN;
    for (size_t i = 0; i < count; i++) {
        if (!times || fs_random_below(random, 2)) {
            times = fs_node_keep(node, g_new(FsTime, MOMENTS));
            rows = 0;
            for (FsTime time = (FsTime)fs_random_below(random, MOMENTS); time < MOMENTS;
                 time += 1 + (FsTime)fs_random_below(random, 3))
                times[rows++] = time;
        }
        double *values = fs_node_keep(node, g_new(double, MOMENTS));
        for (size_t row = 0; row < rows; row++)
            cells[i][times[row]] = values[row] = choices[fs_random_below(random, row ? 4 : 3)];
        g_array_append_val(node->series, ((FsSeries){metrics[i], "", rows, times, values}));
    }
    return node;
}

static bool is_same(double a, double b)
{
    return isnan(a) ? isnan(b) : a == b && signbit(a) == signbit(b);
}

static double value_at(const FsSeries *series, FsTime time)
{
    size_t place = fs_series_find(series, time);
    return place < series->count && series->times[place] == time ? series->values[place] : NAN;
}

static void test_added_samples_win(void)
{
    FsRandom random = fs_random_new(1);
    for (int round = 0; round < ROUNDS; round++) {
        double before[METRICS][MOMENTS], after[METRICS][MOMENTS];
        size_t known = 1 + round % METRICS, given = 1 + round / METRICS % METRICS;
        g_autoptr(FsNode) node = draw_node(&random, known, before);
        g_autoptr(FsNode) added = draw_node(&random, given, after);
        FsChanges changes, expected = {.earliest = INT64_MAX};
        g_assert_true(fs_node_overlay(node, added, &changes, NULL));
        g_assert_cmpuint(node->series->len, ==, MAX(known, given));
        for (size_t i = 0; i < MAX(known, given); i++) {
            for (FsTime time = 0; time < MOMENTS; time++) {
                double value = isnan(after[i][time]) ? before[i][time] : after[i][time];
                g_assert_true(
                    is_same(value_at(&g_array_index(node->series, FsSeries, i), time), value));
                if (!is_same(value, before[i][time]))
                    expected.samples++, expected.earliest = MIN(expected.earliest, time);
            }
        }
        g_assert_cmpuint(changes.samples, ==, expected.samples);
        g_assert_cmpint(changes.earliest, ==, expected.earliest);
        g_assert_cmpint(changes.new_series, ==, given > known);
    }
}

static FsNode *node_in(const char *unit)
{
    static const FsTime time = 0;
    static const double value = 1;
    FsNode *node = fs_node_new("node", "", "");
    g_array_append_val(node->series, ((FsSeries){"sent", unit, 1, &time, &value}));
    return node;
}

static void test_units(void)
{
    g_autoptr(FsNode) node = node_in(""), bare = node_in("");
    g_autoptr(FsNode) small = node_in("kB"), large = node_in("MB");
    g_autoptr(GError) error = NULL;
    FsChanges changes;
    g_assert_true(fs_node_overlay(node, small, &changes, NULL) && changes.new_unit);
    g_assert_true(fs_node_overlay(node, bare, &changes, NULL) && !changes.new_unit);
    g_assert_cmpstr(g_array_index(node->series, FsSeries, 0).unit, ==, "kB");
    g_assert_false(fs_node_overlay(node, large, &changes, &error));
    g_assert_error(error, FS_ERROR, FS_ERROR_INPUT);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/overlay/added-samples-win", test_added_samples_win);
    g_test_add_func("/overlay/units", test_units);
    return g_test_run();
}
