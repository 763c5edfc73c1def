#include "input/merge.h"

#include <math.h>
#include <string.h>

/* A run of tracks. Series that stand in just the same tracks share one, and so their times. */
typedef struct Timeline {
    struct Timeline *earlier; /* the same run without its last track */
    FsTrack *track;
    size_t rows; /* of all the tracks */

    struct Timeline *longer; /* the run that the track being added makes of this one */

    const FsTime *times; /* NULL until sorted */
    size_t count;
    size_t *slots; /* each row's place in `times`; NULL if that is the row itself */
} Timeline;

typedef struct Stretch {
    struct Stretch *earlier;
    FsTrackSeries *series;
} Stretch;

typedef struct {
    Timeline *timeline;
    Stretch *last; /* a stretch for each track of the timeline */
    char **unit;
} Series;

typedef struct {
    FsTime time;
    size_t row;
} Moment;

/* A merge sort that takes runs as it finds them, since rows are mostly in order. */
static Moment *sort_moments(Moment *from, size_t count)
{
    Moment *to = g_new(Moment, count);
    for (size_t merges = 2; merges > 1;) {
        merges = 0;
        for (size_t start = 0, middle, end; start < count; start = end, merges++) {
            for (middle = start + 1; middle < count && from[middle].time >= from[middle - 1].time;)
                middle++;
            for (end = MIN(middle + 1, count); end < count && from[end].time >= from[end - 1].time;)
                end++;
            for (size_t left = start, right = middle, out = start; out < end; out++)
                to[out] = right == end || (left < middle && from[left].time <= from[right].time)
                              ? from[left++]
                              : from[right++];
        }
        Moment *sorted = to;
        to = from;
        from = sorted;
    }
    g_free(to);
    return from;
}

static Moment *list_moments(const FsTime *times, size_t count)
{
    Moment *moments = g_new(Moment, count);
    bool newest_first = times[count - 1] < times[0];
    for (size_t row = 0; row < count; row++)
        moments[newest_first ? count - 1 - row : row] = (Moment){times[row], row};
    return moments;
}

/* Sorts the times in place and drops repeated ones. Returns the slots. */
static size_t *sort_times(FsTime *times, size_t *count)
{
    size_t rows = *count, falls = 0, stalls = 0;
    for (size_t row = 1; row < rows; row++) {
        falls += times[row] < times[row - 1];
        stalls += times[row] == times[row - 1];
    }
    if (falls + stalls == 0)
        return NULL;
    g_autofree Moment *moments = falls ? sort_moments(list_moments(times, rows), rows) : NULL;
    size_t *slots = g_new(size_t, rows), kept = 0;
    for (size_t i = 0; i < rows; i++) {
        Moment moment = moments ? moments[i] : (Moment){times[i], i};
        if (kept == 0 || moment.time != times[kept - 1])
            times[kept++] = moment.time;
        slots[moment.row] = kept - 1;
    }
    *count = kept;
    return slots;
}

static void sort_timeline(Timeline *timeline, FsNode *node, bool may_take)
{
    FsTime *times =
        may_take ? g_steal_pointer(&timeline->track->times) : g_new(FsTime, timeline->rows);
    for (const Timeline *run = timeline; !may_take && run->track; run = run->earlier)
        memcpy(times + run->earlier->rows, run->track->times, run->track->count * sizeof *times);
    timeline->count = timeline->rows;
    timeline->slots = sort_times(times, &timeline->count);

    /* The series of a long table mostly have the same times too. */
    const FsSeries *last =
        node->series->len ? &g_array_index(node->series, FsSeries, node->series->len - 1) : NULL;
    if (last && last->count == timeline->count &&
        memcmp(last->times, times, last->count * sizeof *times) == 0) {
        timeline->times = last->times;
        g_free(times);
    } else {
        timeline->times = fs_node_keep(node, times);
    }
}

static double *merge_values(const Series *series, uint64_t *repeats)
{
    const Timeline *timeline = series->timeline;
    if (!timeline->slots && !series->last->earlier)
        return g_steal_pointer(&series->last->series->values);
    double *merged = g_new(double, timeline->count);
    for (size_t slot = 0; timeline->slots && slot < timeline->count; slot++)
        merged[slot] = NAN;
    /* Backwards, so the first value to reach a slot stays. */
    uint64_t replaced = 0;
    const Stretch *stretch = series->last;
    for (const Timeline *run = timeline; stretch; run = run->earlier, stretch = stretch->earlier) {
        g_autofree double *values = g_steal_pointer(&stretch->series->values);
        if (!timeline->slots) {
            memcpy(merged + run->earlier->rows, values, run->track->count * sizeof *values);
            continue;
        }
        const size_t *slots = timeline->slots + run->earlier->rows;
        for (size_t row = run->track->count; row-- > 0;) {
            if (isnan(merged[slots[row]]))
                merged[slots[row]] = values[row];
            else
                replaced += !isnan(values[row]);
        }
    }
    *repeats += replaced;
    return merged;
}

static bool agree_on_unit(Series *series, FsTrackSeries *added, const FsNode *node,
                          const char *file, GError **error)
{
    if (!series->unit || !**series->unit)
        series->unit = &added->unit;
    if (!*added->unit || g_str_equal(added->unit, *series->unit))
        return true;
    return fs_fail_at(error, file, 0,
                      "%s of %s is given both in \"%s\" and in \"%s\"; convert it to one unit",
                      added->metric, node->name, *series->unit, added->unit);
}

bool fs_merge_tracks(FsNode *node, FsTrack *const *tracks, size_t count, uint64_t *repeats,
                     GError **error)
{
    size_t most = 0, series_count = 0, timeline_count = 1, stretch_count = 0;
    for (size_t i = 0; i < count; i++)
        most += tracks[i]->width;
    g_autofree Series *all = g_new(Series, most);
    g_autofree Stretch *stretches = g_new(Stretch, most);
    g_autofree Timeline *timelines = g_new(Timeline, most + 1);
    g_autoptr(GHashTable) by_metric = g_hash_table_new(g_str_hash, g_str_equal);
    timelines[0] = (Timeline){0};

    for (FsTrack *const *track = tracks; track < tracks + count; track++)
        for (FsTrackSeries *added = (*track)->series; added < (*track)->series + (*track)->width;
             added++) {
            Series *series = g_hash_table_lookup(by_metric, added->metric);
            if (!series) {
                if (series_count == FS_MOST_SERIES)
                    return fs_fail_for_series(error, (*track)->file);
                series = &all[series_count++];
                *series = (Series){.timeline = timelines};
                g_hash_table_insert(by_metric, added->metric, series);
            }
            if (!agree_on_unit(series, added, node, (*track)->file, error))
                return false;
            Timeline *run = series->timeline;
            if (!run->longer || run->longer->track != *track) {
                run->longer = &timelines[timeline_count++];
                *run->longer = (Timeline){run, *track, .rows = run->rows + (*track)->count};
            }
            series->timeline = run->longer;
            stretches[stretch_count] = (Stretch){series->last, added};
            series->last = &stretches[stretch_count++];
        }

    bool is_simple = series_count == most; /* no series stands in two tracks */
    for (Series *series = all; series < all + series_count; series++) {
        Timeline *timeline = series->timeline;
        if (!timeline->times)
            sort_timeline(timeline, node, is_simple);
        FsSeries merged = {
            .metric = fs_node_keep(node, g_steal_pointer(&series->last->series->metric)),
            .unit = fs_node_keep(node, g_steal_pointer(series->unit)),
            .count = timeline->count,
            .times = timeline->times,
            .values = fs_node_keep(node, merge_values(series, repeats)),
        };
        g_array_append_val(node->series, merged);
    }
    for (size_t i = 0; i < timeline_count; i++)
        g_free(timelines[i].slots);
    return true;
}
