#include "simulate/simulation.h"

#include "base/time.h"

enum { METRICS = FS_SIM_NAMED_METRICS + 2, CELLS_PER_HOUR = 12, CELLS_PER_DAY = 288 };
enum { WEB_NODE = 0, BATCH_NODE = 24, CPU = FS_SIM_CPU_PERCENT };

static FsSimLayout layout_of(int64_t nodes, bool bursty)
{
    FsSimOptions options = fs_sim_default_options();
    options.nodes = nodes;
    options.metrics = METRICS;
    options.bursty = bursty;
    return fs_sim_layout(&options);
}

static double value_at(const FsSimNode *node, int64_t cell, int metric)
{
    double values[METRICS];
    g_assert_true(fs_sim_sample(node, cell, values));
    return values[metric];
}

static double hour_mean(const FsSimNode *node, int day, int hour)
{
    double sum = 0;
    for (int cell = 0; cell < CELLS_PER_HOUR; cell++)
        sum += value_at(node, day * CELLS_PER_DAY + hour * CELLS_PER_HOUR + cell, CPU);
    return sum / CELLS_PER_HOUR;
}

/* The second difference, which removes the slow load, scaled to noise units. */
static double jitter(const FsSimNode *node, int64_t cell, int metric)
{
    double bend = 2 * value_at(node, cell + 1, metric) - value_at(node, cell, metric) -
                  value_at(node, cell + 2, metric);
    return bend / sqrt(6) / fs_sim_noise(node, metric);
}

typedef struct {
    double variance, kurtosis, clustering, with_other_metric, with_other_node;
} Noise;

static Noise measure_noise(bool bursty)
{
    enum { DRAWS = 6000, OTHER_METRIC = 3 };
    FsSimLayout layout = layout_of(120, bursty);
    FsSimNode node = fs_sim_healthy_node(&layout, WEB_NODE);
    FsSimNode peer = fs_sim_healthy_node(&layout, WEB_NODE + 1);
    Noise noise = {0};
    double mean_size = 0, before = 0;
    for (int64_t cell = 0; cell < 4 * DRAWS; cell += 4) {
        double now = jitter(&node, cell, CPU);
        noise.variance += now * now / DRAWS;
        noise.kurtosis += pow(now, 4) / DRAWS;
        noise.clustering += fabs(now * before) / DRAWS;
        noise.with_other_metric += now * jitter(&node, cell, OTHER_METRIC) / DRAWS;
        noise.with_other_node += now * jitter(&peer, cell, CPU) / DRAWS;
        mean_size += fabs(now) / DRAWS;
        before = now;
    }
    noise.kurtosis /= noise.variance * noise.variance;
    noise.clustering /= mean_size * mean_size;
    return noise;
}

static void test_normal_noise(void)
{
    Noise noise = measure_noise(false);
    g_assert_cmpfloat_with_epsilon(noise.variance, 1, 0.06);
    g_assert_cmpfloat_with_epsilon(noise.kurtosis, 3, 0.25);
    g_assert_cmpfloat_with_epsilon(noise.clustering, 1, 0.03);
    g_assert_cmpfloat_with_epsilon(noise.with_other_metric, 0.36, 0.05);
    g_assert_cmpfloat_with_epsilon(noise.with_other_node, 0, 0.05);
}

static void test_bursty_noise(void)
{
    Noise noise = measure_noise(true);
    g_assert_cmpfloat_with_epsilon(sqrt(noise.variance), 1, 0.25);
    g_assert_cmpfloat(noise.kurtosis, >, 6);
    g_assert_cmpfloat(noise.clustering, >, 1.15);
}

static void test_days_weeks_and_jobs(void)
{
    FsSimLayout layout = layout_of(120, false);
    FsSimNode web = fs_sim_healthy_node(&layout, WEB_NODE);
    FsSimNode batch = fs_sim_healthy_node(&layout, BATCH_NODE);
    for (int monday = 0; monday < 21; monday += 7) {
        g_assert_cmpfloat(hour_mean(&web, monday, 14), >, 2 * hour_mean(&web, monday, 4));
        g_assert_cmpfloat(hour_mean(&web, monday + 5, 14), <, 0.85 * hour_mean(&web, monday, 14));
    }
    for (int day = 0; day < 21; day++)
        g_assert_cmpfloat(hour_mean(&batch, day, 2), >, 1.5 * hour_mean(&batch, day, 6));
}

static void test_values_stay_in_range(void)
{
    FsSimLayout layout = layout_of(60, true);
    for (int64_t index = 0; index < layout.options.nodes; index++) {
        FsSimNode node = fs_sim_healthy_node(&layout, index);
        double values[METRICS];
        int at_a_bound = 0;
        for (int64_t cell = 0; cell < 1000; cell++) {
            fs_sim_sample(&node, cell, values);
            for (int metric = 0; metric < METRICS; metric++) {
                double ceiling = fs_sim_metric(metric)->ceiling;
                g_assert_true(values[metric] >= 0 && values[metric] <= ceiling);
                at_a_bound += values[metric] == 0 || values[metric] == ceiling;
            }
        }
        g_assert_cmpint(at_a_bound, <, 20);
    }
}

static void test_every_node_has_its_own_name_and_place(void)
{
    const int64_t sizes[] = {1, 11, 23, 24, 120, 121, 1999, 8000};
    for (size_t size = 0; size < G_N_ELEMENTS(sizes); size++) {
        FsSimLayout layout = layout_of(sizes[size], false);
        g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
        for (int64_t index = 0; index < sizes[size]; index++) {
            FsSimNode node = fs_sim_healthy_node(&layout, index);
            FsSimNames names = fs_sim_names(&node);
            g_assert_true(g_hash_table_add(seen, g_strdup(names.node)));
            g_assert_cmpint(index, >=, fs_sim_first_node(&layout, node.cluster));
            g_assert_cmpint(index, <, fs_sim_first_node(&layout, node.cluster + 1));
        }
    }
}

static void test_a_million_nodes_branch_by_hundreds(void)
{
    FsSimLayout layout = layout_of(1000000, false);
    FsSimNode last = fs_sim_healthy_node(&layout, 999999);
    FsSimNames names = fs_sim_names(&last);
    g_assert_cmpstr(names.datacenter, ==, "dc-100");
    g_assert_cmpstr(names.node, ==, "api-2000-100");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/healthy/normal-noise", test_normal_noise);
    g_test_add_func("/healthy/bursty-noise", test_bursty_noise);
    g_test_add_func("/healthy/days-weeks-and-jobs", test_days_weeks_and_jobs);
    g_test_add_func("/healthy/range", test_values_stay_in_range);
    g_test_add_func("/healthy/names", test_every_node_has_its_own_name_and_place);
    g_test_add_func("/healthy/million", test_a_million_nodes_branch_by_hundreds);
    return g_test_run();
}
