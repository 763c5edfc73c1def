#include "config/sections.h"

#include <errno.h>
#include <ini.h>
#include <stdio.h>
#include <string.h>

#include "base/error.h"

enum { LONGEST_LINE = 1 << 20, LARGEST_FILE = 16 << 20 };

typedef struct {
    const char *file, *rest;
    int line;
    GPtrArray *sections;
    GHashTable *seen;
    GError *error;
} Parsing;

static void setting_clear(void *setting)
{
    g_free(((FsSetting *)setting)->key);
    g_free(((FsSetting *)setting)->value);
}

static void section_free(void *data)
{
    FsSection *section = data;
    g_free(section->kind);
    g_free(section->name);
    g_array_unref(section->settings);
    g_free(section);
}

/* inih cuts a long heading short, and passes over a section with no setting. */
static void open_section(Parsing *parsing, const char *heading)
{
    g_autofree char *inside = g_strstrip(g_strndup(heading + 1, strcspn(heading + 1, "]")));
    size_t kind = strcspn(inside, " \t");
    FsSection section = {parsing->file, g_ascii_strdown(inside, (gssize)kind),
                         g_strchug(g_strdup(inside + kind)), parsing->line,
                         g_array_new(false, false, sizeof(FsSetting))};
    g_array_set_clear_func(section.settings, setting_clear);
    g_ptr_array_add(parsing->sections, g_memdup2(&section, sizeof section));
    if (!g_hash_table_add(parsing->seen, g_strconcat(section.kind, " ", section.name, NULL)))
        fs_section_fail(&section, NULL, &parsing->error, "there is a [%s] above already", inside);
}

static char *next_line(char *line, int size, void *context)
{
    Parsing *parsing = context;
    size_t length = strcspn(parsing->rest, "\n");
    if (!*parsing->rest || parsing->error)
        return NULL;
    parsing->line++;
    if (length + 2 > (size_t)size) {
        fs_fail(&parsing->error, FS_ERROR_INPUT, "%s:%d: the line is over %d bytes", parsing->file,
                parsing->line, size - 2);
        return NULL;
    }
    *(char *)mempcpy(line, parsing->rest, length) = '\0';
    parsing->rest += length + (parsing->rest[length] == '\n');
    /* Indentation would make it go on from the line before. */
    if (g_strchug(line)[0] == '[' && strchr(line, ']'))
        open_section(parsing, line);
    return line;
}

static const FsSetting *find(const FsSection *section, const char *key)
{
    for (size_t i = 0; key && i < section->settings->len; i++)
        if (g_ascii_strcasecmp(g_array_index(section->settings, FsSetting, i).key, key) == 0)
            return &g_array_index(section->settings, FsSetting, i);
    return NULL;
}

static int add_setting(void *context, const char *heading G_GNUC_UNUSED, const char *key,
                       const char *value)
{
    enum { MOST_SETTINGS = 1000 };
    Parsing *parsing = context;
    FsSection *section =
        parsing->sections->len ? parsing->sections->pdata[parsing->sections->len - 1] : NULL;
    const char *fault = !section             ? "comes before any [section]"
                        : find(section, key) ? "is set twice in this section"
                        : section->settings->len == MOST_SETTINGS
                            ? "is one setting too many for a section"
                            : NULL;
    if (fault)
        return fs_fail(&parsing->error, FS_ERROR_INPUT, "%s:%d: %s %s", parsing->file,
                       parsing->line, key, fault);
    g_array_append_val(section->settings,
                       ((FsSetting){g_ascii_strdown(key, -1), g_strdup(value), parsing->line}));
    return true;
}

GPtrArray *fs_sections_parse(const char *file, const char *text, GError **error)
{
    g_autoptr(GPtrArray) sections = g_ptr_array_new_with_free_func(section_free);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Parsing parsing = {
        file, text + (g_str_has_prefix(text, "\xef\xbb\xbf") ? 3 : 0), 0, sections, seen, NULL};
    /* Debian's inih takes at run time what others fix at 200 bytes when they build it. */
    ini_use_stack = false;
    ini_max_line = ini_initial_alloc = LONGEST_LINE;
    int bad_line = ini_parse_stream(next_line, &parsing, add_setting, &parsing);
    if (bad_line != 0 && !(parsing.error && bad_line == parsing.line)) {
        g_clear_error(&parsing.error);
        fs_fail(&parsing.error, FS_ERROR_INPUT,
                "%s:%d: expected \"name = value\", a [section] or a ; comment", file, bad_line);
    }
    if (!parsing.error)
        return g_steal_pointer(&sections);
    g_propagate_error(error, parsing.error);
    return NULL;
}

GPtrArray *fs_sections_load(const char *file, GError **error)
{
    FILE *in = fopen(file, "re");
    g_autofree char *text = g_malloc(LARGEST_FILE + 1);
    size_t size = in ? fread(text, 1, LARGEST_FILE, in) : 0;
    bool is_read = (in && !ferror(in)) ||
                   fs_fail(error, FS_ERROR_INPUT, "cannot read %s: %s", file, g_strerror(errno));
    if (in)
        fclose(in);
    text[size] = '\0';
    if (is_read && (size == LARGEST_FILE || !g_utf8_validate_len(text, size, NULL)))
        is_read = fs_fail(error, FS_ERROR_INPUT, "%s is not UTF-8 text of under %d MiB", file,
                          LARGEST_FILE >> 20);
    return is_read ? fs_sections_parse(file, text, error) : NULL;
}

bool fs_section_fail(const FsSection *section, const char *key, GError **error, const char *format,
                     ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *message = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    const FsSetting *setting = find(section, key);
    return fs_fail(error, FS_ERROR_INPUT, "%s:%d: %s", section->file,
                   setting ? setting->line : section->line, message);
}
