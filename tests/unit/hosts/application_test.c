#include "hosts/application.h"

#include "base/time.h"

static double run_until(FsApplication *application, int64_t time)
{
    double worst = 0;
    while (application->time < time) {
        fs_application_run_second(application);
        worst = MAX(worst, application->latency_ms);
    }
    return worst;
}

static FsAppFault fault_of(const FsApplication *application, size_t index)
{
    return g_array_index(application->faults, FsAppFault, index);
}

static void test_only_faults_violate_slo(void)
{
    for (uint64_t seed = 1; seed <= 6; seed++) {
        g_autoptr(FsApplication) application =
            fs_application_new(seed % 2 ? FS_THREE_TIER : FS_STREAM, seed, FS_MIXED_FAULTS, 3);
        for (size_t i = 0; i < application->faults->len; i++) {
            FsAppFault fault = fault_of(application, i);
            g_assert_cmpint(fault.kind, ==, i);
            g_assert_cmpfloat(run_until(application, fault.start), <, application->slo_ms);
            g_assert_cmpfloat(run_until(application, fault.end), >, application->slo_ms);
            run_until(application, fault.end + FS_MINUTE);
        }
        g_assert_cmpfloat(run_until(application, fs_application_duration(application)), <,
                          application->slo_ms);
    }
}

static void test_gradual_faults_differ_in_rate(void)
{
    g_autoptr(FsApplication) application = fs_application_new(FS_STREAM, 1, FS_LEAK, 50);
    int64_t shortest = INT64_MAX, longest = 0;
    for (size_t i = 0; i < application->faults->len; i++) {
        FsAppFault fault = fault_of(application, i);
        g_assert_cmpuint(fault.part, ==, fault_of(application, 0).part);
        shortest = MIN(shortest, fault.bite - fault.start);
        longest = MAX(longest, fault.bite - fault.start);
    }
    g_assert_cmpint(shortest, >=, 5 * FS_MINUTE);
    g_assert_cmpint(longest, <=, 30 * FS_MINUTE);
    g_assert_cmpint(longest, >, 3 * shortest);
}

static bool is_prevented(FsFaultKind kind, FsResource resource)
{
    g_autoptr(FsApplication) application = fs_application_new(FS_THREE_TIER, 1, kind, 1);
    FsAppFault fault = fault_of(application, 0);
    application->parts[fault.part].limit[resource] *= 3;
    return run_until(application, fault.bite + FS_MINUTE) < application->slo_ms;
}

static void test_only_right_resource_helps(void)
{
    for (FsFaultKind kind = FS_LEAK; kind < FS_MIXED_FAULTS; kind++) {
        g_assert_cmpint(is_prevented(kind, FS_MEMORY), ==, kind == FS_LEAK);
        g_assert_cmpint(is_prevented(kind, FS_CPU), ==, kind != FS_LEAK);
    }
}

static double worst_of_hour(uint64_t seed)
{
    g_autoptr(FsApplication) application = fs_application_new(FS_STREAM, seed, FS_LEAK, 0);
    return run_until(application, FS_HOUR);
}

static void test_seed_decides_run(void)
{
    g_assert_cmpfloat(worst_of_hour(1), ==, worst_of_hour(1));
    g_assert_cmpfloat(worst_of_hour(1), !=, worst_of_hour(2));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/application/only-faults-violate-slo", test_only_faults_violate_slo);
    g_test_add_func("/application/gradual-faults-differ-in-rate",
                    test_gradual_faults_differ_in_rate);
    g_test_add_func("/application/only-right-resource-helps", test_only_right_resource_helps);
    g_test_add_func("/application/seed-decides-run", test_seed_decides_run);
    return g_test_run();
}
