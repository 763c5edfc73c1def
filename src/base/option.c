#include "base/option.h"

#include <inttypes.h>

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/time.h"

bool fs_option_duration(const char *option, const char *text, int64_t *seconds, GError **error)
{
    return !text || fs_duration_parse(text, seconds) ||
           fs_fail(error, FS_ERROR_USAGE, "%s takes a duration such as 90s, 5m or 14d, not \"%s\"",
                   option, text);
}

bool fs_option_count(const char *option, const char *text, int64_t least, int64_t most,
                     int64_t *count, GError **error)
{
    return !text || g_ascii_string_to_signed(text, 10, least, most, count, NULL) ||
           fs_fail(error, FS_ERROR_USAGE,
                   "%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", option,
                   least, most, text);
}

bool fs_option_choice(const char *option, const char *text, const char *choices, int *choice,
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

bool fs_text_to_number(const char *text, double *number)
{
    char *end = NULL;
    *number = g_ascii_strtod(text, &end);
    return end != text && !end[strspn(end, " \t\r\n")] && isfinite(*number);
}
