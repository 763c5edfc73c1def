/* A node's alarm: the strongest series leads, and others that are also well out of the ordinary add
 * to its odds. Each series is a chance for a false alarm, so the bar rises with their number, and
 * with the node's own habit of raising alarms.
 *
 * A node's score follows the mean of its series' energies. A node of one series has that one's
 * alarm and score, and so has the strongest series under a detector that gives no odds. */
#include "detect/node_score.h"

#include <math.h>

enum { EPOCH_ROWS = 12 };

/* Weaker alarms are no company, and no series brings more energy. */
#define LEAST_COMPANY 0.3F
#define MOST_ENERGY 1600.F

typedef struct {
    float alarm, score, energy;
} Evidence;

/* A long cell speaks for every short one within it, in later blocks too. */
typedef struct {
    int64_t until; /* the node's first cell past it */
    Evidence evidence;
} Held;

typedef struct {
    float count, energy;
    float top_alarm, top_score;
    float top_odds, company;
    float held; /* those of the count whose cells began earlier */
} Tally;

typedef struct {
    float age, echo, dwell;
    /* Odds. An epoch's highest waits for the next before it is learnt. */
    float habit, open, waiting;
    int rows_in_epoch;
} Memory;

struct FsNodeScorer {
    bool combines;
    const FsTuning *tuning;
    Memory memory;
    Held *held;
    GArray *tallies;
};

FsNodeScorer *fs_node_scorer_new(const FsDetector *detector, const FsTuning *tuning, size_t series)
{
    FsNodeScorer *scorer = g_new(FsNodeScorer, 1);
    *scorer = (FsNodeScorer){.combines = detector->gives_odds && series > 1,
                             .tuning = tuning,
                             .held = g_new0(Held, series),
                             .tallies = g_array_new(false, true, sizeof(Tally))};
    for (size_t i = 0; i < series; i++)
        scorer->held[i].until = INT64_MIN;
    return scorer;
}

void fs_node_scorer_free(FsNodeScorer *scorer)
{
    g_free(scorer->held);
    g_array_unref(scorer->tallies);
    g_free(scorer);
}

size_t fs_node_scorer_size(size_t series)
{
    return sizeof(Memory) + series * sizeof(Held);
}

void fs_node_scorer_save(const FsNodeScorer *scorer, size_t series, void *state)
{
    memcpy(mempcpy(state, &scorer->memory, sizeof(Memory)), scorer->held, series * sizeof(Held));
}

void fs_node_scorer_load(FsNodeScorer *scorer, size_t series, const void *state)
{
    memcpy(&scorer->memory, state, sizeof(Memory));
    memcpy(scorer->held, (const char *)state + sizeof(Memory), series * sizeof(Held));
}

static inline float odds_of(float alarm)
{
    return alarm / MAX(1 - alarm, 1e-7F);
}

static inline void add(Tally *tally, Evidence evidence)
{
    tally->count++;
    tally->energy += MIN(evidence.energy, MOST_ENERGY);
    tally->top_alarm = MAX(tally->top_alarm, evidence.alarm);
    tally->top_score = MAX(tally->top_score, evidence.score);
    if (G_LIKELY(evidence.alarm <= LEAST_COMPANY))
        return;
    /* A series that hardly ever moves gives any twitch enormous odds, but not much energy. */
    float odds = MIN(odds_of(evidence.alarm), 4 + evidence.energy / 10);
    tally->company += MAX(MIN(odds, tally->top_odds) - odds_of(LEAST_COMPANY), 0);
    tally->top_odds = MAX(odds, tally->top_odds);
}

static void add_held(const Held *held, const FsNodeBlock *node, size_t row, Tally *tallies)
{
    for (; row < node->rows && node->first_cell + (int64_t)row < held->until; row++) {
        add(&tallies[row], held->evidence);
        tallies[row].held++;
    }
}

static void add_long_cells(Held *held, const FsNodeBlock *node, FsColumn column, Tally *tallies)
{
    const FsBlock *block = column.block;
    add_held(held, node, 0, tallies);
    for (size_t row = 0, at = column.index; row < block->rows; row++, at += block->stride) {
        if (isnan(block->value[at]))
            continue;
        *held = (Held){fs_floor_div(fs_block_time(block, row + 1), node->step),
                       {block->alarm[at], block->score[at], block->energy[at]}};
        add_held(held, node, fs_node_row(node, block, row), tallies);
        tallies[fs_node_row(node, block, row)].held--;
    }
}

static void add_run(FsColumn first, size_t count, Tally *tallies)
{
    const FsBlock block = *first.block;
    for (size_t row = 0; row < block.rows; row++) {
        Tally tally = tallies[row];
        for (size_t at = row * block.stride + first.index, end = at + count; at < end; at++)
            if (G_LIKELY(!isnan(block.value[at])))
                add(&tally, (Evidence){block.alarm[at], block.score[at], block.energy[at]});
        tallies[row] = tally;
    }
}

static float combined_alarm(Memory *memory, const FsTuning *tuning, const Tally *tally, float crowd)
{
    float odds = MAX(tally->top_odds, odds_of(MIN(tally->top_alarm, LEAST_COMPANY)));
    odds = (odds + tuning->company * tally->company) / crowd;
    float bar = MAX(tuning->node_over_habit * memory->habit, 1);

    memory->open = MAX(memory->open, odds);
    if (++memory->rows_in_epoch == EPOCH_ROWS) {
        float habit = MAX(memory->habit * (1 - EPOCH_ROWS / tuning->node_habit_cells), 0.5F);
        if (memory->waiting > habit)
            habit *= powf(memory->waiting / habit, tuning->node_habit_gain);
        memory->habit = habit;
        memory->waiting = memory->open;
        memory->open = 0;
        memory->rows_in_epoch = 0;
    }
    return odds / (odds + bar);
}

static float combined_score(Memory *memory, const FsTuning *tuning, const Tally *tally)
{
    memory->age++;
    float now = sqrtf(tally->energy / tally->count) * memory->age /
                (memory->age + tuning->node_young_cells);
    /* The small term keeps the memories of a constant node from sinking into subnormal floats. */
    memory->echo = MAX(now + 1e-6F, memory->echo * (1 - 1 / tuning->node_echo_cells));
    memory->dwell += (now + 1e-6F - memory->dwell) / tuning->node_dwell_cells;
    float odds = (0.4F * now + memory->echo + tuning->node_dwell_weight * memory->dwell) /
                 (1.5F * (1.4F + tuning->node_dwell_weight));
    odds *= odds;
    odds *= odds;
    return odds / (1 + odds);
}

void fs_node_score(FsNodeScorer *scorer, FsNodeBlock *node)
{
    g_array_set_size(scorer->tallies, 0);
    g_array_set_size(scorer->tallies, (guint)node->rows);
    Tally *tallies = (Tally *)scorer->tallies->data;
    for (size_t first = 0, run; first < node->series; first += run) {
        bool finest = node->columns[first].block->step == node->step;
        run = finest ? fs_node_run(node, first, SIZE_MAX) : 1;
        if (finest)
            add_run(node->columns[first], run, tallies);
        else
            add_long_cells(&scorer->held[first], node, node->columns[first], tallies);
    }

    float count = 1, crowd = 1;
    for (size_t row = 0; row < node->rows; row++) {
        const Tally *tally = &tallies[row];
        node->alarm[row] = tally->top_alarm;
        node->score[row] = tally->top_score;
        if (!scorer->combines || tally->count == tally->held)
            continue;
        if (tally->count != count) {
            count = tally->count;
            crowd = 1 + scorer->tuning->crowd * log2f(count);
        }
        node->alarm[row] = combined_alarm(&scorer->memory, scorer->tuning, tally, crowd);
        node->score[row] = combined_score(&scorer->memory, scorer->tuning, tally);
    }
    node->top_alarm = 0;
    for (size_t row = 0; row < node->rows; row++)
        node->top_alarm = MAX(node->top_alarm, node->alarm[row]);
}
