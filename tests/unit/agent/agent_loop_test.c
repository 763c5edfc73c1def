#include "rig.h"

static void run_to_the_end(Rig *rig)
{
    const FsApplication *application = rig->simulated->application;
    rig_run(rig, (int)(fs_application_duration(application) - application->time) / INTERVAL);
}

static void gradual_faults_are_prevented_from_the_first_on_and_not_unlearnt(void)
{
    for (FsFaultKind kind = FS_LEAK; kind <= FS_BOTTLENECK; kind += FS_BOTTLENECK) {
        g_autoptr(Rig) alone = rig_with_faults(SHOP, false, kind, 4);
        g_autoptr(Rig) rig = rig_with_faults(SHOP, true, kind, 4);
        run_to_the_end(alone);
        run_to_the_end(rig);
        g_assert_cmpint(alone->violated, >, 100);
        g_assert_cmpint(rig->violated, <, alone->violated / 10);
        g_assert_cmpint(rig_count(rig, "prediction [prevented] *"), >=, 4);
        g_assert_cmpint(rig_count(rig, "notice [] its memory keeps growing*") > 0, ==,
                        kind == FS_LEAK);
        rig_run(rig, HOUR);
        g_assert_cmpfloat(rig->db->limit[FS_CPU], ==, rig->db->first_limit[FS_CPU]);
        g_assert_cmpfloat(rig->db->limit[FS_MEMORY], ==, rig->db->first_limit[FS_MEMORY]);
    }
}

static void a_slow_leak_has_hours_of_warning(void)
{
    g_autoptr(Rig) rig = rig_with_faults(SHOP, false, FS_LEAK, 0);
    double memory = rig->db->first_limit[FS_MEMORY];
    rig->db->resident = 0.6 * memory;
    rig->db->working_set = 0.02 * memory;
    while (rig->db->resident < 0.97 * memory) {
        rig->db->resident += 0.005 * memory / 60;
        rig_run(rig, MINUTE);
    }
    g_assert_cmpint(rig->violated, ==, 0);
    g_assert_cmpint(rig_count(rig, "prediction [*] mem_used *"), >, 0);
}

static void a_bounded_sawtooth_moves_nothing(void)
{
    g_autoptr(Rig) rig = rig_new(SHOP);
    double memory = rig->db->first_limit[FS_MEMORY];
    for (int step = 0; step < 3 * HOUR; step++) {
        rig->db->resident = memory * (0.3 + 0.2 * (step % (5 * MINUTE)) / (5 * MINUTE));
        rig_run(rig, 1);
    }
    g_assert_cmpint(rig_count(rig, "scale *"), ==, 0);
}

static void noise_moves_nothing(void)
{
    g_autoptr(Rig) rig = rig_new(SHOP);
    rig_run(rig, 6 * HOUR);
    g_assert_cmpint(rig_count(rig, "scale *"), ==, 0);
}

static void an_upstream_outage_is_only_told(void)
{
    g_autoptr(Rig) rig = rig_new(SHOP "migrate = yes\nlast_resort = true\n");
    rig->extra_ms = 1000;
    rig_run(rig, 20 * MINUTE);
    g_assert_cmpint(rig_count(rig, "violation [open] *"), ==, 1);
    g_assert_cmpint(rig_count(rig, "scale *") + rig_count(rig, "migrate *") +
                        rig_count(rig, "command *"),
                    ==, 0);
}

static void a_target_that_no_slo_names_is_left_as_it_is(void)
{
    g_autoptr(Rig) rig = rig_new(SHOP);
    rig_hog(rig, true);
    rig_await(rig, "scale *");
    double limit = rig->db->limit[FS_CPU];
    rig_stop(rig);
    rig_start(rig, HOSTS SLO("shop", "web") TARGET("web") TARGET("db"), true);
    rig->db->cores = 3;
    rig_run(rig, 10 * MINUTE);
    rig_hog(rig, false);
    rig_run(rig, HOUR);
    g_assert_cmpfloat(rig->db->limit[FS_CPU], ==, limit);
}

static void a_target_in_two_slos_is_helped_once_and_shrunk_only_when_both_are_read(void)
{
    g_autoptr(Rig) rig = rig_new(SHOP SLO("search", "db"));
    rig_hog(rig, true);
    rig_await(rig, "scale *");
    g_assert_cmpint(rig_count(rig, "scale *"), ==, 1);
    rig_hog(rig, false);
    rig->is_unread[1] = true;
    rig_run(rig, HOUR);
    g_assert_cmpint(rig_count(rig, "shrink *"), ==, 0);
    rig->is_unread[1] = false;
    rig_await(rig, "shrink *");
}

static void missing_readings_move_nothing_and_are_told_once(void)
{
    g_autoptr(Rig) rig = rig_new(SHOP);
    rig_hog(rig, true);
    rig->is_unread[0] = true;
    rig_run(rig, 10 * MINUTE);
    rig->is_unread[0] = false;
    rig->simulated->is_unreachable = true;
    rig_run(rig, 10 * MINUTE);
    g_assert_cmpint(rig_count(rig, "scale *"), ==, 0);
    g_assert_cmpint(rig_count(rig, "notice [recovered] cannot be read*"), ==, 1);
    g_assert_cmpint(rig_count(rig, "notice [open] cannot be measured*"), ==, 2);
    rig->simulated->is_unreachable = false;
    rig_await(rig, "scale [done] raise CPU from 1 core to *");
}

static void the_last_resort_comes_before_the_violation(void)
{
    g_autoptr(Rig) rig = rig_with_faults(
        HOSTS SLO("shop", "db") "[target db]\nvm = db\nmemory_max = 4GiB\nlast_resort = false\n",
        true, FS_LEAK, 1);
    rig_await(rig, "command *");
    g_assert_cmpint(rig->violated, ==, 0);
    g_assert_cmpint(rig_count(rig, "notice [] memory is short at 4 GiB, which is its memory_max"),
                    >=, 1);
    while (rig_count(rig, "command [running] *") > 0) {
        g_usleep(10000);
        rig_run(rig, 1);
    }
    g_assert_cmpint(rig_count(rig, "command [failed] *"), ==, 1);
}

static void room_excludes_the_hosts_reserve(void)
{
    g_autoptr(Rig) rig =
        rig_new("[host a]\nuri = a\ncpu_reserve = 12\n[host b]\nuri = b\ncpu_reserve = 15\n" SLO(
            "shop", "db") TARGET("db") "migrate = yes\n");
    rig_hog(rig, true);
    rig_await(rig, "notice [] *no move helps*");
    g_assert_cmpint(rig_count(rig, "scale *") + rig_count(rig, "migrate *"), ==, 0);
    rig->simulated->capacity[1][FS_CPU] = 32;
    rig_await(rig, "scale [worked] *");
    g_assert_cmpint(rig_count(rig, "migrate [worked] *"), ==, 1);
    g_assert_cmpuint(rig->simulated->targets[DB].host, ==, 1);
}

static void a_move_past_its_deadline_is_aborted_once_its_host_answers(void)
{
    g_autoptr(Rig) rig = rig_new(SHOP "migrate = yes\n");
    rig->simulated->capacity[0][FS_CPU] = 4;
    rig->simulated->seconds_to_move = 1000000;
    rig_hog(rig, true);
    rig_await(rig, "migrate [running] *");
    rig->simulated->is_unreachable = true;
    rig_run(rig, HOUR);
    g_assert_cmpint(rig_count(rig, "notice [] *passed its deadline*"), ==, 1);
    g_assert_cmpint(rig_count(rig, "notice [] the hosts do not say how*"), ==, 1);
    rig->simulated->is_unreachable = false;
    rig_run(rig, 3);
    g_assert_cmpint(rig_count(rig, "migrate [failed] *"), ==, 1);
    g_assert_cmpint(rig->simulated->targets[DB].move_ends, ==, 0);
}

static void a_refusal_is_reported_and_backs_off(void)
{
    g_autoptr(Rig) rig = rig_new(SHOP);
    rig->simulated->refuses_changes = true;
    rig_hog(rig, true);
    rig_run(rig, 10 * MINUTE);
    g_assert_cmpint(rig_count(rig, "scale [refused] *"), >, 1);
    g_assert_cmpint(rig_count(rig, "scale *"), <, 8);
}

static void a_revert_reaches_a_target_that_is_away_or_refuses_at_first(void)
{
    g_autoptr(Rig) rig = rig_new(SHOP);
    rig_hog(rig, true);
    rig_await(rig, "scale [worked] *");
    rig->simulated->is_unreachable = true;
    rig_say(rig, "yes", "wish");
    rig_run(rig, MINUTE);
    rig->simulated->is_unreachable = false;
    rig->simulated->refuses_changes = true;
    rig_run(rig, MINUTE);
    g_assert_cmpint(rig_count(rig, "revert [refused] *"), <, 4);
    rig->simulated->refuses_changes = false;
    rig_await(rig, "revert [done] *");
    rig_run(rig, 10 * MINUTE);
    g_assert_cmpfloat(rig->db->limit[FS_CPU], ==, 1);
    g_assert_cmpint(rig_count(rig, "scale [paused] would *"), ==, 1);
    rig_say(rig, "no", "");
    rig_await(rig, "scale [done] *");
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/agent/gradual-faults-are-prevented-from-the-first-on-and-not-unlearnt",
                    gradual_faults_are_prevented_from_the_first_on_and_not_unlearnt);
    g_test_add_func("/agent/a-slow-leak-has-hours-of-warning", a_slow_leak_has_hours_of_warning);
    g_test_add_func("/agent/a-bounded-sawtooth-moves-nothing", a_bounded_sawtooth_moves_nothing);
    g_test_add_func("/agent/noise-moves-nothing", noise_moves_nothing);
    g_test_add_func("/agent/an-upstream-outage-is-only-told", an_upstream_outage_is_only_told);
    g_test_add_func("/agent/a-target-that-no-slo-names-is-left-as-it-is",
                    a_target_that_no_slo_names_is_left_as_it_is);
    g_test_add_func("/agent/a-target-in-two-slos-is-helped-once-and-shrunk-only-when-both-are-read",
                    a_target_in_two_slos_is_helped_once_and_shrunk_only_when_both_are_read);
    g_test_add_func("/agent/missing-readings-move-nothing-and-are-told-once",
                    missing_readings_move_nothing_and_are_told_once);
    g_test_add_func("/agent/the-last-resort-comes-before-the-violation",
                    the_last_resort_comes_before_the_violation);
    g_test_add_func("/agent/room-excludes-the-hosts-reserve", room_excludes_the_hosts_reserve);
    g_test_add_func("/agent/a-move-past-its-deadline-is-aborted-once-its-host-answers",
                    a_move_past_its_deadline_is_aborted_once_its_host_answers);
    g_test_add_func("/agent/a-refusal-is-reported-and-backs-off",
                    a_refusal_is_reported_and_backs_off);
    g_test_add_func("/agent/a-revert-reaches-a-target-that-is-away-or-refuses-at-first",
                    a_revert_reaches_a_target_that_is_away_or_refuses_at_first);
    return g_test_run();
}
