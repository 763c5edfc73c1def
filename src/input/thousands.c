#include "input/thousands.h"

#include <glib.h>
#include <string.h>

static size_t separator_length(const char *text)
{
    static const char *const separators[] = {",", ".", " ", "'", "\u00a0", "\u202f", "\u2019"};
    for (size_t i = 0; i < G_N_ELEMENTS(separators); i++)
        if (g_str_has_prefix(text, separators[i]))
            return strlen(separators[i]);
    return 0;
}

static size_t count_digits(const char *text)
{
    return strspn(text, "0123456789");
}

FsUngrouped fs_thousands_remove(FsCell cell, char grouping)
{
    FsUngrouped plain = {0};
    char text[sizeof plain.text] = "";
    if (cell.length >= sizeof text || memchr(cell.text, '\0', cell.length))
        return plain;
    const char *at = memcpy(text, cell.text, cell.length);
    char *out = plain.text;
    at += *at == '+' && g_ascii_isdigit(at[1]);
    if (*at == '-' || g_str_has_prefix(at, "\u2212")) {
        at = g_utf8_next_char(at);
        *out++ = '-';
    }
    size_t leading = count_digits(at), groups = 0;
    const char *separator = at + leading;
    size_t length = leading - 1 < 3 && *at != '0' ? separator_length(separator) : 0;
    const char *rest = separator;
    for (; length > 0 && strncmp(rest, separator, length) == 0 && count_digits(rest + length) == 3;
         rest += length + 3)
        groups++;

    bool is_mark = *separator == '.' || *separator == ',';
    bool is_proven = !is_mark || *separator == grouping ||
                     (*rest ? *rest == fs_other_mark(*separator)
                            : groups > 1 && !g_hostname_is_ip_address(text));
    if (groups > 0 && is_proven && *rest != *separator) {
        plain.grouping = is_mark ? *separator : '\0';
        for (; at < rest; at++)
            if (g_ascii_isdigit(*at))
                *out++ = *at;
    }
    plain.length = (size_t)(g_stpcpy(out, at) - plain.text);
    if (plain.length == cell.length)
        plain.length = 0;
    return plain;
}
