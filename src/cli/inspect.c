#include "cli/scoring_options.h"
#include "report/inspection.h"
#include "report/report.h"

enum { TABLE, JSON };
enum { TABLE_ROWS = 20 };

static const FsCommandHelp help = {
    .arguments = "SOURCE...",
    .summary = "Shows how the sources are understood: each column's role, and the series found.\n"
               "Scores and keeps nothing. scan, import, serve and replay take the same options.",
    .examples = "  forestall inspect export.csv\n"
                "  forestall inspect export.csv --node-column site --date-order dmy\n",
};

bool fs_command_inspect(int argc, char **argv, GError **error)
{
    g_autofree char *format_text = NULL, *top_text = NULL;
    const GOptionEntry own[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &format_text, "Form of the report (table)",
         "table|json"},
        {"top", 0, 0, G_OPTION_ARG_STRING, &top_text, "Series to list (20 in a table, else all)",
         "N"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(FsScoringSetup) setup = {.only_reads = true, .describes = true};
    int format = TABLE;
    if (!fs_setup_parse(&setup, &help, own, argc, argv, error) ||
        !fs_option_choice("--format", format_text, "table|json", &format, error))
        return false;
    int64_t top = format == TABLE ? TABLE_ROWS : INT32_MAX;
    if (!fs_option_count("--top", top_text, 1, INT32_MAX, &top, error))
        return false;

    g_autoptr(FsProgress) progress = fs_progress_new();
    g_autoptr(FsInput) input = fs_setup_open_input(&setup, NULL, progress, error);
    g_clear_pointer(&progress, fs_progress_free);
    g_auto(FsInspection) inspection = {0};
    if (!input || !fs_inspect(&inspection, input, (size_t)top, error))
        return false;
    (format == TABLE ? fs_inspection_table : fs_inspection_json)(&inspection, stdout);
    fflush(stdout);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    fs_input_notes(input, notes);
    fs_command_tell_all(notes);
    return true;
}
