#include "cli/command.h"

#include <stdio.h>

#include "base/error.h"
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
    for (; *lists; lists++)
        g_option_context_add_main_entries(context, *lists, NULL);

    g_autoptr(GError) cause = NULL;
    if (!g_option_context_parse(context, &argc, &argv, &cause))
        return fs_fail(error, FS_ERROR_USAGE, "%s", cause->message);
    if (argc > 1 && !g_str_equal(argv[1], "--"))
        return fs_fail(error, FS_ERROR_USAGE, "unexpected argument \"%s\"", argv[1]);
    return true;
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
    return !text || fs_time_parse(text, zone, time, &cause) ||
           fs_fail(error, FS_ERROR_USAGE, "%s: %s", option, cause->message);
}
