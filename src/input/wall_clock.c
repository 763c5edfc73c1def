#include "input/wall_clock.h"

static int64_t offset_at(GTimeZone *zone, int64_t seconds)
{
    return fs_time_local(zone, seconds) - seconds;
}

int fs_wall_clock_moments(FsWallClock *clock, FsTime wall, FsTime moments[2])
{
    int64_t seconds = fs_time_seconds(wall), day = fs_floor_div(seconds, FS_DAY);
    if (!clock->has_day || clock->day != day) {
        clock->has_day = true;
        clock->day = day;
        clock->offsets[0] = offset_at(clock->zone, (day - 1) * FS_DAY);
        clock->offsets[1] = offset_at(clock->zone, (day + 2) * FS_DAY);
    }
    if (clock->offsets[0] == clock->offsets[1]) {
        moments[0] = wall - clock->offsets[0] * FS_NANOSECONDS;
        return 1;
    }
    int count = 0;
    for (int side = 0; side < 2; side++)
        if (offset_at(clock->zone, seconds - clock->offsets[side]) == clock->offsets[side])
            moments[count++] = wall - clock->offsets[side] * FS_NANOSECONDS;
    return count;
}

/* In rising rows, [from, to) lie in a repeated hour of length `shift`. Finds where the second pass
 * through that hour starts. */
static bool find_second_pass(const FsTime *walls, size_t count, size_t from, size_t to,
                             FsTime shift, size_t *second)
{
    size_t steps_back = 0;
    for (size_t row = from + 1; row < to; row++)
        if (walls[row] < walls[row - 1] || (to - from == 2 && walls[row] == walls[from])) {
            steps_back++;
            *second = row;
        }
    if (steps_back > 0)
        return steps_back == 1;
    if (from == 0 || to == count) {
        *second = from == 0 ? from : to;
        return from > 0 || to < count;
    }
    /* A sparse series passes once. Take the side that spaces its samples more evenly. */
    FsTime before = walls[from] - walls[from - 1], after = walls[to] - walls[from];
    *second = before <= after && after - before >= shift / 2 ? from : to;
    return to - from == 1 && MAX(before, after) > shift;
}

static void reverse(FsTime *times, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        FsTime time = times[i];
        times[i] = times[count - 1 - i];
        times[count - 1 - i] = time;
    }
}

static bool convert_rising(GTimeZone *zone, const FsTime *walls, FsTime *times, size_t count,
                           FsTime *doubtful)
{
    FsWallClock clock = {.zone = zone};
    bool repeats = false;
    for (size_t row = 0; row < count;) {
        FsTime moments[2], others[2];
        int found = fs_wall_clock_moments(&clock, walls[row], moments);
        if (found == 1) {
            times[row++] = moments[0];
            continue;
        }
        *doubtful = walls[row];
        if (found == 0)
            return false;
        repeats = true;
        FsTime shift = moments[1] - moments[0], offset = walls[row] - moments[0];
        size_t to = row + 1, second = 0;
        while (to < count && walls[to] > *doubtful - shift && walls[to] < *doubtful + shift &&
               fs_wall_clock_moments(&clock, walls[to], others) == 2)
            to++;
        if (!find_second_pass(walls, count, row, to, shift, &second))
            return false;
        for (; row < to; row++)
            times[row] = walls[row] - offset + (row >= second ? shift : 0);
    }
    /* Order is evidence only if all the rows keep to it. */
    for (size_t row = 1; repeats && row < count; row++)
        if (times[row] < times[row - 1])
            return false;
    return true;
}

bool fs_wall_clock_convert(GTimeZone *zone, FsTime *times, size_t count, FsTime *doubtful)
{
    ptrdiff_t rises = 0;
    for (size_t row = 1; row < count; row++)
        rises += (times[row] > times[row - 1]) - (times[row] < times[row - 1]);
    bool newest_first = rises < 0;
    if (newest_first)
        reverse(times, count);
    g_autofree FsTime *walls = g_memdup2(times, count * sizeof *times);
    bool converted = convert_rising(zone, walls, times, count, doubtful);
    if (newest_first)
        reverse(times, count);
    return converted;
}
