#include <math.h>

#include "hosts/libvirt_balloon.h"

static const double MIB = 1 << 20, START = 1e9;

/* A guest that leaves 40 MiB out of its total, and uses 100 MiB more. */
static FsBalloonReport report_of(double size, double size_as_known, double second)
{
    return (FsBalloonReport){.size = size * MIB,
                             .total = (size_as_known - 40) * MIB,
                             .usable = (size_as_known - 140) * MIB,
                             .updated = START + second,
                             .period = 1};
}

static double used(FsBalloon *balloon, FsBalloonReport report, double second)
{
    double values[FS_MEASURES] = {[FS_MEMORY_USED] = NAN};
    fs_balloon_interpret(balloon, &report, START + second, values);
    return values[FS_MEMORY_USED] / MIB;
}

static void test_a_grant_is_not_taken_for_use(void)
{
    FsBalloon balloon = {0};
    g_assert_cmpfloat(used(&balloon, report_of(256, 256, 0), 0), ==, 140);
    g_assert_cmpfloat(used(&balloon, report_of(384, 256, 0), 0.5), ==, 140);
    g_assert_cmpfloat(used(&balloon, report_of(384, 300, 1), 1), ==, 140);
    for (int second = 2; second < 5; second++)
        g_assert_cmpfloat(used(&balloon, report_of(384, 384, second), second), ==, 140);
}

static void test_use_is_unknown_until_it_settles(void)
{
    FsBalloon balloon = {0};
    g_assert_true(isnan(used(&balloon, report_of(256, 256, -60), 0)));
    g_assert_true(isnan(used(&balloon, report_of(384, 300, 1), 1)));
    g_assert_cmpfloat(used(&balloon, report_of(384, 384, 3), 3), ==, 140);
    g_assert_true(isnan(used(&(FsBalloon){0}, report_of(256, 512, 0), 1)));
}

static void test_a_balloon_that_deflates_itself(void)
{
    FsBalloon balloon = {0};
    FsBalloonReport report = report_of(256, 256, 0);
    report.deflates_itself = true;
    report.total = 472 * MIB;
    g_assert_cmpfloat(used(&balloon, report, 0), ==, 140);
    report.size += 128 * MIB;
    g_assert_true(isnan(used(&balloon, report, 0.5)));
    report.usable += 128 * MIB;
    report.updated += 2;
    g_assert_cmpfloat(used(&balloon, report, 2), ==, 140);
}

static void test_stale_reports_are_missing(void)
{
    FsBalloon balloon = {0};
    FsBalloonReport report = report_of(256, 256, 0);
    g_assert_cmpfloat(used(&balloon, report, 2), ==, 140);
    g_assert_true(isnan(used(&balloon, report, 10)));
    report.period = 0;
    g_assert_true(isnan(used(&balloon, report, 0)));
    report.period = 1;
    report.updated = NAN;
    g_assert_true(isnan(used(&balloon, report, 0)));
}

static void test_the_hosts_clock_may_be_wrong(void)
{
    FsBalloon balloon = {0};
    g_assert_true(isnan(used(&balloon, report_of(256, 256, 600), 0)));
    g_assert_cmpfloat(used(&balloon, report_of(256, 256, 605), 5), ==, 140);
    g_assert_true(isnan(used(&balloon, report_of(256, 256, 605), 10)));
}

static void test_the_limit_leads_the_guest(void)
{
    const FsBalloon asked = {.asked = 400, .asked_from = 200, .asked_until = 30};
    FsBalloon balloon = asked;
    g_assert_cmpfloat(fs_balloon_limit(&balloon, 200, 0), ==, 400);
    g_assert_cmpfloat(fs_balloon_limit(&balloon, 300, 1), ==, 400);
    g_assert_cmpfloat(fs_balloon_limit(&balloon, 400, 2), ==, 400);
    g_assert_cmpfloat(fs_balloon_limit(&balloon, 300, 3), ==, 300);

    balloon = asked;
    g_assert_cmpfloat(fs_balloon_limit(&balloon, 500, 1), ==, 500);
    balloon = asked;
    g_assert_cmpfloat(fs_balloon_limit(&balloon, 200, 31), ==, 200);
}

static void test_shrinking_stops_above_use(void)
{
    g_assert_true(fs_balloon_allows(256 * MIB, 512 * MIB, NAN, NULL));
    g_assert_true(fs_balloon_allows(256 * MIB, 200 * MIB, 140 * MIB, NULL));
    g_assert_false(fs_balloon_allows(256 * MIB, 145 * MIB, 140 * MIB, NULL));
    g_assert_false(fs_balloon_allows(256 * MIB, 255 * MIB, NAN, NULL));
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/balloon/a-grant-is-not-taken-for-use", test_a_grant_is_not_taken_for_use);
    g_test_add_func("/balloon/unknown-until-it-settles", test_use_is_unknown_until_it_settles);
    g_test_add_func("/balloon/deflates-itself", test_a_balloon_that_deflates_itself);
    g_test_add_func("/balloon/stale-reports-are-missing", test_stale_reports_are_missing);
    g_test_add_func("/balloon/the-hosts-clock-may-be-wrong", test_the_hosts_clock_may_be_wrong);
    g_test_add_func("/balloon/the-limit-leads-the-guest", test_the_limit_leads_the_guest);
    g_test_add_func("/balloon/shrinking-stops-above-use", test_shrinking_stops_above_use);
    return g_test_run();
}
