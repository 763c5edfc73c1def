#include "agent/config.h"

#define EXAMPLE FS_TEST_DATA "/../../packaging/agent.ini"

static FsAgentConfig *read_text(const char *text, GError **error)
{
    g_autoptr(GPtrArray) sections = fs_sections_parse("agent.ini", text, error);
    return sections ? fs_agent_config_read(sections, error) : NULL;
}

static char *example_with_every_setting(void)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(EXAMPLE, &text, NULL, NULL));
    g_autoptr(GRegex) semicolon = g_regex_new("^;(?=[a-z])", G_REGEX_MULTILINE, 0, NULL);
    return g_regex_replace_literal(semicolon, text, -1, 0, "", 0, NULL);
}

static void the_example_shows_the_real_defaults(void)
{
    g_autoptr(GError) error = NULL;
    g_autofree char *text = example_with_every_setting();
    g_autoptr(FsAgentConfig) plain = fs_agent_config_load(EXAMPLE, &error);
    g_assert_no_error(error);
    g_autoptr(FsAgentConfig) full = read_text(text, &error);
    g_assert_no_error(error);
    FsPolicyOptions a = plain->policy, b = full->policy;
    const double pairs[][2] = {
        {a.interval, b.interval},
        {a.lookahead, b.lookahead},
        {a.cooldown, b.cooldown},
        {a.hold, b.hold},
        {a.move_deadline, b.move_deadline},
        {a.move_cooldown, b.move_cooldown},
        {a.budget, b.budget},
        {a.budget_window, b.budget_window},
        {a.most_moves, b.most_moves},
        {plain->predicts, full->predicts},
        {plain->predictor.burst, full->predictor.burst},
        {fs_config_slo(plain, 0)->timeout, fs_config_slo(full, 0)->timeout},
        {fs_config_target(plain, 0)->bounds.last_resort_gap,
         fs_config_target(full, 0)->bounds.last_resort_gap},
    };
    for (size_t i = 0; i < G_N_ELEMENTS(pairs); i++)
        g_assert_cmpfloat(pairs[i][0], ==, pairs[i][1]);
    g_assert_cmpstr(plain->state, ==, full->state);
    g_assert_cmpstr(plain->cgroup_root, ==, full->cgroup_root);
}

/* The answer to an unknown setting lists the known ones. */
static void the_example_has_every_setting(void)
{
    g_autofree char *text = example_with_every_setting();
    const char *headings[] = {"agent", "host h", "target t", "slo s"};
    for (size_t i = 0; i < G_N_ELEMENTS(headings); i++) {
        g_autoptr(GError) error = NULL;
        g_autofree char *unknown = g_strdup_printf("[%s]\nunknown = 1\n", headings[i]);
        g_assert_null(read_text(unknown, &error));
        g_auto(GStrv) keys =
            g_strsplit(strstr(error->message, "it takes ") + strlen("it takes "), ", ", -1);
        for (char **key = keys; *key; key++) {
            g_autofree char *line = g_strdup_printf("\n%s = ", *key);
            g_assert_nonnull(strstr(text, line));
        }
    }
}

static void one_line_can_name_all_targets(void)
{
    enum { TARGETS = 10000 };
    g_autoptr(GString) text = g_string_new("[slo s]\r\n  program = p\r\nabove = 1\r\ntargets = ");
    for (int i = 0; i < TARGETS; i++)
        g_string_append_printf(text, "%s%064d", i ? ", " : "", i);
    for (int i = 0; i < TARGETS; i++)
        g_string_append_printf(text, "\n[target %064d]\ncgroup = %d", i, i);
    g_autoptr(GError) error = NULL;
    g_autoptr(FsAgentConfig) config = read_text(text->str, &error);
    g_assert_no_error(error);
    g_assert_cmpuint(fs_config_slo(config, 0)->count, ==, TARGETS);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/agent-config/the-example-shows-the-real-defaults",
                    the_example_shows_the_real_defaults);
    g_test_add_func("/agent-config/the-example-has-every-setting", the_example_has_every_setting);
    g_test_add_func("/agent-config/one-line-can-name-all-targets", one_line_can_name_all_targets);
    return g_test_run();
}
