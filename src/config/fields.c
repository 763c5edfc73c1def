#include <math.h>
#include <string.h>

#include "base/option.h"
#include "base/time.h"
#include "config/sections.h"

/* A bare number would be bytes, which nobody means. K, M, G and T are binary, as in systemd. */
static bool read_bytes(const char *text, double *bytes)
{
    static const char letters[] = "kmgt";
    char *unit = NULL;
    double count = g_ascii_strtod(text, &unit);
    g_autofree char *lower = g_strchug(g_ascii_strdown(unit, -1));
    const char *letter = *lower ? strchr(letters, *lower) : NULL;
    *bytes = letter ? ldexp(count, 10 * (int)(letter - letters + 1)) : count;
    return unit != text && isfinite(*bytes) && count >= 0 &&
           (letter ? g_strv_contains((const char *[]){"", "b", "i", "ib", NULL}, lower + 1)
                   : count == 0 && !*lower);
}

static bool read_seconds(const char *text, double *seconds)
{
    char *unit = NULL;
    int64_t whole = 0;
    double count = g_ascii_strtod(text, &unit);
    *seconds = g_str_equal(unit, "ms")           ? count / 1000
               : g_str_equal(unit, "s")          ? count
               : fs_duration_parse(text, &whole) ? (double)whole
                                                 : 0;
    return *seconds > 0 && *seconds < 1e10;
}

static bool read_names(const char *text, GStrv *names)
{
    *names = g_strsplit(text, ",", -1);
    for (char **name = *names; *name; name++)
        if (!*g_strstrip(*name))
            return false;
    return true;
}

static bool read_value(const FsSection *section, const char *text, FsField field)
{
    double number = 0;
    g_autofree char *lower = g_ascii_strdown(text, -1), *folder = g_path_get_dirname(section->file);
    switch (field.type) {
    case FS_FIELD_TEXT:
        return (*(char **)field.value = g_strdup(text));
    case FS_FIELD_PATH:
        return (*(char **)field.value = g_path_is_absolute(text)
                                            ? g_strdup(text)
                                            : g_build_filename(folder, text, NULL));
    case FS_FIELD_NAMES:
        return read_names(text, field.value);
    case FS_FIELD_COMMAND:
        return g_shell_parse_argv(text, NULL, field.value, NULL);
    case FS_FIELD_FLAG:
        *(bool *)field.value = g_strv_contains((const char *[]){"yes", "true", "on", NULL}, lower);
        return *(bool *)field.value ||
               g_strv_contains((const char *[]){"no", "false", "off", NULL}, lower);
    case FS_FIELD_COUNT:
        if (!fs_text_to_number(text, &number) || number < 1 || number > 1e9 ||
            number != floor(number))
            return false;
        return (*(int *)field.value = (int)number);
    case FS_FIELD_NUMBER:
        return fs_text_to_number(text, field.value);
    case FS_FIELD_AMOUNT:
        return fs_text_to_number(text, field.value) && *(double *)field.value >= 0;
    case FS_FIELD_BYTES:
        return read_bytes(text, field.value);
    case FS_FIELD_SECONDS:
        return read_seconds(text, field.value);
    }
    return false;
}

static bool fail_unknown(const FsSection *section, const char *key, const FsField *fields,
                         GError **error)
{
    g_autoptr(GString) known = g_string_new(NULL);
    for (const FsField *field = fields; field->key; field++)
        g_string_append_printf(known, "%s%s", known->len ? ", " : "", field->key);
    return fs_section_fail(section, key, error, "[%s] has no setting \"%s\"; it takes %s",
                           section->kind, key, known->str);
}

/* The value is not repeated, as it may be a secret in the wrong place. */
bool fs_section_read(const FsSection *section, const FsField *fields, GError **error)
{
    static const char *const wanted[] = {
        [FS_FIELD_TEXT] = "a value",
        [FS_FIELD_PATH] = "a path",
        [FS_FIELD_NAMES] = "names with commas between",
        [FS_FIELD_COMMAND] = "a program and its arguments, with all quotes closed",
        [FS_FIELD_FLAG] = "yes or no",
        [FS_FIELD_COUNT] = "a whole number from 1",
        [FS_FIELD_NUMBER] = "a plain number, such as 200 or 0.95",
        [FS_FIELD_AMOUNT] = "a plain number from 0, such as 2 or 0.5",
        [FS_FIELD_BYTES] = "a size with its unit, such as 512MiB or 4GiB",
        [FS_FIELD_SECONDS] = "a duration, such as 500ms, 5s, 10m or 1h",
    };
    for (size_t i = 0; i < section->settings->len; i++) {
        FsSetting setting = g_array_index(section->settings, FsSetting, i);
        const FsField *field = fields;
        while (field->key && !g_str_equal(field->key, setting.key))
            field++;
        if (!field->key)
            return fail_unknown(section, setting.key, fields, error);
        if (!*setting.value || !read_value(section, setting.value, *field))
            return fs_section_fail(section, setting.key, error, "%s takes %s", setting.key,
                                   wanted[field->type]);
    }
    return true;
}
