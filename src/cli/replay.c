#include "base/error.h"
#include "cli/scoring_options.h"
#include "report/replay_report.h"
#include "report/report.h"

enum { TABLE, JSON };

static const FsCommandHelp help = {
    .arguments = "SOURCE... --slo 'METRIC>VALUE'",
    .summary =
        "Shows which SLO violations in a recorded trace would have been foreseen, how early,\n"
        "and on which node. All its nodes are one application. It learns only from the past.",
    .examples = "  forestall replay trace.csv --slo 'latency_ms>200' --limit mem_used=mem_limit\n"
                "  forestall simulate --application three-tier | forestall replay - --slo "
                "'latency_ms>200'\n",
};

typedef struct {
    GStrv slos, limits;
    char *lookahead, *burst, *format;
} Arguments;

static void arguments_clear(Arguments *given)
{
    g_strfreev(given->slos);
    g_strfreev(given->limits);
    g_free(given->lookahead);
    g_free(given->burst);
    g_free(given->format);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

/* A bare number counts steps. */
static bool read_lookahead(const char *text, int64_t step, int64_t *steps, GError **error)
{
    int64_t amount = 0;
    if (!text)
        return true;
    if (fs_duration_parse(text, &amount))
        amount = g_ascii_isdigit(text[strlen(text) - 1]) ? amount : (amount + step - 1) / step;
    *steps = amount;
    return (amount >= 1 && amount <= FS_MOST_LOOKAHEAD) ||
           fs_fail(
               error, FS_ERROR_USAGE,
               "--lookahead takes 1 to %d steps, as a number or a duration such as 2m, not \"%s\"",
               FS_MOST_LOOKAHEAD, text);
}

static FsInput *load(FsCast *cast, const FsScoringSetup *setup, const FsRules *rules,
                     GError **error)
{
    /* --metric must not take away the SLO or a limit. */
    FsScoringSetup all_metrics = *setup;
    all_metrics.metrics = NULL;
    all_metrics.pull.metrics = NULL;
    g_autoptr(FsProgress) progress = fs_progress_new();
    g_autoptr(FsInput) input = fs_setup_open_input(&all_metrics, NULL, progress, error);
    return input && fs_cast_load(cast, input, rules, &setup->scan.scoring.grid,
                                 (const char *const *)setup->metrics, error)
               ? g_steal_pointer(&input)
               : NULL;
}

static void tell_notes(FsInput *input, const FsRules *rules, const FsTally *tally)
{
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    fs_input_notes(input, notes);
    if (rules->limits->len == 0 &&
        (tally->violations->len == 0 || !fs_tally_violation(tally, 0)->is_foreseen))
        g_ptr_array_add(
            notes, g_strdup("A fault's first occurrence can be foreseen only from a known "
                            "ceiling, such as --limit cpu=100 or --limit mem_used=mem_limit."));
    fs_command_tell_all(notes);
}

bool fs_command_replay(int argc, char **argv, GError **error)
{
    g_auto(Arguments) given = {0};
    const GOptionArg text = G_OPTION_ARG_STRING, texts = G_OPTION_ARG_STRING_ARRAY;
    const GOptionEntry own[] = {
        {"slo", 0, 0, texts, &given.slos, "When it is violated, with > or <; may repeat",
         "'METRIC>VALUE'"},
        {"limit", 0, 0, texts, &given.limits, "A ceiling: a number or a metric; may repeat",
         "METRIC=LIMIT"},
        {"lookahead", 0, 0, text, &given.lookahead, "How far to predict (24 steps)", "STEPS|D"},
        {"burst", 0, 0, text, &given.burst, "The longest burst to pass over (30s)", "D"},
        {"format", 0, 0, text, &given.format, "Form of the report (table)", "table|json"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(FsScoringSetup) setup = {.only_reads = true};
    g_auto(FsRules) rules = {0};
    int format = TABLE;
    int64_t lookahead = FS_DEFAULT_LOOKAHEAD, burst = FS_DEFAULT_BURST;
    if (!fs_setup_parse(&setup, &help, own, argc, argv, error) ||
        !fs_rules_parse(&rules, given.slos, given.limits, error) ||
        !fs_option_duration("--burst", given.burst, &burst, error) ||
        !fs_option_choice("--format", given.format, "table|json", &format, error))
        return false;
    g_auto(FsCast) cast = {0};
    g_autoptr(FsInput) input = load(&cast, &setup, &rules, error);
    if (!input || !read_lookahead(given.lookahead, cast.step, &lookahead, error))
        return false;

    g_auto(FsTally) tally = {0};
    g_autofree double *worst = g_new(double, cast.slos->len);
    fs_replay(&cast, (int)lookahead, (double)burst, &tally, worst);
    if (tally.judged_steps == 0)
        return fs_fail(error, FS_ERROR_INPUT, "the SLO's metric has no value to judge by");
    if (format == TABLE)
        fs_replay_table(&cast, &tally, worst, stdout);
    else
        fs_replay_json(&cast, &tally, stdout);
    fflush(stdout);
    tell_notes(input, &rules, &tally);
    return true;
}
