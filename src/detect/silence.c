#include "detect/silence.h"

#include <math.h>

#include "base/time.h"

enum { LEAST_HISTORY = 24, LEAST_GAP = 4, LEAST_FREEZE = 6, LEAST_SECONDS = 5 * FS_MINUTE };

/* The length that runs of this kind reach by chance once in ten million cells, if each goes on with
 * a fixed probability. `runs` of them have covered `cells` so far. */
static int64_t unusual_length(const FsSilence *silence, double runs, double cells, int64_t least)
{
    least = MAX(least, LEAST_SECONDS / silence->step);
    if (runs == 0)
        return least;
    double starts = runs / silence->seen, goes_on = (cells - runs + 1) / (cells + 2);
    return MAX(least, 1 + llround(log(1e-7 / starts) / log(goes_on)));
}

int64_t fs_silence_unusual_gap(const FsSilence *silence)
{
    return silence->seen < LEAST_HISTORY
               ? INT32_MAX
               : unusual_length(silence, silence->after_gap, silence->gap_cells, LEAST_GAP);
}

static void report(const FsSilence *silence, FsForm form, int64_t first, int64_t last,
                   bool unfinished, GArray *findings)
{
    FsFinding finding = {.form = form,
                         .start = first * silence->step,
                         .end = last * silence->step,
                         .step = silence->step,
                         .unfinished = unfinished,
                         .cells_away = (uint32_t)MIN(last - first + 1, INT32_MAX),
                         .alarm = 1};
    g_array_append_val(findings, finding);
}

static void end_run(FsSilence *silence, bool unfinished, GArray *findings)
{
    if (silence->run == 0)
        return;
    bool lively = silence->seen - silence->run - silence->still >= LEAST_HISTORY;
    if (lively && silence->run >= LEAST_FREEZE &&
        silence->run >=
            (double)unusual_length(silence, silence->stills, silence->still, LEAST_FREEZE)) {
        report(silence, FS_FREEZE, silence->last_change + 1, silence->last, unfinished, findings);
    } else {
        silence->still += silence->run;
        silence->stills++;
    }
    silence->run = 0;
}

/* A machine that is switched off every night is reported only the first few times. */
static bool is_routine_gap(FsSilence *silence, int64_t gap, int64_t cell)
{
    if ((cell - gap - silence->long_gap_end) * silence->step > FS_WEEK + FS_DAY)
        silence->long_gap = silence->long_gaps = 0;
    bool routine = silence->long_gaps++ >= 3 && 2 * gap <= 3 * silence->long_gap;
    silence->long_gap = MAX(silence->long_gap, gap);
    silence->long_gap_end = cell;
    return routine;
}

void fs_silence_see(FsSilence *silence, int64_t cell, bool changed, GArray *findings)
{
    int64_t gap = silence->seen > 0 ? cell - silence->last - 1 : 0;
    if (gap >= LEAST_GAP && gap >= fs_silence_unusual_gap(silence)) {
        if (!is_routine_gap(silence, gap, cell))
            report(silence, FS_STOP, silence->last + 1, cell - 1, false, findings);
    } else if (gap > 0) {
        silence->after_gap++;
        silence->gap_cells += (double)gap;
    }
    if (changed) {
        end_run(silence, false, findings);
        silence->last_change = cell;
    } else {
        silence->run++;
    }
    if (silence->seen++ == 0)
        silence->first = cell;
    silence->last = cell;
}

void fs_silence_finish(FsSilence *silence, GArray *findings)
{
    end_run(silence, true, findings);
}
