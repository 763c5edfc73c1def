/* A fleet reads the same however it is laid out, and damage to its files never crashes. */
#include "fixture.h"

enum { NODES = 5, METRICS = 3, STEPS = 4000, ROWS = NODES * STEPS };

/* NaN now and then, but never at the first step, which sets the order of the series. */
static double value_at(int node, int metric, int step)
{
    int mixed = (step * 7919 + node * 104729 + metric * 31) % 100003;
    return step > 0 && mixed % 17 == 0 ? NAN : mixed / 8.0 - 900;
}

static char *spell_fleet(void)
{
    GString *out = g_string_new(NULL);
    for (int node = 0; node < NODES; node++)
        for (int metric = 0; metric < METRICS; metric++) {
            g_string_append_printf(out, "n%d m%d", node, metric);
            for (int step = 0; step < STEPS; step++)
                if (!isnan(value_at(node, metric, step)))
                    g_string_append_printf(out, " %d=%.15g", step * 60,
                                           value_at(node, metric, step));
            g_string_append_c(out, '\n');
        }
    return g_string_free(out, false);
}

/* Writes wide.csv, long.csv and a file for each node. Row r is node r % NODES. */
static void write_fleet(const int *rows)
{
    g_autoptr(GString) wide = g_string_new("time,node,m0,m1,m2\n");
    g_autoptr(GString) tall = g_string_new("node,time,metric,value\n");
    GString *own[NODES];
    for (int node = 0; node < NODES; node++)
        own[node] = g_string_new("time,m0,m1,m2\n");
    for (const int *row = rows; row < rows + ROWS; row++) {
        int node = *row % NODES, step = *row / NODES;
        char time[FS_TIME_TEXT_SIZE];
        g_string_append_printf(wide, step % 1500 ? "%d,n%d" : "%d,\"n%d\"", step * 60, node);
        g_string_append_printf(own[node], "%d", step * 60);
        for (int metric = 0; metric < METRICS; metric++) {
            double value = value_at(node, metric, step);
            const char *end = metric == METRICS - 1 ? "\n" : "";
            g_string_append_printf(wide, ",%.3f%s", value, end);
            g_string_append_printf(own[node], ",%.3f%s", value, end);
            g_string_append_printf(tall, "n%d,%s,m%d,%.3f\n", node, fs_time_format(step * 60, time),
                                   metric, value);
        }
    }
    put("wide.csv", wide->str);
    put("long.csv", tall->str);
    for (int node = 0; node < NODES; node++) {
        g_autofree char *path = g_strdup_printf("2024/n%d.csv", node);
        put(path, own[node]->str);
        g_string_free(own[node], true);
    }
    pack("fleet.zip",
         LIST("2024/n0.csv", "2024/n1.csv", "2024/n2.csv", "2024/n3.csv", "2024/n4.csv"));
    pack("long.csv.gz", LIST("long.csv"));
}

static void test_layouts_orders_and_budgets(void)
{
    g_autofree char *expected = spell_fleet();
    g_autofree int *rows = g_new0(int, ROWS);
    g_autoptr(GRand) random = g_rand_new_with_seed(3);
    enum { BY_TIME, BY_NODE, NEWEST_FIRST, SHUFFLED };
    for (int order = BY_TIME; order <= SHUFFLED; order++) {
        for (int i = 0; i < ROWS; i++) {
            int other = order == SHUFFLED ? g_rand_int_range(random, 0, i + 1) : i;
            rows[i] = rows[other];
            rows[other] = order == BY_NODE        ? i % STEPS * NODES + i / STEPS
                          : order == NEWEST_FIRST ? ROWS - 1 - i
                                                  : i;
        }
        write_fleet(rows);
        for (const char *const *source =
                 LIST("wide.csv", "long.csv", "long.csv.gz", "2024", "fleet.zip");
             *source; source++) {
            expect_with(LIST(*source), (FsInputOptions){.threads = 1}, expected);
            expect_with(LIST(*source), (FsInputOptions){.threads = 3, .memory_budget = 400000},
                        expected);
        }
    }
}

static void test_damaged_files(void)
{
    static const char *const seeds[] = {
        "Title\ntime;host;cpu [%];state\r\n13/01/2024 10:00:00;a;1,5;ok\r\n02/01/2024 "
        "10:00:00;b;2;\"x\ny\"\r\n",
        "timestamp,node,metric,device,value\n2024-10-27T02:00:00,a,m,sda,1e3\n"
        "2024-10-27T02:00:00,a,m,sdb,-0.25\n2024-10-27T03:00:00,a,m,sda,NA\n",
        "date\ttime\tcpu\tv\n2024-01-01\t10:00\t0\t1\n2024-01-01\t10:00\t1\t2\n",
        "t,a,b\n1700000000.5,1,2\n1700000001,12345678901234567890.5,3\n1700000001,4,5\n",
    };
    static const char telling[] = "\n\r\t ,;\"#-./:0129eTZ[]\0\xff\xc3";
    g_autoptr(GRand) random = g_rand_new_with_seed(4);
    g_autoptr(GTimeZone) zone = g_time_zone_new_identifier("CET-1CEST,M3.5.0,M10.5.0/3");
    int rounds = g_test_thorough() ? 200000 : 3000, refused = 0;
    for (int round = 0; round < rounds; round++) {
        g_autoptr(GString) text = g_string_new(seeds[round % G_N_ELEMENTS(seeds)]);
        for (int edits = g_rand_int_range(random, 1, 5); edits > 0; edits--) {
            int at = g_rand_int_range(random, 0, (int)text->len);
            if (g_rand_boolean(random))
                g_string_erase(text, at, 1);
            if (g_rand_boolean(random))
                g_string_insert_c(text, at, telling[g_rand_int_range(random, 0, sizeof telling)]);
        }
        put_bytes("t.csv", text->str, (gssize)text->len);
        g_autofree char *result =
            read_with(LIST("t.csv"), (FsInputOptions){.zone = round % 3 ? zone : NULL});
        g_assert_true(g_utf8_validate(result, -1, NULL));
        g_assert_true(!g_str_has_prefix(result, "error") ||
                      g_str_has_prefix(result, "error: t.csv:"));
        refused += g_str_has_prefix(result, "error");
    }
    g_assert_true(refused > rounds / 10 && refused < rounds * 9 / 10);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    ADD_TEST(layouts_orders_and_budgets);
    ADD_TEST(damaged_files);
    return g_test_run();
}
