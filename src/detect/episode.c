/* The detector soon follows a series to wherever it goes, so its alarms mark the start of trouble
 * and not its length. An episode keeps the course that the series was on, and lasts while the
 * series stays away from it. One that is still away after half a day has found a new level. */
#include "detect/episode.h"

#include <math.h>

enum { PATIENCE = 12 * FS_HOUR, PATIENCE_CELLS = 12, LONGEST_PAUSE = 6 * FS_HOUR };

/* A series joins its node's alarm from this share of the threshold. */
#define ACCOMPLICE 0.6F

typedef struct {
    int64_t time;
    double reading;
    float miss, shift, spread;
    float alarm; /* the node's, or 0 if there is none or this series has no part in it */
    bool gradual, periodic;
} Cell;

static bool has_settled(const FsEpisode *episode, int64_t seconds)
{
    return seconds >= MAX(PATIENCE, PATIENCE_CELLS * episode->finding.step);
}

/* A longer episode may pause for longer. */
static int64_t longest_pause(const FsEpisode *episode, const FsTuning *tuning)
{
    int64_t least = (int64_t)tuning->gap_cells * episode->finding.step;
    int64_t lasted = episode->gradual ? INT64_MAX : episode->last_alarm - episode->finding.start;
    return MAX(MIN(least, LONGEST_PAUSE), MIN(lasted, LONGEST_PAUSE));
}

static FsForm form_of(const FsEpisode *episode, bool stayed)
{
    float below = episode->sides[0], above = episode->sides[1];
    bool periodic = episode->periodic > 0.6F * (below + above);
    if (episode->turns >= 2 && MIN(below, above) > 0.25F * (below + above) &&
        episode->periodic > 0.3F * (below + above))
        return FS_NEW_RHYTHM;
    if (episode->gradual)
        return FS_CREEP;
    return stayed ? FS_STEP : periodic ? FS_OFF_ROUTINE : FS_EXCURSION;
}

static void close_episode(FsEpisode *episode, bool stayed, GArray *findings)
{
    FsFinding *finding = &episode->finding;
    finding->form = form_of(episode, stayed);
    finding->end = stayed ? episode->last_alarm : MAX(episode->last_alarm, episode->last_away);
    finding->distance = (episode->sides[0] + episode->sides[1]) / (float)finding->cells_away;
    finding->unfinished |= stayed;
    if (finding->form == FS_STEP) {
        finding->expected = episode->latest_course;
        finding->value = episode->latest_course + episode->latest;
    }
    g_array_append_val(findings, *finding);
    episode->open = false;
}

static void open_episode(FsEpisode *episode, const Cell *cell, int64_t step)
{
    *episode = (FsEpisode){
        .open = true,
        .gradual = cell->gradual,
        .finding = {.series = episode->finding.series, .start = cell->time, .step = step},
        .base = cell->gradual ? 0 : cell->shift,
    };
}

static void extend(FsEpisode *episode, const Cell *cell, const FsTuning *tuning)
{
    FsFinding *finding = &episode->finding;
    float away = cell->miss + cell->shift - episode->base, size = fabsf(away);
    float onward = episode->peak < 0 ? -away : away;
    bool held = onward > MAX(3 * cell->spread, tuning->hold_share * fabsf(episode->peak));
    /* Coming back surprises a detector that has followed the series away. */
    bool recovery = episode->cells > 0 && size < 0.5F * fabsf(cell->miss);
    bool alarming = cell->alarm > 0 && !recovery;

    episode->cells++;
    episode->last_seen = cell->time;
    float weight = 1 / (float)MIN(episode->cells, 24);
    episode->latest += weight * (away - episode->latest);
    episode->latest_course += weight * (cell->reading - away - episode->latest_course);
    if (!held && !alarming)
        return;
    if (alarming) {
        episode->last_alarm = cell->time;
        finding->alarm = MAX(finding->alarm, cell->alarm);
    }
    episode->last_away = cell->time;
    episode->turns += finding->cells_away++ > 0 && episode->above != (away > 0);
    episode->above = away > 0;
    episode->sides[away > 0] += size;
    episode->periodic += cell->periodic ? size : 0;
    if (size >= fabsf(episode->peak)) {
        episode->peak = away;
        finding->value = cell->reading;
        finding->expected = cell->reading - away;
    }
}

/* It has been away for most of its time, and is now. */
static bool is_staying(const FsEpisode *episode)
{
    return 2 * episode->finding.cells_away > episode->cells &&
           episode->last_seen - episode->last_away <= 3 * episode->finding.step;
}

static void step_episode(FsEpisode *episode, const Cell *cell, int64_t step, const FsTuning *tuning,
                         GArray *findings)
{
    if (episode->open &&
        cell->time - episode->last_away > MAX(longest_pause(episode, tuning), 2 * step))
        close_episode(episode, false, findings);
    if (episode->open && has_settled(episode, cell->time - episode->last_alarm))
        close_episode(episode, is_staying(episode), findings);
    if (!episode->open && cell->alarm > 0)
        open_episode(episode, cell, step);
    if (episode->open)
        extend(episode, cell, tuning);
}

void fs_episode_follow(FsEpisode *episode, const FsEpisodeRules *rules, const FsNodeBlock *node,
                       GArray *findings)
{
    FsColumn column = node->columns[episode->finding.series];
    const FsBlock *block = column.block;
    float accomplice = ACCOMPLICE * rules->threshold;
    for (size_t row = 0, at = column.index; row < block->rows; row++, at += block->stride) {
        if ((!episode->open && block->alarm[at] < accomplice) || isnan(block->value[at]))
            continue;
        float alarm = node->alarm[fs_node_row(node, block, row)];
        float trend = block->trend[at], periodic = block->periodic[at], spike = block->spike[at];
        Cell cell = {
            .time = fs_block_time(block, row),
            .reading = block->reading[at],
            .miss = block->value[at] - block->expected[at],
            .shift = block->shift[at],
            .spread = block->spread[at],
            .alarm = alarm >= rules->threshold && block->alarm[at] >= accomplice ? alarm : 0,
            .gradual = trend > 0 && spike == 0 && trend >= periodic,
            .periodic = periodic > spike,
        };
        step_episode(episode, &cell, block->step, rules->tuning, findings);
    }
}

void fs_episode_finish(FsEpisode *episode, GArray *findings)
{
    if (!episode->open)
        return;
    episode->finding.unfinished = episode->last_away == episode->last_seen;
    int64_t since_alarm = episode->last_seen - episode->last_alarm;
    close_episode(episode, is_staying(episode) && has_settled(episode, 2 * since_alarm), findings);
}
