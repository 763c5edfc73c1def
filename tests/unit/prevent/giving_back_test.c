#include "fleet.h"

/* One machine, at its ceiling and calm again. */
static Fleet *after_a_fault(FsResource resource)
{
    Fleet *fleet = fleet_new(1);
    starve(fleet->machines, resource);
    fleet_await(fleet, FS_AT_CEILING);
    soothe(fleet->machines);
    g_array_set_size(fleet->events, 0);
    return fleet;
}

static void gives_back_in_steps_down_to_the_original(void)
{
    g_autoptr(Fleet) fleet = after_a_fault(FS_MEMORY);
    double calm_from = fleet->now;
    g_assert_cmpfloat(fleet_await(fleet, FS_SHRINK).time, >=, calm_from + HOLD);
    fleet_run(fleet, AN_HOUR);
    g_assert_cmpint(fleet_count(fleet, FS_SHRINK), >, 2);
    g_assert_cmpfloat(fleet->machines->limit[FS_MEMORY], ==, 1);
}

static void never_shrinks_below_use_plus_headroom(void)
{
    g_autoptr(Fleet) fleet = after_a_fault(FS_MEMORY);
    fleet->machines->demand[FS_MEMORY] = 2;
    fleet_run(fleet, AN_HOUR);
    g_assert_cmpfloat(fleet->machines->limit[FS_MEMORY], <, 8);
    g_assert_cmpfloat(fleet->machines->limit[FS_MEMORY], >, 2.2);
}

static void takes_nothing_back_during_an_alert_or_without_readings(void)
{
    g_autoptr(Fleet) fleet = after_a_fault(FS_CPU);
    fleet->machines->alarm.is_open = true;
    fleet_run(fleet, AN_HOUR);
    fleet->machines->alarm = (FsAlarm){.is_judged = false};
    fleet_run(fleet, AN_HOUR);
    fleet->machines->alarm = calm;
    fleet->machines->is_away = true;
    fleet_run(fleet, AN_HOUR);
    fleet->machines->is_away = false;
    fleet_run(fleet, 3);
    g_assert_cmpint(fleet_count(fleet, FS_SHRINK), ==, 0);
}

static void a_shrink_is_undone_within_one_cycle_on_pressure(void)
{
    g_autoptr(Fleet) fleet = after_a_fault(FS_CPU);
    fleet_await(fleet, FS_SHRINK);
    fleet->policy.options.budget = 1;
    fleet->machines->demand[FS_CPU] = 100;
    fleet_step(fleet);
    g_assert_cmpfloat(fleet->machines->limit[FS_CPU], ==, 8);
    double hurt_at = fleet->now;
    soothe(fleet->machines);
    g_assert_cmpfloat(fleet_await(fleet, FS_SHRINK).time, >=, hurt_at + 2 * HOLD);
}

static void a_restore_that_was_held_back_follows_when_allowed(void)
{
    g_autoptr(Fleet) fleet = after_a_fault(FS_CPU);
    fleet_await(fleet, FS_SHRINK);
    fleet->machines->is_held = true;
    fleet->machines->demand[FS_CPU] = 100;
    fleet_run(fleet, 50);
    g_assert_cmpint(fleet_count(fleet, FS_RESTORE), ==, 1);
    g_assert_cmpfloat(fleet->machines->limit[FS_CPU], <, 8);
    fleet->machines->is_held = false;
    fleet_step(fleet);
    g_assert_cmpfloat(fleet->machines->limit[FS_CPU], ==, 8);
}

static void a_shrink_stays_on_trial_when_the_other_limit_is_changed(void)
{
    g_autoptr(Fleet) fleet = after_a_fault(FS_MEMORY);
    fleet_await(fleet, FS_SHRINK);
    fleet->machines->limit[FS_CPU] = 2;
    fleet->machines->demand[FS_MEMORY] = 100;
    fleet_step(fleet);
    g_assert_cmpfloat(fleet->machines->limit[FS_MEMORY], ==, 8);
}

static void refused_shrinks_back_off_and_do_not_delay_relief(void)
{
    g_autoptr(Fleet) fleet = after_a_fault(FS_MEMORY);
    fleet->machines->refuses = fleet->machines->bounds.may_migrate = true;
    double first = fleet_await(fleet, FS_SHRINK).time, second = fleet_await(fleet, FS_SHRINK).time;
    g_assert_cmpfloat(fleet_await(fleet, FS_SHRINK).time - second, >, second - first);
    fleet->machines->refuses = false;
    starve(fleet->machines, FS_CPU);
    fleet_run(fleet, COOLDOWN / INTERVAL);
    g_assert_cmpfloat(fleet->machines->limit[FS_CPU], >, 1);
    g_assert_cmpint(fleet_count(fleet, FS_MIGRATE), ==, 0);
}

static void the_operators_change_wins_and_becomes_the_baseline(void)
{
    g_autoptr(Fleet) fleet = after_a_fault(FS_CPU);
    fleet->machines->limit[FS_CPU] = 3;
    fleet_run(fleet, AN_HOUR);
    g_assert_cmpint(fleet_count(fleet, FS_ADOPTED), ==, 1);
    g_assert_cmpfloat(fleet->machines->limit[FS_CPU], ==, 3);

    fleet->machines->limit[FS_CPU] = 2;
    starve(fleet->machines, FS_CPU);
    double changed_at = fleet->now;
    g_assert_cmpfloat(fleet_await(fleet, FS_GRANT).time, >=, changed_at + HOLD);
    soothe(fleet->machines);
    fleet_run(fleet, AN_HOUR);
    g_assert_cmpfloat(fleet->machines->limit[FS_CPU], ==, 2);
}

static void a_target_made_anew_is_helped_at_once(void)
{
    g_autoptr(Fleet) fleet = after_a_fault(FS_CPU);
    fleet->machines->is_away = true;
    fleet_run(fleet, 5);
    fleet->machines->is_away = false;
    fleet->machines->limit[FS_CPU] = 1;
    starve(fleet->machines, FS_CPU);
    fleet_step(fleet);
    g_assert_cmpint(fleet_count(fleet, FS_RESET), ==, 1);
    g_assert_cmpint(fleet_count(fleet, FS_GRANT), ==, 1);
}

static void a_revert_leaves_the_memory_that_is_in_use(void)
{
    g_autoptr(Fleet) fleet = after_a_fault(FS_MEMORY);
    fleet->machines->demand[FS_MEMORY] = 2;
    fleet->wards->is_to_revert = true;
    fleet_step(fleet);
    g_assert_cmpfloat(fleet->machines->limit[FS_MEMORY], >, 2);
    g_assert_cmpfloat(fleet->machines->limit[FS_MEMORY], <, 3);
    g_assert_cmpint(fleet_count(fleet, FS_IN_USE), ==, 1);
}

static void a_revert_waits_for_the_right_to_act_and_raises_nothing(void)
{
    g_autoptr(Fleet) fleet = after_a_fault(FS_CPU);
    fleet_await(fleet, FS_SHRINK);
    starve(fleet->machines, FS_CPU);
    fleet->wards->is_to_revert = fleet->machines->is_held = true;
    fleet_run(fleet, 10);
    fleet->machines->is_held = false;
    fleet_step(fleet);
    g_assert_cmpfloat(fleet->machines->limit[FS_CPU], ==, 1);
    g_assert_cmpint(fleet_count(fleet, FS_RESTORE), ==, 0);
}

static void cpu_comes_back_soon_after_a_hog_but_memory_does_not(void)
{
    for (FsResource resource = 0; resource < FS_RESOURCES; resource++) {
        g_autoptr(Fleet) fleet = after_a_fault(resource);
        fleet->machines->demand[resource] = 100;
        fleet_run(fleet, 2 * HOLD / INTERVAL);
        soothe(fleet->machines);
        double ended = fleet->now, waited = fleet_await(fleet, FS_SHRINK).time - ended;
        g_assert_cmpfloat(waited, >, fleet->policy.options.burst);
        g_assert_cmpint(2 * waited < HOLD, ==, resource == FS_CPU);
    }
}

static void cpu_that_is_used_in_bursts_is_kept(void)
{
    g_autoptr(Fleet) fleet = after_a_fault(FS_CPU);
    for (int step = 0; step < AN_HOUR; step++) {
        fleet->machines->demand[FS_CPU] = step % 22 < 5 ? 100 : 0.1;
        fleet_step(fleet);
    }
    g_assert_cmpint(fleet_count(fleet, FS_SHRINK), ==, 0);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/giving-back/gives-back-in-steps-down-to-the-original",
                    gives_back_in_steps_down_to_the_original);
    g_test_add_func("/giving-back/never-shrinks-below-use-plus-headroom",
                    never_shrinks_below_use_plus_headroom);
    g_test_add_func("/giving-back/takes-nothing-back-during-an-alert-or-without-readings",
                    takes_nothing_back_during_an_alert_or_without_readings);
    g_test_add_func("/giving-back/a-shrink-is-undone-within-one-cycle-on-pressure",
                    a_shrink_is_undone_within_one_cycle_on_pressure);
    g_test_add_func("/giving-back/a-restore-that-was-held-back-follows-when-allowed",
                    a_restore_that_was_held_back_follows_when_allowed);
    g_test_add_func("/giving-back/a-shrink-stays-on-trial-when-the-other-limit-is-changed",
                    a_shrink_stays_on_trial_when_the_other_limit_is_changed);
    g_test_add_func("/giving-back/refused-shrinks-back-off-and-do-not-delay-relief",
                    refused_shrinks_back_off_and_do_not_delay_relief);
    g_test_add_func("/giving-back/the-operators-change-wins-and-becomes-the-baseline",
                    the_operators_change_wins_and_becomes_the_baseline);
    g_test_add_func("/giving-back/a-target-made-anew-is-helped-at-once",
                    a_target_made_anew_is_helped_at_once);
    g_test_add_func("/giving-back/a-revert-leaves-the-memory-that-is-in-use",
                    a_revert_leaves_the_memory_that_is_in_use);
    g_test_add_func("/giving-back/a-revert-waits-for-the-right-to-act-and-raises-nothing",
                    a_revert_waits_for_the_right_to_act_and_raises_nothing);
    g_test_add_func("/giving-back/cpu-comes-back-soon-after-a-hog-but-memory-does-not",
                    cpu_comes_back_soon_after_a_hog_but_memory_does_not);
    g_test_add_func("/giving-back/cpu-that-is-used-in-bursts-is-kept",
                    cpu_that_is_used_in_bursts_is_kept);
    return g_test_run();
}
