#include "base/error.h"
#include "cli/output_file.h"
#include "cli/scoring_options.h"
#include "report/accuracy.h"
#include "report/report.h"

enum { TABLE, JSON };

static const FsCommandHelp help = {
    .arguments = "FILE... --label COLUMN",
    .summary =
        "Measures both detectors against your own labels, and suggests a threshold.\n"
        "The label column is 1 or true where a node is anomalous, and 0, false or empty elsewhere.",
    .examples = "  forestall evaluate labelled/ --label is_anomaly\n"
                "  forestall evaluate web-7.csv --label label --detector online --svg curves.svg\n",
};

static void enter_detectors(FsEvaluation *evaluation, const FsScoringSetup *setup)
{
    const FsScoringOptions *scoring = &setup->scan.scoring;
    const FsDetector *detectors[] = {&fs_online_detector, &fs_clouddet_detector};
    for (size_t i = 0; i < G_N_ELEMENTS(detectors); i++)
        if (!setup->detector_given || detectors[i] == scoring->detector)
            fs_evaluation_enter(evaluation, detectors[i],
                                setup->threshold_given
                                    ? setup->scan.threshold
                                    : detectors[i]->threshold(&scoring->detector_options));
}

static FsInput *evaluate(FsEvaluation *evaluation, const FsScoringSetup *setup, const char *label,
                         const char *svg_path, GError **error)
{
    g_autoptr(FsProgress) progress = fs_progress_new();
    g_autoptr(FsInput) input = fs_setup_open_input(setup, label, progress, error);
    g_auto(FsOutputFile) svg = {0};
    if (!input || (svg_path && !fs_output_open(&svg, svg_path, setup->sources, error)))
        return NULL;
    FsScanOptions options = setup->scan;
    options.progress = progress;
    enter_detectors(evaluation, setup);
    if (!fs_evaluate(evaluation, input, &options, label, error))
        return NULL;
    if (svg.file)
        fs_accuracy_svg(evaluation, svg.file);
    return !svg.file || fs_output_commit(&svg, error) ? g_steal_pointer(&input) : NULL;
}

bool fs_command_evaluate(int argc, char **argv, GError **error)
{
    g_autofree char *label = NULL, *format_text = NULL, *svg_path = NULL;
    const GOptionEntry own[] = {
        {"label", 0, 0, G_OPTION_ARG_STRING, &label, "The column that marks anomalies", "COLUMN"},
        {"format", 0, 0, G_OPTION_ARG_STRING, &format_text, "Form of the report (table)",
         "table|json"},
        {"svg", 0, 0, G_OPTION_ARG_FILENAME, &svg_path,
         "Also draw the ROC and precision-recall curves", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(FsScoringSetup) setup = {0};
    int format = TABLE;
    if (!fs_setup_parse(&setup, &help, own, argc, argv, error) ||
        !fs_option_choice("--format", format_text, "table|json", &format, error) ||
        !fs_output_check_name("--svg", svg_path, error))
        return false;
    if (!label || !*label)
        return fs_fail(error, FS_ERROR_USAGE, "name the column of labels with --label");

    FsEvaluation evaluation = {0};
    g_autoptr(FsInput) input = evaluate(&evaluation, &setup, label, svg_path, error);
    if (!input)
        return false;
    (format == TABLE ? fs_accuracy_table : fs_accuracy_json)(&evaluation, stdout);
    fflush(stdout);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    fs_input_notes(input, notes);
    fs_command_tell_all(notes);
    return true;
}
