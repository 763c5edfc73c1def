/* The tree is that of Friedman, Geiger and Goldszmidt (1997): the spanning tree with the most
 * mutual information given the class.
 *
 * A few abnormal rows face thousands of normal ones. Adding a count to each bin, as is usual, would
 * make any unseen value look abnormal. So both classes give a fixed share to the simpler estimate,
 * and a bin that neither has seen has no impact. */
#include "predict/tan.h"

#include <glib.h>
#include <math.h>

#include "predict/chances_kernel.h"

#define SHARE_OF_UNIFORM 0.02F
#define SHARE_WITHOUT_PARENT 0.3F

enum { CLASSES = 2 };

typedef struct {
    const uint8_t *bins;
    const bool *abnormal;
    size_t rows;
} Sample;

typedef struct {
    uint32_t of[CLASSES][FS_BINS][FS_BINS];
    uint32_t first[CLASSES][FS_BINS], second[CLASSES][FS_BINS], all[CLASSES];
} Counts;

static void count_pairs(Sample sample, size_t first, size_t second, Counts *counts)
{
    const uint8_t *a = sample.bins + first * sample.rows, *b = sample.bins + second * sample.rows;
    *counts = (Counts){0};
    for (size_t row = 0; row < sample.rows; row++)
        counts->of[sample.abnormal[row]][a[row]][b[row]]++;
    for (int kind = 0; kind < CLASSES; kind++) {
        for (int i = 0; i < FS_BINS; i++) {
            uint32_t sum = 0;
            for (int j = 0; j < FS_BINS; j++) {
                sum += counts->of[kind][i][j];
                counts->second[kind][j] += counts->of[kind][i][j];
            }
            counts->first[kind][i] = sum;
            counts->all[kind] += sum;
        }
    }
}

static double sum_n_log_n(const double *table, const uint32_t *counts, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += table[counts[i]];
    return sum;
}

/* Times the number of rows, and less a term that all pairs share. */
static double information(Sample sample, const double *n_log_n, size_t first, size_t second)
{
    Counts counts;
    count_pairs(sample, first, second, &counts);
    return sum_n_log_n(n_log_n, (uint32_t *)counts.of, CLASSES * FS_BIN_PAIRS) -
           sum_n_log_n(n_log_n, (uint32_t *)counts.first, CLASSES * FS_BINS) -
           sum_n_log_n(n_log_n, (uint32_t *)counts.second, CLASSES * FS_BINS);
}

/* Prim's algorithm. */
static void grow_tree(FsTan *tan, Sample sample)
{
    g_autofree double *n_log_n = g_new0(double, sample.rows + 1), *best = g_new(double, tan->count);
    g_autofree bool *joined = g_new0(bool, tan->count);
    for (size_t n = 2; n <= sample.rows; n++)
        n_log_n[n] = (double)n * log((double)n);
    for (size_t i = 0; i < tan->count; i++)
        best[i] = -INFINITY;
    tan->nodes[0].parent = 0;
    for (size_t last = 0, next; last < tan->count; last = next) {
        joined[last] = true;
        next = tan->count;
        for (size_t i = 0; i < tan->count; i++) {
            if (joined[i])
                continue;
            double shared = information(sample, n_log_n, last, i);
            if (shared > best[i]) {
                best[i] = shared;
                tan->nodes[i].parent = last;
            }
            if (next == tan->count || best[i] > best[next])
                next = i;
        }
    }
}

static float chance(const Counts *counts, int kind, int parent_bin, int bin, bool is_root)
{
    float alone =
        (1 - SHARE_OF_UNIFORM) * (float)counts->second[kind][bin] / (float)counts->all[kind] +
        SHARE_OF_UNIFORM / FS_BINS;
    uint32_t with_parent = is_root ? 0 : counts->first[kind][parent_bin];
    return with_parent == 0
               ? alone
               : (1 - SHARE_WITHOUT_PARENT) * (float)counts->of[kind][parent_bin][bin] /
                         (float)with_parent +
                     SHARE_WITHOUT_PARENT * alone;
}

void fs_tan_train(FsTan *tan, const uint8_t *bins, const bool *abnormal, size_t rows)
{
    Sample sample = {bins, abnormal, rows};
    tan->kernel = fs_chances_kernel_pick();
    grow_tree(tan, sample);
    for (size_t i = 0; i < tan->count; i++) {
        Counts counts;
        count_pairs(sample, tan->nodes[i].parent, i, &counts);
        for (int parent_bin = 0; parent_bin < FS_BINS; parent_bin++)
            for (int bin = 0; bin < FS_BINS; bin++)
                tan->nodes[i].impact[parent_bin][bin] =
                    logf(chance(&counts, true, parent_bin, bin, i == 0) /
                         chance(&counts, false, parent_bin, bin, i == 0));
        tan->prior = logf((float)counts.all[true] / (float)counts.all[false]);
    }
}

float fs_tan_log_odds(const FsTan *tan, const FsChances *chances)
{
    return tan->prior + tan->kernel->weigh(tan, chances, 0, tan->count);
}

float fs_tan_impact(const FsTan *tan, const FsChances *chances, size_t attribute)
{
    return tan->kernel->weigh(tan, chances, attribute, attribute + 1);
}
