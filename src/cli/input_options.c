#include "cli/input_options.h"

#include <string.h>

#include "base/error.h"
#include "base/option.h"
#include "input/legend.h"

void fs_input_arguments_clear(FsInputArguments *given)
{
    g_free(given->legend);
    g_free(given->date_order);
    g_free(given->decimal);
    g_free(given->separator);
}

void fs_input_entries(FsInputArguments *given, FsOverrides *overrides,
                      GOptionEntry entries[FS_INPUT_OPTION_COUNT])
{
    static const char *const jobs[FS_COLUMN_OPTIONS] = {
        [FS_TIME_COLUMN] = "For files: the column of times",
        [FS_NODE_COLUMN] = "Names the node",
        [FS_DATACENTER_COLUMN] = "Names its site",
        [FS_CLUSTER_COLUMN] = "Names its peers",
        [FS_METRIC_COLUMN] = "Names the metric, in a long table",
        [FS_VALUE_COLUMN] = "Holds the value, in a long table",
        [FS_LABEL_COLUMN] = "Tells apart the series of a metric; may repeat",
        [FS_IGNORE_COLUMN] = "Is left out; may repeat"};
    for (FsColumnOption option = 0; option < FS_COLUMN_OPTIONS; option++)
        entries[option] = (GOptionEntry){fs_column_option_name(option),
                                         0,
                                         0,
                                         G_OPTION_ARG_STRING_ARRAY,
                                         &overrides->columns[option],
                                         jobs[option],
                                         "NAME"};
    const GOptionArg text = G_OPTION_ARG_STRING;
    const GOptionEntry others[FS_INPUT_OPTION_COUNT - FS_COLUMN_OPTIONS] = {
        {"legend", 0, 0, text, &given->legend, "How series are named: '{node} - {metric}'",
         "PATTERN"},
        {"date-order", 0, 0, text, &given->date_order, "Of dates such as 03/04/24", "dmy|mdy|ymd"},
        {"decimal", 0, 0, text, &given->decimal, "The decimal mark", "point|comma"},
        {"separator", 0, 0, text, &given->separator, "Between cells", "CHARACTER|tab"},
        {"encoding", 0, 0, text, &overrides->encoding, "Of the text, such as WINDOWS-1252", "NAME"},
        G_OPTION_ENTRY_NULL,
    };
    memcpy(entries + FS_COLUMN_OPTIONS, others, sizeof others);
}

static bool read_separator(const char *text, char *separator, GError **error)
{
    if (!text)
        return true;
    bool is_tab = g_str_equal(text, "tab") || g_str_equal(text, "\\t") || g_str_equal(text, "\t");
    *separator = is_tab ? '\t' : *text;
    return is_tab || (g_ascii_ispunct(*text) && *text != '"' && !text[1]) ||
           fs_fail(error, FS_ERROR_USAGE,
                   "--separator takes one punctuation mark, or tab, not \"%s\"", text);
}

static bool check_encoding(const char *name, GError **error)
{
    g_autofree char *nothing =
        name && *name ? g_convert("", 0, "UTF-8", name, NULL, NULL, NULL) : NULL;
    return !name || nothing ||
           fs_fail(error, FS_ERROR_USAGE,
                   "--encoding takes a name such as WINDOWS-1252 or UTF-16LE, not \"%s\"", name);
}

bool fs_overrides_read(FsOverrides *overrides, const FsInputArguments *given, GError **error)
{
    int order = -1, decimal = 2;
    if (!fs_option_choice("--date-order", given->date_order, "dmy|mdy|ymd", &order, error) ||
        !fs_option_choice("--decimal", given->decimal, "point|comma", &decimal, error) ||
        !read_separator(given->separator, &overrides->separator, error) ||
        !check_encoding(overrides->encoding, error))
        return false;
    overrides->date_order = FS_DAY_FIRST + order;
    overrides->decimal = ".,"[decimal];
    return !given->legend || (overrides->legend = fs_legend_pattern(given->legend, error));
}

void fs_overrides_clear(FsOverrides *overrides)
{
    for (FsColumnOption option = 0; option < FS_COLUMN_OPTIONS; option++)
        g_strfreev(overrides->columns[option]);
    g_clear_pointer(&overrides->legend, g_regex_unref);
    g_free(overrides->encoding);
}
