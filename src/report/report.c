#include "report/report.h"

#include <inttypes.h>
#include <math.h>

#include "report/text.h"

/* The detector has seen each hour of the week twice by then. */
enum { LEARNING_TIME = 2 * FS_WEEK };

static void measure_range(FsReport *report, int64_t from)
{
    FsExtent extent = report->ranking->extent;
    int64_t first = extent.first, last = extent.last;
    report->series = extent.series;
    report->step = extent.step;
    for (size_t i = 0; i < report->ranking->nodes->len; i++) {
        const FsNodeRecord *node = report->ranking->nodes->pdata[i];
        for (size_t j = 0; j < node->series_count; j++)
            report->sparse_series += node->series[j].is_sparse;
    }
    report->from =
        first < from && report->step ? MAX(first, from - fs_floor_mod(from, report->step)) : first;
    report->to = last;
    report->history = report->from - first;
}

/* Each says why a series has no useful scores, to follow its name, or returns NULL. */
typedef char *(*Flaw)(const FsSeriesRecord *series, int warm_up);

static char *too_short(const FsSeriesRecord *series, int warm_up)
{
    return series->cells > (uint64_t)warm_up
               ? NULL
               : g_strdup_printf("has %" PRIu64 " of the %d points needed", series->cells,
                                 warm_up + 1);
}

static char *beyond_range(const FsSeriesRecord *series, int warm_up G_GNUC_UNUSED)
{
    double size = fmax(fabs(series->low), fabs(series->high));
    bool beyond = fabs(series->origin) > FS_LARGEST_CELL || (size > 0 && size < FS_SMALLEST_CELL);
    return beyond ? g_strdup_printf("is near %.2g; give it another unit", size) : NULL;
}

static void count_flawed(FsReport *report, const char *what, Flaw flaw, int warm_up)
{
    FsSkipped skipped = {.what = what};
    for (size_t i = 0; i < report->ranking->nodes->len; i++) {
        const FsNodeRecord *node = report->ranking->nodes->pdata[i];
        for (size_t j = 0; j < node->series_count; j++) {
            g_autofree char *why = flaw(&node->series[j], warm_up);
            if (!why || skipped.count++ > 0)
                continue;
            g_autofree char *first =
                g_strdup_printf("%s of %s %s", node->series[j].metric, node->name, why);
            skipped.first = g_string_chunk_insert(report->texts, first);
        }
    }
    if (skipped.count > 0)
        g_array_append_val(report->skipped, skipped);
}

static void note_what_was_read(const GArray *all_skipped, uint64_t repeats, GPtrArray *notes)
{
    char number[FS_COUNT_TEXT_SIZE];
    for (size_t i = 0; i < all_skipped->len; i++) {
        const FsSkipped *skipped = &g_array_index(all_skipped, FsSkipped, i);
        g_ptr_array_add(notes,
                        g_strdup_printf("Skipped %s: %s (%s%s).", skipped->what,
                                        fs_text_count(skipped->count, number),
                                        skipped->count > 1 ? "first: " : "", skipped->first));
    }
    if (repeats > 0)
        g_ptr_array_add(notes,
                        g_strdup_printf("Samples replaced by a later one with the same time: %s.",
                                        fs_text_count(repeats, number)));
}

static void note_remarks(FsInput *input, GPtrArray *notes)
{
    const GArray *remarks = fs_input_remarks(input);
    for (size_t i = 0; i < remarks->len; i++)
        g_ptr_array_add(notes, g_strdup(g_array_index(remarks, FsSkipped, i).first));
}

void fs_input_notes(FsInput *input, GPtrArray *notes)
{
    note_what_was_read(fs_input_skipped(input), fs_input_totals(input).repeats, notes);
    note_remarks(input, notes);
}

static void add_notes(FsReport *report, const FsScanOptions *options)
{
    char number[FS_COUNT_TEXT_SIZE], duration[FS_DURATION_TEXT_SIZE];
    note_what_was_read(report->skipped, report->totals.repeats, report->notes);
    if (report->sparse_series > 0)
        g_ptr_array_add(report->notes,
                        g_strdup_printf("--step is finer than the samples of %s series, so most "
                                        "cells are empty and incidents may be split or missed.",
                                        fs_text_count(report->sparse_series, number)));
    if (report->ranking->blackout > 0)
        g_ptr_array_add(
            report->notes,
            g_strdup_printf("No node reported for %s, which is taken for a gap in collection.",
                            fs_duration_describe(report->ranking->blackout, duration)));
    if (report->to < report->from)
        g_ptr_array_add(report->notes, g_strdup("There is no data in the range to report."));
    else if (options->scoring.detector == &fs_online_detector &&
             report->ranking->incidents->len > 0 &&
             report->to - report->from + report->history + report->step < LEARNING_TIME)
        g_ptr_array_add(
            report->notes,
            g_strdup("With under two weeks of data, a weekly routine can look like an incident."));
}

FsReport fs_report_new(const FsRanking *ranking, FsInput *input, const FsScanOptions *options,
                       size_t top)
{
    FsReport report = {.ranking = ranking,
                       .detector = options->scoring.detector->name,
                       .threshold = options->threshold,
                       .top = top,
                       .totals = fs_input_totals(input),
                       .skipped = g_array_new(false, false, sizeof(FsSkipped)),
                       .notes = g_ptr_array_new_with_free_func(g_free),
                       .texts = g_string_chunk_new(128)};
    const GArray *skipped = fs_input_skipped(input);
    g_array_append_vals(report.skipped, skipped->data, skipped->len);
    for (size_t i = 0; i < ranking->incidents->len; i++)
        report.critical += fs_report_incident(&report, i)->critical;
    measure_range(&report, options->from);
    int warm_up = options->scoring.detector->warm_up(&options->scoring.detector_options);
    count_flawed(&report, "series too short to score", too_short, warm_up);
    count_flawed(&report, "series too large or small to score", beyond_range, warm_up);
    note_remarks(input, report.notes);
    add_notes(&report, options);
    return report;
}

void fs_report_clear(FsReport *report)
{
    g_array_unref(report->skipped);
    g_ptr_array_unref(report->notes);
    g_string_chunk_free(report->texts);
}
