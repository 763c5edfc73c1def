#include "cli/settings_file.h"

#include "config/sections.h"

typedef struct {
    const GOptionEntry *entry;
    char *key;
    char *text;
    GStrv texts;
    bool flag;
} Slot;

static void slot_clear(void *data)
{
    Slot *slot = data;
    g_free(slot->key);
    g_free(slot->text);
    g_strfreev(slot->texts);
}

static bool is_list(const GOptionEntry *entry)
{
    return entry->arg == G_OPTION_ARG_STRING_ARRAY || entry->arg == G_OPTION_ARG_FILENAME_ARRAY;
}

static bool is_path(const GOptionEntry *entry)
{
    return g_strv_contains((const char *[]){"FILE", "FOLDER", NULL},
                           entry->arg_description ? entry->arg_description : "");
}

static FsField field_of(Slot *slot)
{
    const GOptionEntry *entry = slot->entry;
    return is_list(entry) ? (FsField){slot->key, FS_FIELD_NAMES, &slot->texts}
           : entry->arg == G_OPTION_ARG_NONE
               ? (FsField){slot->key, FS_FIELD_FLAG, &slot->flag}
               : (FsField){slot->key, is_path(entry) ? FS_FIELD_PATH : FS_FIELD_TEXT, &slot->text};
}

static GStrv queries_of(const FsSection *section)
{
    GStrv queries = g_new0(char *, section->settings->len + 1);
    for (size_t i = 0; i < section->settings->len; i++) {
        FsSetting setting = g_array_index(section->settings, FsSetting, i);
        queries[i] = g_strconcat(setting.key, "=", setting.value, NULL);
    }
    return queries;
}

static void fill(Slot *slot, const char *folder)
{
    const GOptionEntry *entry = slot->entry;
    for (char **text = slot->texts; entry->arg == G_OPTION_ARG_FILENAME_ARRAY && text && *text;
         text++) {
        g_autofree char *given = *text;
        *text = g_path_is_absolute(given) || g_uri_peek_scheme(given)
                    ? g_strdup(given)
                    : g_build_filename(folder, given, NULL);
    }
    if (entry->arg == G_OPTION_ARG_NONE)
        *(gboolean *)entry->arg_data |= slot->flag;
    else if (is_list(entry) && !*(GStrv *)entry->arg_data)
        *(GStrv *)entry->arg_data = g_steal_pointer(&slot->texts);
    else if (!is_list(entry) && !*(char **)entry->arg_data)
        *(char **)entry->arg_data = g_steal_pointer(&slot->text);
}

bool fs_settings_file_apply(const char *path, const char *command, const GOptionEntry *const *lists,
                            GError **error)
{
    g_autoptr(GArray) slots = g_array_new(false, false, sizeof(Slot)),
                      fields = g_array_new(true, true, sizeof(FsField));
    g_array_set_clear_func(slots, slot_clear);
    for (; *lists; lists++) {
        for (const GOptionEntry *entry = *lists; entry->long_name; entry++) {
            Slot slot = {.entry = entry,
                         .key = g_strdelimit(
                             g_strdup(*entry->long_name ? entry->long_name : "source"), "-", '_')};
            g_array_append_val(slots, slot);
        }
    }
    Slot *all = (Slot *)slots->data, *queries = NULL;
    for (Slot *slot = all; slot < all + slots->len; slot++) {
        queries = g_str_equal(slot->key, "query") ? slot : queries;
        FsField field = field_of(slot);
        if (slot != queries)
            g_array_append_val(fields, field);
    }
    g_autoptr(GPtrArray) sections = fs_sections_load(path, error);
    for (size_t i = 0; sections && i < sections->len; i++) {
        const FsSection *section = sections->pdata[i];
        if (!*section->name && queries && g_str_equal(section->kind, "queries"))
            queries->texts = section->settings->len ? queries_of(section) : NULL;
        else if (*section->name || !g_str_equal(section->kind, command))
            return fs_section_fail(section, NULL, error, "the sections are [%s] and [queries]",
                                   command);
        else if (!fs_section_read(section, (FsField *)fields->data, error))
            return false;
    }
    g_autofree char *folder = g_path_get_dirname(path);
    for (Slot *slot = all; slot < all + slots->len; slot++)
        fill(slot, folder);
    return sections;
}
