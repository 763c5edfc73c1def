#include "report/text.h"

#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

#include "base/formula.h"

char *fs_text_count(uint64_t count, char text[FS_COUNT_TEXT_SIZE])
{
    char digits[FS_COUNT_TEXT_SIZE], *out = text;
    int length = g_snprintf(digits, sizeof digits, "%" PRIu64, count);
    for (int i = 0; i < length; i++) {
        if (i > 0 && (length - i) % 3 == 0)
            *out++ = ',';
        *out++ = digits[i];
    }
    *out = '\0';
    return text;
}

/* Emoji and several scripts need it. */
#define ZERO_WIDTH_JOINER 0x200d

void fs_text_append_printable(GString *out, const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    for (const char *at = valid; *at; at = g_utf8_next_char(at)) {
        gunichar letter = g_utf8_get_char(at);
        g_string_append_unichar(
            out, g_unichar_isprint(letter) || letter == ZERO_WIDTH_JOINER ? letter : 0xfffd);
    }
}

char *fs_text_without_controls(const char *text)
{
    char *plain = g_utf8_make_valid(text, -1), *out = plain;
    for (const char *at = plain, *next; *at; at = next) {
        gunichar letter = g_utf8_get_char(at);
        next = g_utf8_next_char(at);
        out += g_unichar_to_utf8(g_unichar_iscntrl(letter) ? ' ' : letter, out);
    }
    *out = '\0';
    return plain;
}

void fs_text_append_exact_cell(GString *out, const char *cell)
{
    bool quoted = strpbrk(cell, ",;\"\t\r\n");
    if (quoted)
        g_string_append_c(out, '"');
    if (fs_is_formula(cell, strlen(cell)))
        g_string_append_c(out, '\'');
    for (; *cell; cell++) {
        if (*cell == '"')
            g_string_append_c(out, '"');
        g_string_append_c(out, *cell);
    }
    if (quoted)
        g_string_append_c(out, '"');
}

void fs_text_append_cell(GString *out, const char *cell)
{
    g_autofree char *plain = fs_text_without_controls(cell);
    fs_text_append_exact_cell(out, plain);
}

size_t fs_text_width(const char *text)
{
    size_t width = 0;
    for (; *text; text = g_utf8_next_char(text)) {
        gunichar letter = g_utf8_get_char(text);
        width += g_unichar_iszerowidth(letter) ? 0 : g_unichar_iswide(letter) ? 2 : 1;
    }
    return width;
}

char *fs_text_folded(const char *text)
{
    g_autofree char *valid = g_utf8_make_valid(text, -1);
    return g_str_is_ascii(valid) ? g_ascii_strdown(valid, -1) : g_utf8_casefold(valid, -1);
}
