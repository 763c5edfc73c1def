#include "cli/command.h"

#include <stdio.h>

#include "base/error.h"
#include "cli/settings_file.h"
#include "input/time_text.h"
#include "report/text.h"

bool fs_command_parse(const FsCommandHelp *help, const GOptionEntry *const *lists, int argc,
                      char **argv, GError **error)
{
    g_autofree char *name = g_strconcat("forestall ", argv[0], NULL);
    g_set_prgname(name);
    g_autoptr(GOptionContext) context = g_option_context_new(help->arguments);
    g_autofree char *examples = g_strconcat("Examples:\n", help->examples, NULL);
    g_option_context_set_summary(context, help->summary);
    g_option_context_set_description(context, examples);
    g_autofree char *command = g_strdup(argv[0]), *config = NULL;
    const GOptionEntry from_file[] = {{"config", 0, 0, G_OPTION_ARG_FILENAME, &config,
                                       "Holds options that are not given here", "FILE"},
                                      G_OPTION_ENTRY_NULL};
    if (help->takes_config)
        g_option_context_add_main_entries(context, from_file, NULL);
    for (const GOptionEntry *const *list = lists; *list; list++)
        g_option_context_add_main_entries(context, *list, NULL);

    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &cause))
        return fs_fail(error, FS_ERROR_USAGE, "%s", cause->message);
    if (argc > 1 && !g_str_equal(argv[1], "--"))
        return fs_fail(error, FS_ERROR_USAGE, "unexpected argument \"%s\"", argv[1]);
    return !config || fs_settings_file_apply(config, command, lists, error);
}

void fs_command_tell(const char *prefix, const char *message)
{
    g_autoptr(GString) line = g_string_new(prefix);
    fs_text_append_printable(line, message);
    fprintf(stderr, "%s\n", line->str);
}

void fs_command_tell_all(const GPtrArray *notes)
{
    for (size_t i = 0; i < notes->len; i++)
        fs_command_tell("", notes->pdata[i]);
}

bool fs_command_time(const char *option, const char *text, GTimeZone *zone, FsTime *time,
                     GError **error)
{
    g_autoptr(GError) cause = NULL;
    int64_t ago = 0;
    /* A bare number is a time since the epoch. */
    if (text && *text && g_ascii_isalpha(text[strlen(text) - 1]) && fs_duration_parse(text, &ago)) {
        *time = fs_time_of(g_get_real_time() / G_USEC_PER_SEC - ago);
        return true;
    }
    return !text || fs_time_parse(text, zone, time, &cause) ||
           fs_fail(error, FS_ERROR_USAGE, "%s: %s", option, cause->message);
}
