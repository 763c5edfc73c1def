/* The strongest series leads, others that are also well out of the ordinary add to its odds, and
 * the sum is divided by a factor that grows with the number of series, since each is a chance for a
 * false alarm. A node of one series has that series' scores. */
#include "detect/node_score.h"

#include <math.h>

/* A long cell speaks for every short one within it, in later blocks too. */
typedef struct {
    int64_t until; /* the node's first cell past it */
    float alarm, score;
} Held;

typedef struct {
    float count, top_alarm, company, top_score, score_sum;
} Tally;

struct FsNodeScorer {
    const FsDetector *detector;
    const FsTuning *tuning;
    Held *held;
    GArray *tallies;
};

FsNodeScorer *fs_node_scorer_new(const FsDetector *detector, const FsTuning *tuning, size_t series)
{
    FsNodeScorer *scorer = g_new(FsNodeScorer, 1);
    *scorer = (FsNodeScorer){detector, tuning, g_new(Held, series),
                             g_array_new(false, true, sizeof(Tally))};
    for (size_t i = 0; i < series; i++)
        scorer->held[i] = (Held){.until = INT64_MIN};
    return scorer;
}

void fs_node_scorer_free(FsNodeScorer *scorer)
{
    g_free(scorer->held);
    g_array_unref(scorer->tallies);
    g_free(scorer);
}

static inline float odds_of(float alarm)
{
    return alarm / MAX(1 - alarm, 1e-7F);
}

static inline float support(const FsTuning *tuning, float alarm)
{
    return G_LIKELY(alarm <= tuning->company_floor)
               ? 0
               : MIN(odds_of(alarm) - odds_of(tuning->company_floor), tuning->company_cap);
}

static inline void add(Tally *tally, const FsTuning *tuning, float alarm, float score)
{
    tally->count++;
    tally->top_alarm = MAX(tally->top_alarm, alarm);
    tally->company += support(tuning, alarm);
    tally->top_score = MAX(tally->top_score, score);
    tally->score_sum += MIN(score, 0.5F);
}

static void add_held(const Held *held, const FsTuning *tuning, const FsNodeBlock *node, size_t row,
                     Tally *tallies)
{
    for (; row < node->rows && node->first_cell + (int64_t)row < held->until; row++)
        add(&tallies[row], tuning, held->alarm, held->score);
}

static void add_series(FsNodeScorer *scorer, const FsNodeBlock *node, size_t series, Tally *tallies)
{
    const FsTuning tuning = *scorer->tuning;
    FsColumn column = node->columns[series];
    const FsBlock *block = column.block;
    Held *held = &scorer->held[series];
    add_held(held, &tuning, node, 0, tallies);
    for (size_t row = 0, at = column.index; row < block->rows; row++, at += block->stride) {
        if (isnan(block->value[at]))
            continue;
        if (block->step == node->step) {
            add(&tallies[row], &tuning, block->alarm[at], block->score[at]);
            continue;
        }
        *held = (Held){fs_floor_div(fs_block_time(block, row + 1), node->step), block->alarm[at],
                       block->score[at]};
        add_held(held, &tuning, node, fs_node_row(node, block, row), tallies);
    }
}

void fs_node_score(FsNodeScorer *scorer, FsNodeBlock *node)
{
    g_array_set_size(scorer->tallies, 0);
    g_array_set_size(scorer->tallies, (guint)node->rows);
    Tally *tallies = (Tally *)scorer->tallies->data;
    for (size_t series = 0; series < node->series; series++)
        add_series(scorer, node, series, tallies);

    const FsTuning *tuning = scorer->tuning;
    float count = 1, crowd = 1;
    for (size_t row = 0; row < node->rows; row++) {
        const Tally *tally = &tallies[row];
        node->alarm[row] = tally->top_alarm;
        node->score[row] = tally->top_score;
        if (tally->count < 2 || !scorer->detector->gives_odds)
            continue;
        if (tally->count != count) {
            count = tally->count;
            crowd = 1 + tuning->crowd * log2f(count);
        }
        float others = tally->company - support(tuning, tally->top_alarm);
        float odds = odds_of(tally->top_alarm) + tuning->company * others;
        float alarm = odds / (odds + crowd), top = MIN(tally->top_score, 0.5F);
        float unrest = top + tuning->score_company * (tally->score_sum / count - top);
        node->alarm[row] = alarm;
        node->score[row] = alarm >= 0.5F ? alarm : 0.999F * unrest;
    }
}
