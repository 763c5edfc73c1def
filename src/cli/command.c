#include "cli/command.h"

#include <inttypes.h>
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

bool fs_command_duration(const char *option, const char *text, int64_t *seconds, GError **error)
{
    return !text || fs_duration_parse(text, seconds) ||
           fs_fail(error, FS_ERROR_USAGE, "%s takes a duration such as 90s, 5m or 14d, not \"%s\"",
                   option, text);
}

bool fs_command_count(const char *option, const char *text, int64_t least, int64_t most,
                      int64_t *count, GError **error)
{
    return !text || g_ascii_string_to_signed(text, 10, least, most, count, NULL) ||
           fs_fail(error, FS_ERROR_USAGE,
                   "%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", option,
                   least, most, text);
}

bool fs_command_time(const char *option, const char *text, GTimeZone *zone, FsTime *time,
                     GError **error)
{
    g_autoptr(GError) cause = NULL;
    return !text || fs_time_parse(text, zone, time, &cause) ||
           fs_fail(error, FS_ERROR_USAGE, "%s: %s", option, cause->message);
}

bool fs_command_choice(const char *option, const char *text, const char *choices, int *choice,
                       GError **error)
{
    if (!text)
        return true;
    g_auto(GStrv) names = g_strsplit(choices, "|", -1);
    for (int i = 0; names[i]; i++) {
        if (g_ascii_strcasecmp(text, names[i]) == 0) {
            *choice = i;
            return true;
        }
    }
    g_autofree char *last = g_steal_pointer(&names[g_strv_length(names) - 1]);
    g_autofree char *others = g_strjoinv(", ", names);
    return fs_fail(error, FS_ERROR_USAGE, "%s takes %s or %s, not \"%s\"", option, others, last,
                   text);
}
