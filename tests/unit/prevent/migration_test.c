#include "fleet.h"

/* Host a is full, and all its machines want more CPU. */
static Fleet *on_a_full_host(size_t count)
{
    Fleet *fleet = fleet_new(count);
    fleet->capacity[0][FS_CPU] = (double)count;
    for (size_t i = 0; i < count; i++) {
        fleet->machines[i].bounds.may_migrate = true;
        starve(&fleet->machines[i], FS_CPU);
    }
    return fleet;
}

static void migrates_if_the_host_lacks_room_and_then_scales(void)
{
    g_autoptr(Fleet) fleet = on_a_full_host(1);
    fleet->capacity[1][FS_CPU] = 100;
    g_assert_cmpstr(fleet_await(fleet, FS_MIGRATE).decision.host, ==, "c");
    fleet_await(fleet, FS_GRANT);
    g_assert_cmpint(fleet->machines->host, ==, 2);
}

static void migrates_if_scaling_fails(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    fleet->machines->bounds.may_migrate = fleet->machines->refuses = true;
    starve(fleet->machines, FS_CPU);
    fleet_await(fleet, FS_MIGRATE);
    g_assert_cmpint(fleet_count(fleet, FS_GRANT), >, 0);
}

static void old_refusals_are_no_reason_to_migrate(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    fleet->machines->bounds.may_migrate = fleet->machines->refuses = true;
    starve(fleet->machines, FS_CPU);
    fleet_await(fleet, FS_GRANT);
    fleet_await(fleet, FS_GRANT);
    soothe(fleet->machines);
    fleet->machines->refuses = false;
    fleet_run(fleet, AN_HOUR);
    starve(fleet->machines, FS_CPU);
    fleet_await(fleet, FS_AT_CEILING);
    g_assert_cmpint(fleet_count(fleet, FS_MIGRATE), ==, 0);
}

static void assert_stays(Fleet *fleet, FsDecisionKind notice)
{
    fleet_run(fleet, AN_HOUR);
    g_assert_cmpint(fleet_count(fleet, FS_MIGRATE), ==, 0);
    g_assert_cmpint(fleet_count(fleet, notice), ==, 1);
}

static void migration_is_a_separate_opt_in(void)
{
    g_autoptr(Fleet) fleet = on_a_full_host(1);
    fleet->machines->bounds.may_migrate = false;
    assert_stays(fleet, FS_NO_ROOM);
}

static void never_migrates_where_nothing_is_gained(void)
{
    g_autoptr(Fleet) fleet = on_a_full_host(1);
    fleet->machines->bounds.most[FS_CPU] = 1;
    assert_stays(fleet, FS_AT_CEILING);
}

static void with_all_hosts_full_says_that_no_move_helps(void)
{
    g_autoptr(Fleet) fleet = on_a_full_host(1);
    fleet->capacity[1][FS_CPU] = 1;
    fleet->capacity[2][FS_MEMORY] = 0.9;
    assert_stays(fleet, FS_NO_ROOM);
}

static void leaves_a_host_on_which_it_waits_for_a_processor(void)
{
    g_autoptr(Fleet) fleet = on_a_full_host(1);
    fleet->machines->demand[FS_CPU] = 0.1;
    fleet->machines->waiting = 0.9;
    g_assert_cmpfloat(fleet_await(fleet, FS_MIGRATE).decision.after, ==, 1);
}

static void obeys_the_allowed_hosts(void)
{
    g_autoptr(Fleet) fleet = on_a_full_host(1);
    fleet->machines->bounds.hosts = (char *[]){"a", "b", NULL};
    fleet->capacity[1][FS_CPU] = 100;
    g_assert_cmpstr(fleet_await(fleet, FS_MIGRATE).decision.host, ==, "b");
}

static void obeys_anti_affinity_even_for_moves_at_once(void)
{
    g_autoptr(Fleet) fleet = on_a_full_host(5);
    fleet->policy.options.most_moves = 5;
    for (int i = 0; i < 5; i++)
        fleet->machines[i].bounds.group = "replicas";
    fleet_run(fleet, 100);
    g_assert_cmpint(fleet_count(fleet, FS_MIGRATE), ==, 2);
    g_assert_cmpstr(fleet_find(fleet, FS_MIGRATE, 0)->decision.host, !=,
                    fleet_find(fleet, FS_MIGRATE, 1)->decision.host);
}

static void room_excludes_moves_in_flight_when_1000_alarm_together(void)
{
    g_autoptr(Fleet) fleet = on_a_full_host(1000);
    fleet->policy.options.most_moves = 1000;
    fleet->capacity[1][FS_MEMORY] = fleet->capacity[2][FS_MEMORY] = 15;
    fleet->seconds_to_move = 2 * WINDOW;
    fleet_run(fleet, 60);
    g_assert_cmpint(fleet_count(fleet, FS_MIGRATE), ==, 30);
    for (int host = 0; host < HOSTS; host++)
        g_assert_cmpfloat(fleet_free(fleet, host, FS_MEMORY), >=, 0);
}

static void no_move_back_within_the_cooldown(void)
{
    g_autoptr(Fleet) fleet = on_a_full_host(1);
    double first = fleet_await(fleet, FS_MIGRATE).time;
    fleet->capacity[0][FS_CPU] = 100;
    fleet->capacity[1][FS_CPU] = fleet->capacity[2][FS_CPU] = 1;
    g_assert_cmpfloat(fleet_await(fleet, FS_MIGRATE).time - first, >=, MOVE_COOLDOWN);
}

static void the_grant_after_a_move_needs_a_reading_of_the_slo(void)
{
    g_autoptr(Fleet) fleet = on_a_full_host(1);
    fleet_await(fleet, FS_MIGRATE);
    fleet->machines->alarm = (FsAlarm){.is_judged = false};
    fleet_run(fleet, 100);
    g_assert_cmpint(fleet_count(fleet, FS_GRANT), ==, 0);
}

static void a_move_has_a_deadline_and_a_lost_one_holds_up_no_other(void)
{
    g_autoptr(Fleet) fleet = on_a_full_host(2);
    fleet->seconds_to_move = INFINITY;
    Event move = fleet_await(fleet, FS_MIGRATE);
    soothe(&fleet->machines[move.decision.ward - fleet->wards]);
    g_assert_cmpfloat(fleet_await(fleet, FS_ABORT_MOVE).time, ==, move.time + DEADLINE + INTERVAL);
    g_assert_cmpint(fleet_count(fleet, FS_MIGRATE), ==, 1);
    g_assert_true(fleet_await(fleet, FS_MIGRATE).decision.ward != move.decision.ward);
    fleet_run(fleet, AN_HOUR);
    g_assert_cmpint(fleet_count(fleet, FS_MIGRATE), ==, 2);
    g_assert_cmpint(fleet_count(fleet, FS_MOVE_OVERDUE), ==, 2);
    g_assert_cmpint(fleet_count(fleet, FS_MOVE_LOST), ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/migration/migrates-if-the-host-lacks-room-and-then-scales",
                    migrates_if_the_host_lacks_room_and_then_scales);
    g_test_add_func("/migration/migrates-if-scaling-fails", migrates_if_scaling_fails);
    g_test_add_func("/migration/old-refusals-are-no-reason-to-migrate",
                    old_refusals_are_no_reason_to_migrate);
    g_test_add_func("/migration/migration-is-a-separate-opt-in", migration_is_a_separate_opt_in);
    g_test_add_func("/migration/never-migrates-where-nothing-is-gained",
                    never_migrates_where_nothing_is_gained);
    g_test_add_func("/migration/with-all-hosts-full-says-that-no-move-helps",
                    with_all_hosts_full_says_that_no_move_helps);
    g_test_add_func("/migration/leaves-a-host-on-which-it-waits-for-a-processor",
                    leaves_a_host_on_which_it_waits_for_a_processor);
    g_test_add_func("/migration/obeys-the-allowed-hosts", obeys_the_allowed_hosts);
    g_test_add_func("/migration/obeys-anti-affinity-even-for-moves-at-once",
                    obeys_anti_affinity_even_for_moves_at_once);
    g_test_add_func("/migration/room-excludes-moves-in-flight-when-1000-alarm-together",
                    room_excludes_moves_in_flight_when_1000_alarm_together);
    g_test_add_func("/migration/no-move-back-within-the-cooldown",
                    no_move_back_within_the_cooldown);
    g_test_add_func("/migration/the-grant-after-a-move-needs-a-reading-of-the-slo",
                    the_grant_after_a_move_needs_a_reading_of_the_slo);
    g_test_add_func("/migration/a-move-has-a-deadline-and-a-lost-one-holds-up-no-other",
                    a_move_has_a_deadline_and_a_lost_one_holds_up_no_other);
    return g_test_run();
}
