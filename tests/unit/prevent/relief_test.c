#include "fleet.h"

static char *restart[] = {"restart", NULL};

static void scales_the_resource_behind_the_top_attribute(void)
{
    for (FsResource resource = 0; resource < FS_RESOURCES; resource++) {
        g_autoptr(Fleet) fleet = fleet_new(1);
        Machine *machine = fleet->machines;
        machine->demand[FS_CPU] = machine->demand[FS_MEMORY] = 0.9;
        machine->alarm = warning_of(resource == FS_CPU ? FS_CPU_THROTTLED : FS_PAGE_FAULTS);
        machine->alarm.causes[machine->alarm.count++] = fs_use_of(!resource);
        fleet_step(fleet);
        g_assert_cmpfloat(machine->limit[resource], >, 1);
        g_assert_cmpfloat(machine->limit[resource], <, machine->bounds.most[resource]);
        g_assert_cmpfloat(machine->limit[!resource], ==, 1);
    }
}

static void success_is_that_the_alert_ceases(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    fleet->machines->demand[FS_CPU] = 0.9;
    fleet->machines->alarm = warning_of(FS_CPU_USED);
    fleet_await(fleet, FS_GRANT);
    fleet->machines->alarm = calm;
    g_assert_cmpint(fleet_await(fleet, FS_VERDICT).decision.verdict, ==, FS_WORKED);
}

static void unchanged_use_leads_to_the_next_attribute(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    Machine *machine = fleet->machines;
    machine->demand[FS_CPU] = machine->demand[FS_MEMORY] = 0.95;
    fleet_run(fleet, FS_WARD_HISTORY);
    machine->alarm = violation_of(FS_MEMORY_USED);
    machine->alarm.causes[machine->alarm.count++] = FS_CPU_USED;
    g_assert_cmpint(fleet_await(fleet, FS_GRANT).decision.resource, ==, FS_MEMORY);
    g_assert_cmpint(fleet_await(fleet, FS_VERDICT).decision.verdict, ==, FS_NO_EFFECT);
    fleet_run(fleet, AN_HOUR);
    g_assert_cmpint(fleet_count(fleet, FS_GRANT), ==, 2);
    g_assert_cmpint(fleet_find(fleet, FS_GRANT, 1)->decision.resource, ==, FS_CPU);
    g_assert_cmpint(fleet_count(fleet, FS_SHRINK), ==, 0);
}

static void a_missed_violation_is_met_reactively(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    fleet->machines->demand[FS_CPU] = 100;
    fleet->machines->alarm = (FsAlarm){.is_judged = true, .is_open = true, .violated = 10};
    g_assert_cmpint(fleet_await(fleet, FS_GRANT).decision.resource, ==, FS_CPU);
}

static void without_a_shortage_only_alert(void)
{
    for (FsMeasure cause = 0; cause < FS_MEASURES; cause++) {
        g_autoptr(Fleet) fleet = fleet_new(1);
        fleet->machines->bounds.may_migrate = true;
        fleet->machines->bounds.last_resort = restart;
        fleet->machines->alarm = violation_of(cause);
        fleet_run(fleet, AN_HOUR);
        g_assert_cmpint(fleet_count(fleet, FS_NO_SHORTAGE), ==, 1);
        g_assert_cmpuint(fleet->events->len, ==, 1);
    }
}

static void well_into_an_outage_only_a_lasting_shortage_counts(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    fleet->machines->alarm = violation_of(FS_CPU_USED);
    for (int burst = 0; burst < 5; burst++) {
        fleet->machines->demand[FS_CPU] = 0.1;
        fleet_run(fleet, 20);
        fleet->machines->demand[FS_CPU] = 100;
        fleet_run(fleet, 30 / INTERVAL);
    }
    g_assert_cmpint(fleet_count(fleet, FS_GRANT), ==, 0);
    fleet_run(fleet, 3);
    g_assert_cmpint(fleet_count(fleet, FS_GRANT), ==, 1);
}

static void at_the_ceiling_one_alert_and_stop(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    starve(fleet->machines, FS_CPU);
    fleet_await(fleet, FS_AT_CEILING);
    g_assert_cmpint(fleet_find(fleet, FS_VERDICT, 0)->decision.verdict, ==, FS_TOO_LITTLE);
    g_assert_cmpfloat(fleet->machines->limit[FS_CPU], ==, 8);
    guint events = fleet->events->len;
    fleet_run(fleet, AN_HOUR);
    g_assert_cmpuint(fleet->events->len, ==, events);
}

static void a_resource_without_a_maximum_is_not_scaled(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    fleet->machines->bounds.most[FS_MEMORY] = 0;
    starve(fleet->machines, FS_MEMORY);
    fleet_await(fleet, FS_AT_CEILING);
    g_assert_cmpuint(fleet->events->len, ==, 1);
}

static void a_leak_is_told_at_the_first_grant(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    fleet->machines->demand[FS_MEMORY] = 0.9;
    fleet->machines->alarm = warning_of(FS_MEMORY_USED);
    fleet->machines->alarm.slope = 0.001;
    fleet_await(fleet, FS_GRANT);
    g_assert_cmpint(fleet_count(fleet, FS_LEAKING), ==, 1);
    g_assert_cmpfloat_with_epsilon(fleet_find(fleet, FS_LEAKING, 0)->decision.seconds, 7100, 1);
}

static void the_last_resort_is_last_and_rate_limited(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    fleet->machines->bounds.last_resort = restart;
    starve(fleet->machines, FS_MEMORY);
    double first = fleet_await(fleet, FS_LAST_RESORT).time;
    g_assert_cmpfloat(fleet->machines->limit[FS_MEMORY], ==, 8);
    g_assert_cmpfloat(fleet_await(fleet, FS_LAST_RESORT).time - first, >=, 3600);
}

static void the_last_resort_waits_for_a_near_violation_and_a_real_shortage(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    Machine *machine = fleet->machines;
    machine->bounds = (FsWardBounds){.most = {1, 1}, .last_resort = restart};
    machine->alarm = warning_of(FS_MEMORY_USED);
    machine->demand[FS_MEMORY] = 0.52;
    fleet_run(fleet, 50);
    machine->alarm.seconds = 7200;
    machine->demand[FS_MEMORY] = 0.95;
    fleet_run(fleet, 50);
    g_assert_cmpint(fleet_count(fleet, FS_AT_CEILING), ==, 1);
    g_assert_cmpint(fleet_count(fleet, FS_LAST_RESORT), ==, 0);
    machine->alarm.seconds = 60;
    fleet_step(fleet);
    g_assert_cmpint(fleet_count(fleet, FS_LAST_RESORT), ==, 1);
}

static void what_was_held_back_is_said_once_and_done_when_allowed(void)
{
    for (int is_at_ceiling = 0; is_at_ceiling < 2; is_at_ceiling++) {
        FsDecisionKind kind = is_at_ceiling ? FS_LAST_RESORT : FS_GRANT;
        g_autoptr(Fleet) fleet = fleet_new(1);
        Machine *machine = fleet->machines;
        machine->bounds = (FsWardBounds){.most = {is_at_ceiling ? 1 : 8}, .last_resort = restart};
        machine->is_held = true;
        machine->demand[FS_CPU] = 0.85;
        machine->alarm = warning_of(FS_CPU_USED);
        fleet_run(fleet, 100);
        g_assert_cmpint(fleet_count(fleet, kind), ==, 1);
        machine->is_held = false;
        g_assert_true(fleet_await(fleet, kind).is_done);
    }
}

static void a_missing_measurement_moves_nothing(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    starve(fleet->machines, FS_CPU);
    fleet->machines->is_away = true;
    fleet_run(fleet, AN_HOUR);
    g_assert_cmpuint(fleet->events->len, ==, 0);
}

static void an_unread_slo_does_not_block_relief_for_another(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    starve(fleet->machines, FS_CPU);
    fleet->machines->alarm.is_judged = false;
    fleet_await(fleet, FS_AT_CEILING);
    g_assert_cmpfloat(fleet->machines->limit[FS_CPU], ==, 8);
}

static void a_refused_or_ignored_action_backs_off(void)
{
    for (int refuses = 0; refuses < 2; refuses++) {
        g_autoptr(Fleet) fleet = fleet_new(1);
        fleet->machines->refuses = refuses;
        fleet->machines->ignores = true;
        starve(fleet->machines, FS_CPU);
        double last = fleet_await(fleet, FS_GRANT).time, gap = COOLDOWN;
        for (int attempt = 0; attempt < 4; attempt++) {
            double time = fleet_await(fleet, FS_GRANT).time;
            g_assert_cmpfloat(time - last, >, gap);
            gap = time - last;
            last = time;
        }
        if (!refuses)
            g_assert_cmpint(fleet_find(fleet, FS_VERDICT, 0)->decision.verdict, ==, FS_NOT_APPLIED);
    }
}

static void the_most_urgent_get_the_budget(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1000);
    for (int i = 0; i < 1000; i++) {
        fleet->machines[i].demand[FS_CPU] = 0.9;
        fleet->machines[i].alarm = warning_of(FS_CPU_USED);
        fleet->machines[i].alarm.seconds = 1000 - i;
    }
    fleet_step(fleet);
    for (int i = 0; i < 1000; i++)
        g_assert_cmpint(fleet->machines[i].limit[FS_CPU] > 1, ==, i >= 1000 - BUDGET);
}

static void the_budget_holds_and_is_shared_when_1000_alarm_together(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1000);
    for (int i = 0; i < 1000; i++)
        starve(&fleet->machines[i], FS_CPU);
    fleet_run(fleet, 1000 / BUDGET * WINDOW / INTERVAL);
    g_assert_cmpint(fleet_count(fleet, FS_GRANT), ==, 1000);
    for (int i = 0; i < 1000; i++)
        g_assert_cmpfloat(fleet->machines[i].limit[FS_CPU], >, 1);
    for (int i = BUDGET; i < 1000; i++)
        g_assert_cmpfloat(fleet_find(fleet, FS_GRANT, i)->time -
                              fleet_find(fleet, FS_GRANT, i - BUDGET)->time,
                          >=, WINDOW);
    g_assert_cmpint(fleet_count(fleet, FS_OVER_BUDGET), >=, 1);
    g_assert_cmpint(fleet_count(fleet, FS_OVER_BUDGET), <=, 1000 / BUDGET);
}

static void a_squeezed_cache_gets_memory_before_cpu(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    Machine *machine = fleet->machines;
    machine->files = 0.7;
    for (int step = 0; step < FS_WARD_HISTORY; step++) {
        machine->demand[FS_MEMORY] += 0.01;
        g_assert_true(machine->demand[FS_MEMORY] > 0.3 || !fs_ward_is_squeezed(fleet->wards));
        fleet_step(fleet);
    }
    g_assert_true(fs_ward_is_squeezed(fleet->wards));
    starve(machine, FS_CPU);
    g_assert_cmpint(fleet_await(fleet, FS_GRANT).decision.resource, ==, FS_MEMORY);
    g_assert_cmpfloat(machine->limit[FS_MEMORY], >, machine->demand[FS_MEMORY] + machine->files);
}

static void files_that_never_fit_are_no_squeeze(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    fleet->machines->files = 5;
    for (int step = 0; step < AN_HOUR; step++) {
        fleet_step(fleet);
        g_assert_false(fs_ward_is_squeezed(fleet->wards));
    }
}

static void memory_that_is_full_from_the_start_is_raised(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    fleet->machines->demand[FS_MEMORY] = 0.95;
    fleet_run(fleet, AN_HOUR);
    fleet->machines->alarm = (FsAlarm){.is_judged = true, .is_open = true, .violated = 10};
    g_assert_cmpint(fleet_await(fleet, FS_GRANT).decision.resource, ==, FS_MEMORY);
}

static void a_stifled_target_is_helped_at_the_first_bad_reading(void)
{
    for (int is_stifled = 0; is_stifled < 2; is_stifled++) {
        g_autoptr(Fleet) fleet = fleet_new(1);
        fleet->machines->demand[FS_CPU] = 100;
        fleet->machines->throttled = is_stifled ? 1.5 : 0.1;
        fleet->machines->alarm = (FsAlarm){.is_judged = true, .is_open = true, .violated = 1};
        fleet_step(fleet);
        g_assert_cmpint(fleet_count(fleet, FS_GRANT), ==, is_stifled);
    }
}

static void one_bad_reading_gets_a_hog_no_more(void)
{
    g_autoptr(Fleet) fleet = fleet_new(1);
    starve(fleet->machines, FS_CPU);
    fleet_await(fleet, FS_GRANT);
    fleet->machines->alarm = calm;
    fleet_run(fleet, FS_WARD_HISTORY);
    fleet->machines->alarm = violation_of(FS_CPU_USED);
    for (int readings = 1; readings <= 2; readings++) {
        fleet->machines->alarm.violated = readings;
        fleet_step(fleet);
        g_assert_cmpint(fleet_count(fleet, FS_GRANT), ==, readings);
    }
}

static void a_quota_waits_until_the_danger_is_near_but_a_move_does_not(void)
{
    for (int is_full = 0; is_full < 2; is_full++) {
        g_autoptr(Fleet) fleet = fleet_new(1);
        Machine *machine = fleet->machines;
        fleet->capacity[0][FS_CPU] = is_full ? 1 : 8;
        machine->bounds.may_migrate = true;
        machine->demand[FS_CPU] = 0.65;
        machine->alarm = warning_of(FS_CPU_USED);
        machine->alarm.cpu_danger = 0.9;
        fleet_run(fleet, FS_WARD_HISTORY);
        g_assert_cmpint(fleet_count(fleet, FS_MIGRATE), ==, is_full);
        if (is_full)
            continue;
        g_assert_cmpint(fleet_count(fleet, FS_GRANT), ==, 0);
        machine->alarm.cpu_danger = 0.7;
        fleet_step(fleet);
        g_assert_cmpint(fleet_count(fleet, FS_GRANT), ==, 1);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/relief/scales-the-resource-behind-the-top-attribute",
                    scales_the_resource_behind_the_top_attribute);
    g_test_add_func("/relief/success-is-that-the-alert-ceases", success_is_that_the_alert_ceases);
    g_test_add_func("/relief/unchanged-use-leads-to-the-next-attribute",
                    unchanged_use_leads_to_the_next_attribute);
    g_test_add_func("/relief/a-missed-violation-is-met-reactively",
                    a_missed_violation_is_met_reactively);
    g_test_add_func("/relief/without-a-shortage-only-alert", without_a_shortage_only_alert);
    g_test_add_func("/relief/at-the-ceiling-one-alert-and-stop", at_the_ceiling_one_alert_and_stop);
    g_test_add_func("/relief/a-resource-without-a-maximum-is-not-scaled",
                    a_resource_without_a_maximum_is_not_scaled);
    g_test_add_func("/relief/a-leak-is-told-at-the-first-grant", a_leak_is_told_at_the_first_grant);
    g_test_add_func("/relief/the-last-resort-is-last-and-rate-limited",
                    the_last_resort_is_last_and_rate_limited);
    g_test_add_func("/relief/the-last-resort-waits-for-a-near-violation-and-a-real-shortage",
                    the_last_resort_waits_for_a_near_violation_and_a_real_shortage);
    g_test_add_func("/relief/what-was-held-back-is-said-once-and-done-when-allowed",
                    what_was_held_back_is_said_once_and_done_when_allowed);
    g_test_add_func("/relief/a-missing-measurement-moves-nothing",
                    a_missing_measurement_moves_nothing);
    g_test_add_func("/relief/an-unread-slo-does-not-block-relief-for-another",
                    an_unread_slo_does_not_block_relief_for_another);
    g_test_add_func("/relief/a-refused-or-ignored-action-backs-off",
                    a_refused_or_ignored_action_backs_off);
    g_test_add_func("/relief/the-most-urgent-get-the-budget", the_most_urgent_get_the_budget);
    g_test_add_func("/relief/the-budget-holds-and-is-shared-when-1000-alarm-together",
                    the_budget_holds_and_is_shared_when_1000_alarm_together);
    g_test_add_func("/relief/well-into-an-outage-only-a-lasting-shortage-counts",
                    well_into_an_outage_only_a_lasting_shortage_counts);
    g_test_add_func("/relief/a-squeezed-cache-gets-memory-before-cpu",
                    a_squeezed_cache_gets_memory_before_cpu);
    g_test_add_func("/relief/files-that-never-fit-are-no-squeeze",
                    files_that_never_fit_are_no_squeeze);
    g_test_add_func("/relief/memory-that-is-full-from-the-start-is-raised",
                    memory_that_is_full_from_the_start_is_raised);
    g_test_add_func("/relief/a-stifled-target-is-helped-at-the-first-bad-reading",
                    a_stifled_target_is_helped_at_the_first_bad_reading);
    g_test_add_func("/relief/one-bad-reading-gets-a-hog-no-more",
                    one_bad_reading_gets_a_hog_no_more);
    g_test_add_func("/relief/a-quota-waits-until-the-danger-is-near-but-a-move-does-not",
                    a_quota_waits_until_the_danger_is_near_but_a_move_does_not);
    return g_test_run();
}
