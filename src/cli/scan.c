#include <sys/ioctl.h>
#include <unistd.h>

#include "base/error.h"
#include "cli/output_file.h"
#include "cli/scoring_options.h"
#include "report/report.h"
#include "report/scores.h"

enum { TABLE, JSON, CSV };
enum { TABLE_ROWS = 15 };

static const FsCommandHelp help = {
    .arguments = "SOURCE...",
    .summary =
        "Scores every metric, and prints the worst incidents first. Keeps nothing.\n"
        "A SOURCE is a CSV or JSON export, a folder, an archive, a Prometheus URL, or - for stdin.",
    .examples = "  forestall scan exports/\n"
                "  forestall scan http://localhost:9090 --from 7d\n"
                "  forestall scan fleet.csv.gz --from 2026-01-19 --metric 'cpu*'\n"
                "  forestall scan web-7.csv --format json --scores scores.csv\n",
};

static FsTerminal terminal(void)
{
    struct winsize size = {0};
    if (!isatty(STDOUT_FILENO))
        return (FsTerminal){0};
    ioctl(STDOUT_FILENO, TIOCGWINSZ, &size);
    const char *no_colour = g_getenv("NO_COLOR");
    return (FsTerminal){!(no_colour && *no_colour) && g_strcmp0(g_getenv("TERM"), "dumb") != 0,
                        size.ws_col};
}

/* "No incidents" would be false comfort. */
static bool has_nodes(const FsRanking *ranking, const FsScoringSetup *setup, GError **error)
{
    if (ranking->nodes->len > 0)
        return true;
    if (!setup->metrics)
        return fs_fail(error, FS_ERROR_INPUT,
                       "the tables hold no values, only headers or empty cells");
    g_autofree char *globs = g_strjoinv("\" or \"", setup->metrics);
    return fs_fail(
        error, FS_ERROR_INPUT,
        "no metric matches \"%s\"; --metric takes a whole name, or a glob such as 'cpu*'", globs);
}

static FsInput *scan(const FsScoringSetup *setup, const char *scores_path, FsRanking *ranking,
                     GError **error)
{
    g_autoptr(FsProgress) progress = fs_progress_new();
    g_autoptr(FsInput) input = fs_setup_open_input(setup, NULL, progress, error);
    g_auto(FsOutputFile) scores = {0};
    if (!input || (scores_path && !fs_output_open(&scores, scores_path, setup->sources, error)))
        return NULL;
    FsScanOptions options = setup->scan;
    options.progress = progress;
    options.cells = (typeof(options.cells)){scores.file, scores_path, fs_scores_append};
    if (scores.file)
        fputs(FS_SCORES_HEADER, scores.file);
    if (!fs_scan(input, &options, ranking, error) || !has_nodes(ranking, setup, error) ||
        (scores.file && !fs_output_commit(&scores, error)))
        return NULL;
    return g_steal_pointer(&input);
}

bool fs_command_scan(int argc, char **argv, GError **error)
{
    g_autofree char *format_text = NULL, *top_text = NULL, *scores_path = NULL;
    const GOptionEntry own[] = {
        {"format", 0, 0, G_OPTION_ARG_STRING, &format_text, "Form of the report (table)",
         "table|json|csv"},
        {"top", 0, 0, G_OPTION_ARG_STRING, &top_text, "Incidents to list (15 in a table, else all)",
         "N"},
        {"scores", 0, 0, G_OPTION_ARG_FILENAME, &scores_path,
         "Also write every cell's scores, as CSV", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(FsScoringSetup) setup = {0};
    int format = TABLE;
    if (!fs_setup_parse(&setup, &help, own, argc, argv, error) ||
        !fs_option_choice("--format", format_text, "table|json|csv", &format, error))
        return false;
    int64_t top = format == TABLE ? TABLE_ROWS : INT32_MAX;
    if (!fs_option_count("--top", top_text, 1, INT32_MAX, &top, error) ||
        !fs_output_check_name("--scores", scores_path, error))
        return false;

    g_auto(FsRanking) ranking = {0};
    g_autoptr(FsInput) input = scan(&setup, scores_path, &ranking, error);
    if (!input)
        return false;
    g_auto(FsReport) report = fs_report_new(&ranking, input, &setup.scan, (size_t)top);
    if (format == TABLE)
        fs_report_table(&report, terminal(), stdout);
    else
        (format == JSON ? fs_report_json : fs_report_csv)(&report, stdout);
    fflush(stdout);
    fs_command_tell_all(report.notes);
    return true;
}
