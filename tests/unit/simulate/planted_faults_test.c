#include "simulate/fault.h"

#include "base/time.h"
#include "simulate/csv.h"

enum { MOST_METRICS = 6 };

static void assert_fault_keeps_to_its_span(const FsSimNode *node)
{
    const FsSimFault *fault = node->fault;
    const FsSimLayout *layout = node->layout;
    g_assert_cmpint(2 * fault->first, >=, layout->cells);
    g_assert_cmpint(fault->first, <=, fault->last);
    g_assert_cmpint(fault->last, <, layout->cells);

    FsSimNode healthy = fs_sim_healthy_node(layout, node->index);
    const int64_t outside[] = {0, fault->first - 1, fault->last + 1};
    for (size_t index = 0; index < G_N_ELEMENTS(outside); index++) {
        double with[MOST_METRICS] = {0}, without[MOST_METRICS] = {0};
        g_assert_true(fs_sim_sample(node, outside[index], with));
        g_assert_true(fs_sim_sample(&healthy, outside[index], without));
        g_assert_cmpmem(with, sizeof with, without, sizeof without);
    }
}

static void assert_fault_stands_out(const FsSimNode *node)
{
    double sizes[MOST_METRICS] = {0}, largest = 0;
    fs_sim_fault_measure(node, sizes);
    for (int metric = 0; metric < MOST_METRICS; metric++)
        largest = fmax(largest, sizes[metric]);
    if (node->fault->kind == FS_SIM_STOP)
        g_assert_true(isnan(sizes[0]));
    else
        g_assert_cmpfloat(largest, >, node->fault->kind == FS_SIM_FREEZE ? 0 : 6);
}

/* Returns a bit for each kind that was planted. */
static unsigned check_faults(const FsSimOptions *options, int64_t wanted)
{
    g_autoptr(FsSimulation) simulation = fs_simulation_new(options, wanted);
    g_autoptr(GHashTable) distinct = g_hash_table_new(NULL, NULL);
    unsigned kinds = 0;
    for (int64_t index = 0; index < options->nodes; index++) {
        FsSimNode node = fs_simulation_node(simulation, index);
        if (!node.fault)
            continue;
        assert_fault_keeps_to_its_span(&node);
        assert_fault_stands_out(&node);
        bool first_seen = g_hash_table_add(distinct, (void *)node.fault);
        g_assert_true(first_seen || node.fault->kind == FS_SIM_CLUSTER_EVENT);
        kinds |= 1U << node.fault->kind;
    }
    bool room = fs_simulation_layout(simulation)->cells >= 8;
    g_assert_cmpint(g_hash_table_size(distinct), ==, room ? wanted : 0);
    g_assert_cmpint(fs_simulation_fault_count(simulation), ==, room ? wanted : 0);
    return kinds;
}

static void test_default_fleet_has_every_kind(void)
{
    FsSimOptions options = fs_sim_default_options();
    for (options.seed = 0; options.seed < 20; options.seed++)
        g_assert_cmphex(check_faults(&options, fs_sim_default_faults(options.nodes)), ==,
                        (1U << FS_SIM_FAULT_KINDS) - 1);
}

static void test_any_fleet_gets_its_faults(void)
{
    const int64_t steps[] = {1, 15, 300, 421, FS_HOUR, 2 * FS_HOUR, FS_DAY, FS_WEEK};
    FsRandom random = fs_random_new(1);
    for (uint64_t seed = 0; seed < 200; seed++) {
        FsSimOptions options = {.seed = seed, .bursty = seed % 2};
        options.nodes = 1 + (int64_t)fs_random_below(&random, 50);
        options.metrics = 1 + (int)fs_random_below(&random, MOST_METRICS);
        options.start = (int64_t)fs_random_below(&random, 2000000000);
        options.step = steps[fs_random_below(&random, G_N_ELEMENTS(steps))];
        options.duration = (int64_t)((double)options.step * exp(fs_random_between(&random, 0, 8)));
        check_faults(&options, (int64_t)fs_random_below(&random, (uint64_t)options.nodes + 1));
    }
}

static bool refuse_second_piece(const char *text G_GNUC_UNUSED, size_t size G_GNUC_UNUSED,
                                void *context, GError **error G_GNUC_UNUSED)
{
    int *pieces = context;
    return ++*pieces < 2;
}

static void test_writing_stops_at_the_first_failure(void)
{
    FsSimOptions options = fs_sim_default_options();
    options.nodes = FS_SIM_MOST_NODES;
    options.metrics = FS_SIM_MOST_METRICS;
    g_autoptr(FsSimulation) simulation = fs_simulation_new(&options, 0);
    for (int shape = 0; shape < 4; shape++) {
        int pieces = 0;
        FsSimCsvOptions table = {.long_format = shape & 1, .time_order = shape & 2};
        FsSimSink sink = {refuse_second_piece, &pieces};
        g_assert_false(fs_sim_csv_samples(simulation, table, sink, NULL));
        g_assert_cmpint(pieces, ==, 2);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/faults/every-kind", test_default_fleet_has_every_kind);
    g_test_add_func("/faults/any-fleet", test_any_fleet_gets_its_faults);
    g_test_add_func("/csv/first-failure", test_writing_stops_at_the_first_failure);
    return g_test_run();
}
