/* The detector soon follows a series to wherever it goes, so its alarms mark the start of trouble
 * and not its length. An episode keeps the course that the series was on, and lasts while the
 * series stays away from it. One that is still away after half a day has found a new level. */
#include "detect/episode.h"

#include <math.h>

enum {
    PATIENCE = 12 * FS_HOUR,
    PATIENCE_CELLS = 12,
    LONGEST_PAUSE = 6 * FS_HOUR,
    EARLY_CELLS = 12,
    PAUSE_CELLS = 20,
    FADING_CELLS = 30,
};

/* A series joins its node's alarm from this share of the threshold. */
#define ACCOMPLICE 0.75F

/* A series is still away while it is this far from its course, and this share of its furthest. */
#define AWAY_SPREADS 5
#define AWAY_SHARE 0.35F

#define SOMEWHAT_PERIODIC 0.25F
#define MOSTLY_PERIODIC 0.65F

typedef struct {
    int64_t time;
    double reading, expected;
    float miss, shift, spread;
    float alarm;    /* the node's, or 0 if there is none or this series has no part in it */
    float periodic; /* the share of the miss that is the routine's */
    bool gradual;
} Cell;

static bool has_settled(const FsEpisode *episode, int64_t seconds)
{
    return seconds >= MAX(PATIENCE, PATIENCE_CELLS * episode->finding.step);
}

static float periodic_share(const FsEpisode *episode)
{
    return episode->periodic / (episode->sides[0] + episode->sides[1]);
}

/* A longer episode may pause for longer. */
static int64_t longest_pause(const FsEpisode *episode)
{
    int64_t step = episode->finding.step, pause = episode->last_alarm - episode->finding.start;
    if (episode->gradual)
        pause = LONGEST_PAUSE;
    else if (periodic_share(episode) > SOMEWHAT_PERIODIC)
        pause = episode->last_away - episode->finding.start;
    pause = MAX(pause, PAUSE_CELLS * step);
    return MAX(MIN(pause, LONGEST_PAUSE), 2 * step);
}

static FsForm form_of(const FsEpisode *episode, bool new_level)
{
    float below = episode->sides[0], above = episode->sides[1];
    if (episode->turns > 0 && MIN(below, above) > 0.2F * (below + above) &&
        periodic_share(episode) > SOMEWHAT_PERIODIC)
        return FS_NEW_RHYTHM;
    if (episode->gradual)
        return FS_CREEP;
    if (new_level && episode->finding.unfinished)
        return FS_STEP;
    if (!episode->abrupt && periodic_share(episode) > MOSTLY_PERIODIC)
        return FS_OFF_ROUTINE;
    return new_level ? FS_STEP : FS_EXCURSION;
}

/* A series that stays away for long and then only fades back did not return: it had a new level. */
static bool has_faded(const FsEpisode *episode)
{
    int64_t quiet = episode->last_away - episode->last_alarm;
    return quiet >= MAX(FS_HOUR, FADING_CELLS * episode->finding.step) &&
           episode->since_away / episode->recent > 0.3F * (float)episode->cells_since_away;
}

static void close_episode(FsEpisode *episode, bool new_level, GArray *findings)
{
    FsFinding *finding = &episode->finding;
    finding->form = form_of(episode, new_level);
    bool is_moment = finding->form == FS_STEP || (finding->form == FS_CREEP && new_level);
    finding->end = is_moment ? episode->last_alarm : episode->last_away;
    finding->against_routine = periodic_share(episode) > 0.4F;
    finding->reach = episode->last_away - finding->end;
    finding->distance = (episode->sides[0] + episode->sides[1]) / (float)finding->cells_away;
    if (finding->form == FS_STEP) {
        finding->value = episode->early_value;
        finding->expected = episode->early_course;
    }
    g_array_append_val(findings, *finding);
    episode->open = false;
}

static void open_episode(FsEpisode *episode, const Cell *cell, int64_t step)
{
    *episode = (FsEpisode){
        .open = true,
        .gradual = cell->gradual,
        .abrupt = cell->periodic < 0.5F,
        .finding = {.series = episode->finding.series, .start = cell->time, .step = step},
        .base = cell->gradual ? 0 : cell->shift,
    };
}

static void take_away_cell(FsEpisode *episode, const Cell *cell, float away)
{
    FsFinding *finding = &episode->finding;
    /* Not the reading less `away`: a wild reading would round it off. */
    double course = cell->expected - cell->shift + episode->base;
    episode->last_away = cell->time;
    episode->since_away = 0;
    episode->cells_since_away = 0;
    episode->turns += finding->cells_away++ > 0 && episode->above != (away > 0);
    episode->above = away > 0;
    episode->sides[away > 0] += fabsf(away);
    episode->periodic += cell->periodic * fabsf(away);
    episode->recent += (away - episode->recent) / (float)MIN(finding->cells_away, 6);
    if (finding->cells_away <= EARLY_CELLS) {
        episode->early_value += (cell->reading - episode->early_value) / finding->cells_away;
        episode->early_course += (course - episode->early_course) / finding->cells_away;
    }
    if (fabsf(away) >= fabsf(episode->peak)) {
        episode->peak = away;
        finding->value = cell->reading;
        finding->expected = course;
    }
}

static void extend(FsEpisode *episode, const Cell *cell)
{
    float away = cell->miss + cell->shift - episode->base;
    bool either_side = periodic_share(episode) > SOMEWHAT_PERIODIC;
    float onward = either_side ? fabsf(away) : episode->peak < 0 ? -away : away;
    bool held = onward > MAX(AWAY_SPREADS * cell->spread, AWAY_SHARE * fabsf(episode->peak));
    /* Coming back surprises a detector that has followed the series away. */
    bool recovery = episode->cells > 0 && fabsf(away) < 0.5F * fabsf(cell->miss);
    bool alarming = cell->alarm > 0 && !recovery;

    episode->cells++;
    episode->last_seen = cell->time;
    if (held || cell->alarm > 0)
        episode->last_stir = cell->time;
    if (alarming) {
        episode->last_alarm = cell->time;
        episode->finding.alarm = MAX(episode->finding.alarm, cell->alarm);
    }
    if (held || alarming) {
        take_away_cell(episode, cell, away);
    } else {
        episode->since_away += away;
        episode->cells_since_away++;
    }
}

/* It has been away for most of its time, and is now. */
static bool is_staying(const FsEpisode *episode)
{
    return 2 * episode->finding.cells_away > episode->cells && episode->cells_since_away <= 3;
}

static void end_if_over(FsEpisode *episode, const Cell *cell, GArray *findings)
{
    bool eclipsed = episode->gradual && cell->alarm > 0 && !cell->gradual &&
                    fabsf(cell->miss) > 3 * fabsf(episode->peak);
    bool settled = has_settled(episode, cell->time - episode->last_alarm);
    if (!eclipsed && !settled && cell->time - episode->last_stir <= longest_pause(episode))
        return;
    episode->finding.unfinished = settled && is_staying(episode);
    close_episode(episode, episode->finding.unfinished || has_faded(episode), findings);
}

void fs_episode_follow(FsEpisode *episode, float threshold, const FsNodeBlock *node,
                       GArray *findings)
{
    if (!episode->open && node->top_alarm < threshold)
        return;
    FsColumn column = node->columns[episode->finding.series];
    const FsBlock *block = column.block;
    float accomplice = ACCOMPLICE * threshold;
    for (size_t row = 0, at = column.index; row < block->rows; row++, at += block->stride) {
        if ((!episode->open && block->alarm[at] < accomplice) || isnan(block->value[at]))
            continue;
        float alarm = node->alarm[fs_node_row(node, block, row)];
        float trend = block->trend[at], periodic = block->periodic[at], spike = block->spike[at];
        Cell cell = {
            .time = fs_block_time(block, row),
            .reading = block->reading[at],
            .expected = block->origin[column.index] + block->expected[at],
            .miss = block->value[at] - block->expected[at],
            .shift = block->shift[at],
            .spread = block->spread[at],
            .alarm = alarm >= threshold && block->alarm[at] >= accomplice ? alarm : 0,
            .gradual = trend > 0 && spike == 0 && trend >= periodic,
            .periodic = periodic > 0 ? periodic / (periodic + spike) : 0,
        };
        if (episode->open)
            end_if_over(episode, &cell, findings);
        if (!episode->open && cell.alarm > 0)
            open_episode(episode, &cell, block->step);
        if (episode->open)
            extend(episode, &cell);
    }
}

void fs_episode_finish(FsEpisode *episode, GArray *findings)
{
    if (!episode->open)
        return;
    episode->finding.unfinished =
        episode->cells_since_away == 0 || (episode->cells > EARLY_CELLS && is_staying(episode));
    int64_t since_alarm = episode->last_seen - episode->last_alarm;
    close_episode(episode, is_staying(episode) && has_settled(episode, 2 * since_alarm), findings);
}
