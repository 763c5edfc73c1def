/* Kills, a full disk and a clock that is set back. */
#include <signal.h>
#include <sys/resource.h>

#include "rig.h"

#define SLOW_SHOP SHOP "[agent]\ncooldown = 20m\nhold = 30m\n"

static Rig *doomed;
static bool (*real_set_limit)(FsHosts *, const char *, FsResource, double, GError **);

static bool die_before_setting(FsHosts *hosts G_GNUC_UNUSED, const char *target G_GNUC_UNUSED,
                               FsResource resource G_GNUC_UNUSED, double limit G_GNUC_UNUSED,
                               GError **error G_GNUC_UNUSED)
{
    rig_freeze(doomed);
    return true;
}

static bool die_after_setting(FsHosts *hosts, const char *target, FsResource resource, double limit,
                              GError **error)
{
    rig_freeze(doomed);
    return real_set_limit(hosts, target, resource, limit, error);
}

static void kill_at_next_change(Rig *rig, bool is_made)
{
    const FsHostsOperations *real = rig->simulated->hosts.to;
    FsHostsOperations deadly = *real;
    deadly.set_limit = is_made ? die_after_setting : die_before_setting;
    real_set_limit = real->set_limit;
    doomed = rig;
    rig->simulated->hosts.to = &deadly;
    for (int step = 0; step < HOUR && !rig->on_disk[0]; step++)
        rig_run(rig, 1);
    rig->simulated->hosts.to = real;
    g_assert_nonnull(rig->on_disk[0]);
    rig_kill(rig);
}

static void a_kill_between_intent_and_action_is_reconciled(void)
{
    for (int is_made = 0; is_made < 2; is_made++) {
        g_autoptr(Rig) rig = rig_new(SHOP);
        rig_hog(rig, true);
        kill_at_next_change(rig, is_made);
        rig_start(rig, SHOP, true);
        g_assert_cmpint(rig_count(rig, "scale [interrupted] *"), ==, 1);
        rig_run(rig, 5 * MINUTE);
        g_assert_cmpint(rig_count(rig, "scale [interrupted] *"), ==, 0);
        g_assert_cmpint(rig_count(rig, "scale [not applied] *"), ==, !is_made);
        g_assert_cmpfloat(rig->db->limit[FS_CPU], >, 1);
        rig_hog(rig, false);
        rig_run(rig, HOUR);
        g_assert_cmpfloat(rig->db->limit[FS_CPU], ==, 1);
        g_assert_cmpint(rig_count(rig, "*someone else*"), ==, 0);
    }
}

static void a_kill_leaves_no_revert_undone_or_intended(void)
{
    g_autoptr(Rig) rig = rig_new(SHOP);
    rig_hog(rig, true);
    rig_await(rig, "scale [worked] *");
    rig_say(rig, "yes", "wish");
    kill_at_next_change(rig, false);
    rig_start(rig, SHOP, true);
    rig_run(rig, 5 * MINUTE);
    g_assert_cmpfloat(rig->db->limit[FS_CPU], ==, 1);
    g_assert_cmpint(rig_count(rig, "* [intended] *"), ==, 0);
}

static void a_move_is_followed_up_after_a_kill(void)
{
    g_autoptr(Rig) rig = rig_new(SHOP "migrate = yes\n");
    rig->simulated->capacity[0][FS_CPU] = 4;
    rig_hog(rig, true);
    rig_await(rig, "migrate [running] *");
    rig_kill(rig);
    rig_start(rig, SHOP "migrate = yes\n", true);
    rig_await(rig, "migrate [worked] *");
    g_assert_cmpint(rig_count(rig, "migrate *"), ==, 1);
}

static void cooldowns_and_the_budget_outlive_a_kill_and_a_clock_set_back(void)
{
    const char *settings[] = {SLOW_SHOP, SHOP "[agent]\nbudget = 1\nbudget_window = 20m\n"};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++) {
        g_autoptr(Rig) rig = rig_new(settings[i]);
        rig_hog(rig, true);
        rig_await(rig, "scale *");
        rig->db->cores = 10;
        for (int restart = 0; restart < 3; restart++) {
            rig_kill(rig);
            rig->epoch -= restart == 1 ? 86400 : 0;
            rig_start(rig, settings[i], true);
            rig_run(rig, 6 * MINUTE);
        }
        g_assert_cmpint(rig_count(rig, "scale *"), ==, 1);
        rig_run(rig, 4 * MINUTE);
        g_assert_cmpint(rig_count(rig, "scale *"), ==, 2);
    }
}

static void calm_is_counted_anew_after_a_kill(void)
{
    g_autoptr(Rig) rig = rig_new(SLOW_SHOP);
    rig_hog(rig, true);
    rig_await(rig, "scale [worked] *");
    rig_hog(rig, false);
    rig->is_unread[0] = true;
    rig_run(rig, 40 * MINUTE);
    rig_kill(rig);
    rig->is_unread[0] = false;
    rig_start(rig, SLOW_SHOP, true);
    rig_run(rig, 29 * MINUTE);
    g_assert_cmpint(rig_count(rig, "shrink *"), ==, 0);
    rig_await(rig, "shrink *");
}

static void what_was_learnt_outlives_a_kill(void)
{
    g_autoptr(Rig) rig = rig_with_faults(SHOP, false, FS_LEAK, 1);
    rig_await(rig, "violation [ended] *");
    g_autoptr(GBytes) before = NULL, after = NULL;
    rig_kill(rig);
    rig_start(rig, SHOP, false);
    g_assert_true(fs_journal_get(rig->journal, "model/shop", &before, NULL));
    g_assert_nonnull(before);
    g_clear_pointer(&rig->agent, fs_agent_free);
    g_assert_true(fs_journal_get(rig->journal, "model/shop", &after, NULL));
    g_assert_true(g_bytes_equal(before, after));
}

static void run_on_a_full_disk(Rig *rig, int steps)
{
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){0, usual.rlim_max});
    rig_run(rig, steps);
    setrlimit(RLIMIT_FSIZE, &usual);
}

static void nothing_is_done_that_cannot_be_journalled(void)
{
    g_autoptr(Rig) rig = rig_new(SHOP);
    rig_hog(rig, true);
    run_on_a_full_disk(rig, 20 * MINUTE);
    g_assert_cmpfloat(rig->db->limit[FS_CPU], ==, 1);
    rig_say(rig, "yes", "");
    rig_run(rig, 1);
    rig_say(rig, "no", "");
    rig_run(rig, MINUTE);
    g_assert_cmpfloat(rig->db->limit[FS_CPU], >, 1);
    rig_hog(rig, false);
    rig_run(rig, 10 * MINUTE);
    /* These took the ids of the entries that were lost. */
    g_assert_cmpint(rig_count(rig, "notice [] * by the operator"), ==, 2);
}

static void entries_on_disk_are_ended_although_a_commit_failed(void)
{
    g_autoptr(Rig) rig = rig_new(SHOP);
    rig->extra_ms = 1000;
    rig->simulated->is_unreachable = true;
    rig_run(rig, MINUTE);
    rig->extra_ms = 0;
    run_on_a_full_disk(rig, 10 * MINUTE);
    rig->simulated->is_unreachable = false;
    rig_run(rig, MINUTE);
    g_assert_cmpint(rig_count(rig, "violation [ended] *"), ==, 1);
    g_assert_cmpint(rig_count(rig, "notice [recovered] *"), ==, 2);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/agent-restart/a-kill-between-intent-and-action-is-reconciled",
                    a_kill_between_intent_and_action_is_reconciled);
    g_test_add_func("/agent-restart/a-kill-leaves-no-revert-undone-or-intended",
                    a_kill_leaves_no_revert_undone_or_intended);
    g_test_add_func("/agent-restart/a-move-is-followed-up-after-a-kill",
                    a_move_is_followed_up_after_a_kill);
    g_test_add_func("/agent-restart/cooldowns-and-the-budget-outlive-a-kill-and-a-clock-set-back",
                    cooldowns_and_the_budget_outlive_a_kill_and_a_clock_set_back);
    g_test_add_func("/agent-restart/calm-is-counted-anew-after-a-kill",
                    calm_is_counted_anew_after_a_kill);
    g_test_add_func("/agent-restart/what-was-learnt-outlives-a-kill",
                    what_was_learnt_outlives_a_kill);
    g_test_add_func("/agent-restart/nothing-is-done-that-cannot-be-journalled",
                    nothing_is_done_that_cannot_be_journalled);
    g_test_add_func("/agent-restart/entries-on-disk-are-ended-although-a-commit-failed",
                    entries_on_disk_are_ended_although_a_commit_failed);
    return g_test_run();
}
