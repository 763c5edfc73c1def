#include "detect/online_clock.h"

#include <math.h>

#include "base/time.h"

enum { EPOCH_CELLS = 12 };

/* The narrowest bucket that fits the memory and holds whole cells, or failing that at least one. */
static int64_t bucket_width(int64_t period, int64_t most_buckets, int64_t step)
{
    int64_t fallback = period;
    for (int64_t buckets = most_buckets; buckets >= 1; buckets--) {
        int64_t width = period / buckets;
        if (period % buckets || width < step)
            continue;
        fallback = MIN(fallback, width);
        if (width % step == 0 && width <= 2 * fallback)
            return width;
    }
    return fallback;
}

/* A memory of so many seconds, but of enough cells to average. */
static float weight(int64_t step, double seconds, double least_cells)
{
    return (float)(1 / fmax(seconds / (double)step, least_cells));
}

FsOnlinePace fs_online_pace(int64_t step)
{
    FsOnlinePace pace = {
        .step = step,
        .level = weight(step, 3.5 * FS_HOUR, 8),
        .catch_up = weight(step, 12. * FS_HOUR, 24),
        .lasting = weight(step, 2. * FS_HOUR, 12),

        .home = weight(step, 3. * FS_DAY, 100),
        .skill = weight(step, FS_WEEK, 100),
        .usual = weight(step, 4. * FS_WEEK, 5000),
        .settling = 1 / weight(step, 12. * FS_HOUR, 24),
        .tempo[FS_SUDDEN] = {.cells = EPOCH_CELLS, .warm_up = FS_WARM_UP_CELLS},
        .tempo[FS_GRADUAL] = {.cells = MAX(8 * FS_HOUR / step, EPOCH_CELLS),
                              .warm_up = 1 / weight(step, 2. * FS_DAY, 48)},
    };
    /* Finer steps bring more chances a day, so their habits fade faster, though not in proportion.
     */
    double days_per_cell[FS_TEMPOS] = {pow((double)step / 300, 0.4) / 288,
                                       (double)MIN(step, FS_HOUR) / FS_DAY};
    double octaves_per_day[FS_TEMPOS] = {0.25, 0.1};
    for (int i = 0; i < FS_TEMPOS; i++) {
        double cells = (double)pace.tempo[i].cells;
        pace.tempo[i].record_kept = (float)(1 - cells * weight(step, 4. * FS_WEEK, 2000));
        pace.tempo[i].habit_lost =
            (float)(1 - exp2(-octaves_per_day[i] * days_per_cell[i] * cells));
    }
    const int64_t periods[] = {FS_DAY, FS_WEEK}, most[] = {FS_DAY_BUCKETS, FS_WEEK_BUCKETS};
    for (int i = 0; i < FS_SEASONS; i++) {
        pace.season[i].width = bucket_width(periods[i], most[i], step);
        pace.season[i].buckets = (int32_t)(periods[i] / pace.season[i].width);
        pace.season[i].cells = fmaxf((float)periods[i] / (float)step, 1);
    }
    return pace;
}

FsOnlineMoment fs_online_moment(const FsOnlinePace *pace, int64_t cell, int64_t clock)
{
    FsOnlineMoment moment;
    for (int i = 0; i < FS_TEMPOS; i++)
        moment.epoch[i] = (int32_t)fs_floor_div(cell, pace->tempo[i].cells);
    int64_t middle = clock + pace->step / 2;
    for (int i = 0; i < FS_SEASONS; i++) {
        int64_t width = pace->season[i].width, turn = fs_floor_div(middle, width);
        int32_t buckets = pace->season[i].buckets, bucket = (int32_t)fs_floor_mod(turn, buckets);
        float offset = (float)(middle - turn * width) / (float)width - 0.5F;
        moment.season[i].turn = (int32_t)turn;
        moment.season[i].bucket = bucket;
        moment.season[i].before = (bucket ? bucket : buckets) - 1;
        moment.season[i].after = bucket + 1 < buckets ? bucket + 1 : 0;
        moment.season[i].offset = width > pace->step ? offset : 0;
    }
    return moment;
}
