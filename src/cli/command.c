#include "cli/command.h"

#include "base/error.h"
#include "base/time.h"

bool fs_command_parse(const FsCommandHelp *help, const GOptionEntry *entries, int argc, char **argv,
                      GError **error)
{
    g_autofree char *name = g_strconcat("forestall ", argv[0], NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = g_option_context_new(help->arguments);
    g_autofree char *examples = g_strconcat("Examples:\n", help->examples, NULL);
    g_option_context_set_summary(context, help->summary);
    g_option_context_set_description(context, examples);
    g_option_context_add_main_entries(context, entries, NULL);

    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &cause))
        return fs_fail(error, FS_ERROR_USAGE, "%s", cause->message);
    if (argc > 1 && !g_str_equal(argv[1], "--"))
        return fs_fail(error, FS_ERROR_USAGE, "unexpected argument \"%s\"", argv[1]);
    return true;
}

bool fs_command_duration(const char *option, const char *text, int64_t *seconds, GError **error)
{
    return !text || fs_duration_parse(text, seconds) ||
           fs_fail(error, FS_ERROR_USAGE, "%s takes a duration such as 90s, 5m or 14d, not \"%s\"",
                   option, text);
}
