#include "evaluate/measures.h"

#include <math.h>
#include <stdlib.h>

enum { JOINING_CELLS = 10, SLACK_CELLS = 3, SPRAWL_CELLS = 100 };

#define REPEAT_COST 0.25

static int by_falling_score(const void *a, const void *b)
{
    return (*(const float *)a < *(const float *)b) - (*(const float *)a > *(const float *)b);
}

/* Labelled cells are few, so only they are sorted. Each other cell is counted at its place among
 * them: `ties` with the first one of the same score, or `above` the first one of a lower score. */
static void place_unlabelled(const float *scores, const bool *labels, size_t count,
                             const float *sorted, size_t labelled, size_t *above, size_t *ties)
{
    for (size_t i = 0; i < count; i++) {
        size_t low = 0, high = labelled;
        while (low < high) {
            size_t middle = (low + high) / 2;
            if (sorted[middle] > scores[i])
                low = middle + 1;
            else
                high = middle;
        }
        (low < labelled && sorted[low] == scores[i] ? ties : above)[low] += !labels[i];
    }
}

static double curve_position(size_t point)
{
    return (double)point / (FS_CURVE_POINTS - 1);
}

void fs_curves_add(FsCurves *curves, const float *scores, const bool *labels, size_t count)
{
    g_autofree float *sorted = g_new(float, count + 1);
    size_t labelled = 0;
    for (size_t i = 0; i < count; i++) {
        sorted[labelled] = scores[i];
        labelled += labels[i];
    }
    if (labelled == 0 || labelled == count)
        return;
    qsort(sorted, labelled, sizeof *sorted, by_falling_score);
    g_autofree size_t *above = g_new0(size_t, labelled + 1), *ties = g_new0(size_t, labelled + 1);
    place_unlabelled(scores, labels, count, sorted, labelled, above, ties);

    double positives = (double)labelled, negatives = (double)(count - labelled), wrong = 0;
    size_t roc_point = 0, recall_point = 0;
    for (size_t first = 0, end = 0; first < labelled; first = end) {
        while (end < labelled && sorted[end] == sorted[first])
            end++;
        wrong += (double)above[first];
        double gain = (double)(end - first) / positives, tied = (double)ties[first];
        double precision = (double)end / ((double)end + wrong + tied);
        curves->roc_auc += gain * (1 - (wrong + tied / 2) / negatives);
        curves->average_precision += gain * precision;
        for (; roc_point < FS_CURVE_POINTS && curve_position(roc_point) * negatives < wrong + tied;
             roc_point++) {
            double into_tie = fmax(curve_position(roc_point) * negatives - wrong, 0);
            curves->true_positive_rate[roc_point] +=
                (double)first / positives + gain * into_tie / fmax(tied, 1);
        }
        for (; recall_point < FS_CURVE_POINTS &&
               curve_position(recall_point) * positives <= (double)end;
             recall_point++)
            curves->precision[recall_point] += precision;
        wrong += tied;
    }
    for (; roc_point < FS_CURVE_POINTS; roc_point++)
        curves->true_positive_rate[roc_point]++;
    curves->nodes++;
}

void fs_curves_merge(FsCurves *curves, const FsCurves *more)
{
    curves->nodes += more->nodes;
    curves->roc_auc += more->roc_auc;
    curves->average_precision += more->average_precision;
    for (size_t i = 0; i < FS_CURVE_POINTS; i++) {
        curves->true_positive_rate[i] += more->true_positive_rate[i];
        curves->precision[i] += more->precision[i];
    }
}

/* Writes for each cell the number, from 1, of the range that an incident there would find, or 0.
 * Returns how many ranges there are. */
static uint32_t number_ranges(const bool *labels, size_t count, uint32_t *range_at, bool *near)
{
    uint32_t ranges = 0;
    for (size_t i = 0, last = 0; i < count; i++) {
        if (!labels[i])
            continue;
        bool joins = ranges > 0 && i - last <= JOINING_CELLS;
        size_t first = i > SLACK_CELLS ? i - SLACK_CELLS : 0, end = MIN(i + SLACK_CELLS + 1, count);
        ranges += !joins;
        for (size_t j = joins ? last : first; j < end; j++)
            range_at[j] = ranges;
        memset(near + first, true, end - first);
        last = i;
    }
    return ranges;
}

void fs_matches_add(FsMatches *matches, const GArray *incidents, const bool *labels, size_t count)
{
    g_autofree uint32_t *range_at = g_new0(uint32_t, count + 1);
    g_autofree bool *near = g_new0(bool, count + 1);
    uint32_t ranges = number_ranges(labels, count, range_at, near);
    g_autofree bool *found = g_new0(bool, ranges + 1);
    matches->ranges += ranges;
    for (size_t i = 0; i < incidents->len; i++) {
        FsSpan span = g_array_index(incidents, FsSpan, i);
        size_t inside = 0;
        for (size_t cell = span.first; cell <= span.last; cell++) {
            inside += near[cell];
            uint32_t range = range_at[cell];
            if (range == 0 || (cell > span.first && range == range_at[cell - 1]))
                continue;
            matches->false_incidents += found[range] ? REPEAT_COST : 0;
            matches->found += !found[range];
            found[range] = true;
        }
        matches->false_incidents +=
            fmax(inside == 0, (double)(span.last + 1 - span.first - inside) / SPRAWL_CELLS);
    }
}

double fs_matches_precision(FsMatches matches)
{
    return (double)matches.found / ((double)matches.found + matches.false_incidents);
}

double fs_matches_recall(FsMatches matches)
{
    return (double)matches.found / (double)matches.ranges;
}

double fs_matches_f1(FsMatches matches)
{
    return 2 * (double)matches.found /
           ((double)(matches.found + matches.ranges) + matches.false_incidents);
}
