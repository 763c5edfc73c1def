#include <math.h>

#include "agent/gauge.h"

#define SLO(name, program)                                                                         \
    "[slo " name "]\nprogram = " program "\nabove = 5\ntimeout = 1m\ntargets = t\n"

static void a_slow_source_holds_up_no_other_and_is_given_once(void)
{
    g_autoptr(GPtrArray) sections =
        fs_sections_parse("gauges",
                          SLO("stuck", "sleep 60") SLO("slow", "sh -c 'sleep 0.3 && echo 2'")
                              SLO("quick", "echo 3") "[target t]\ncgroup = t\n",
                          NULL);
    g_autoptr(FsAgentConfig) config = fs_agent_config_read(sections, NULL);
    int64_t start = g_get_monotonic_time();
    FsGauges *gauges = fs_gauges_start(config);
    int slow = 0, quick = 0;
    while (slow < 3) {
        const FsSloReading *readings = fs_gauges_read(gauges, 0.02);
        g_assert_true(isnan(readings[0].value));
        slow += readings[1].value == 2;
        quick += readings[2].value == 3;
    }
    g_assert_cmpint(g_get_monotonic_time() - start, >=, 900000);
    g_assert_cmpint(quick, >, slow);
    fs_gauges_stop(gauges);
    g_assert_cmpint(g_get_monotonic_time() - start, <, 30000000);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    /* GLib makes a lock at its first error, by atomics that ThreadSanitizer cannot see. */
    g_error_free(g_error_new_literal(G_FILE_ERROR, 0, "first"));
    g_test_add_func("/agent-gauge/a-slow-source-holds-up-no-other-and-is-given-once",
                    a_slow_source_holds_up_no_other_and_is_given_once);
    return g_test_run();
}
