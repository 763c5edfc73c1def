#include "report/accuracy.h"

#include <math.h>

#include "report/json_writer.h"
#include "report/text.h"

static void print_matches(FILE *out, const FsEvaluation *evaluation, const FsContender *contender,
                          size_t place)
{
    FsMatches matches = contender->matches[place];
    char precision[8] = "-";
    if (!isnan(fs_matches_precision(matches)))
        g_snprintf(precision, sizeof precision, "%.2f", fs_matches_precision(matches));
    fprintf(out, "%-10s%-11.3g%-11s%-8.2f%-6.2f%.2f%s\n", contender->detector->name,
            contender->thresholds[place], precision, fs_matches_recall(matches),
            fs_matches_f1(matches), matches.false_incidents / evaluation->weeks,
            place ? "  (suggested)" : "");
}

void fs_accuracy_table(const FsEvaluation *evaluation, FILE *out)
{
    const FsContender *first = evaluation->contenders, *end = first + evaluation->contender_count;
    char nodes[FS_COUNT_TEXT_SIZE], cells[FS_COUNT_TEXT_SIZE], ranges[FS_COUNT_TEXT_SIZE];
    fprintf(out, "Nodes: %s. Points: %s, %.3g%% of them anomalous. Labelled incidents: %s.\n",
            fs_text_count(evaluation->nodes, nodes), fs_text_count(evaluation->cells, cells),
            100 * (double)evaluation->labelled_cells / (double)evaluation->cells,
            fs_text_count(first->matches[0].ranges, ranges));

    fputs("\nPoint by point, as a mean over the nodes that have anomalies:\n"
          "DETECTOR  ROC AUC  AVERAGE PRECISION\n",
          out);
    for (const FsContender *one = first; one < end; one++)
        fprintf(out, "%-10s%-9.3f%.3f\n", one->detector->name,
                one->curves.roc_auc / (double)one->curves.nodes,
                one->curves.average_precision / (double)one->curves.nodes);

    fputs("\nIncident by incident:\n"
          "DETECTOR  THRESHOLD  PRECISION  RECALL  F1    FALSE PER NODE-WEEK\n",
          out);
    const FsContender *best = first;
    for (const FsContender *one = first; one < end; one++) {
        size_t suggestion = fs_contender_suggestion(one);
        print_matches(out, evaluation, one, 0);
        if (suggestion)
            print_matches(out, evaluation, one, suggestion);
        if (fs_matches_f1(one->matches[suggestion]) >
            fs_matches_f1(best->matches[fs_contender_suggestion(best)]))
            best = one;
    }
    fprintf(out, "\nSuggested for these labels: --detector %s --threshold %.3g\n",
            best->detector->name, best->thresholds[fs_contender_suggestion(best)]);
}

static void write_matches(yajl_gen json, const FsEvaluation *evaluation,
                          const FsContender *contender, size_t place)
{
    FsMatches matches = contender->matches[place];
    fs_json_score(json, "threshold", contender->thresholds[place]);
    fs_json_score(json, "precision", fs_matches_precision(matches));
    fs_json_score(json, "recall", fs_matches_recall(matches));
    fs_json_score(json, "f1", fs_matches_f1(matches));
    fs_json_score(json, "false_per_node_week", matches.false_incidents / evaluation->weeks);
}

static void write_contender(yajl_gen json, const FsEvaluation *evaluation,
                            const FsContender *contender)
{
    double nodes = (double)contender->curves.nodes;
    fs_json_open_object(json, NULL);
    fs_json_text(json, "detector", contender->detector->name);
    fs_json_score(json, "roc_auc", contender->curves.roc_auc / nodes);
    fs_json_score(json, "average_precision", contender->curves.average_precision / nodes);
    write_matches(json, evaluation, contender, 0);
    fs_json_open_object(json, "suggested");
    write_matches(json, evaluation, contender, fs_contender_suggestion(contender));
    yajl_gen_map_close(json);
    fs_json_open_array(json, "thresholds");
    for (size_t place = 1; place < FS_TRIED_THRESHOLDS; place++) {
        fs_json_open_object(json, NULL);
        write_matches(json, evaluation, contender, place);
        yajl_gen_map_close(json);
    }
    yajl_gen_array_close(json);
    yajl_gen_map_close(json);
}

void fs_accuracy_json(const FsEvaluation *evaluation, FILE *out)
{
    yajl_gen json = fs_json_begin(out);
    fs_json_open_object(json, "summary");
    fs_json_integer(json, "nodes", (int64_t)evaluation->nodes);
    fs_json_integer(json, "points", (int64_t)evaluation->cells);
    fs_json_integer(json, "anomalous_points", (int64_t)evaluation->labelled_cells);
    fs_json_integer(json, "labelled_incidents",
                    (int64_t)evaluation->contenders[0].matches[0].ranges);
    yajl_gen_map_close(json);
    fs_json_open_array(json, "detectors");
    for (size_t i = 0; i < evaluation->contender_count; i++)
        write_contender(json, evaluation, &evaluation->contenders[i]);
    yajl_gen_array_close(json);
    fs_json_end(json);
}
