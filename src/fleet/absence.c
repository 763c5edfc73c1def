#include "fleet/absence.h"

#include <math.h>

enum {
    HANDOVER = FS_HOUR, /* a replacement starts within this of the stop */
    HANDOVER_CELLS = 4,
    DELIBERATE = 3 * FS_HOUR, /* several nodes that nobody brings back for this long were retired */
};

/* Stretches of time, to ask how many cover a moment. */
typedef struct {
    GArray *starts, *ends;
} Spans;

static int by_time(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static Spans spans_new(void)
{
    return (Spans){g_array_new(false, false, sizeof(int64_t)),
                   g_array_new(false, false, sizeof(int64_t))};
}

static void spans_clear(Spans *spans)
{
    g_array_unref(spans->starts);
    g_array_unref(spans->ends);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Spans, spans_clear)

static void spans_add(Spans *spans, int64_t start, int64_t end)
{
    g_array_append_val(spans->starts, start);
    g_array_append_val(spans->ends, end);
}

/* Most of a fleet starts and ends together, which leaves nothing to sort. */
static void sort_times(GArray *times)
{
    for (size_t i = 1; i < times->len; i++) {
        if (g_array_index(times, int64_t, i) < g_array_index(times, int64_t, i - 1)) {
            g_array_sort(times, by_time);
            return;
        }
    }
}

static void spans_sort(Spans *spans)
{
    sort_times(spans->starts);
    sort_times(spans->ends);
}

static size_t count_until(const GArray *times, int64_t time)
{
    return fs_times_before((const int64_t *)times->data, times->len, time + 1);
}

static size_t count_near(const GArray *times, int64_t time, int64_t reach)
{
    return count_until(times, time + reach) - count_until(times, time - reach - 1);
}

static size_t covering(const Spans *spans, int64_t time)
{
    return count_until(spans->starts, time) - count_until(spans->ends, time);
}

static Spans lives_of(const FsCensus *census)
{
    Spans lives = spans_new();
    for (size_t i = 0; i < census->lives->len; i++) {
        const FsLife *life = fs_census_life(census, i);
        if (fs_life_has_cells(life))
            spans_add(&lives, life->first, life->last + life->step);
    }
    spans_sort(&lives);
    return lives;
}

static Spans silences_of(FsNodeRecord *const *nodes, size_t count, FsForm form)
{
    Spans silences = spans_new();
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < nodes[i]->findings->len; j++) {
            const FsFinding *finding = fs_record_finding(nodes[i], j);
            if (finding->form == form)
                spans_add(&silences, finding->start, finding->end + finding->step);
        }
    }
    spans_sort(&silences);
    return silences;
}

static bool was_retired(const FsLife *node, const Spans *cluster, int64_t absent_for)
{
    int64_t stop = node->last + node->step, reach = MAX(HANDOVER, HANDOVER_CELLS * node->step);
    size_t size = cluster->starts->len;
    /* Exports begin at slightly different times, but a live cluster may be only minutes old. */
    int64_t first = g_array_index(cluster->starts, int64_t, 0),
            founded = first + MIN(reach, (stop - first) / 2);
    size_t latecomers = size - count_until(cluster->starts, founded);
    size_t successors = count_until(cluster->starts, stop + reach) -
                        count_until(cluster->starts, MAX(MAX(stop - reach, founded), node->first));
    bool transient =
        node->first > founded && (stop - node->first < FS_DAY || 5 * latecomers >= size);
    size_t together = count_near(cluster->ends, stop, reach);
    bool scaled_down =
        together > 1 && covering(cluster, stop + reach) > 0 && absent_for >= DELIBERATE;
    return successors > 0 || transient || scaled_down;
}

/* The seconds for which it has been gone, or 0 if that is nothing unusual. */
static int64_t final_absence(const FsLife *node, const Spans *fleet)
{
    int64_t stop = node->last + node->step;
    if (!fs_life_has_cells(node) ||
        g_array_index(fleet->ends, int64_t, fleet->ends->len - 1) - stop < node->unusual_gap)
        return 0;
    /* Exports end at slightly different times, so the fleet's end is the middle one of those that
     * were alive then, and the stop must be well before it. */
    size_t alive = covering(fleet, node->last), gone = count_until(fleet->ends, node->last);
    if (alive < 2)
        return 0;
    int64_t end = g_array_index(fleet->ends, int64_t, gone + 3 * alive / 4);
    return end - stop < node->unusual_gap ? 0 : end - stop;
}

GArray *fs_find_final_stops(const FsCensus *fleet, const GPtrArray *clusters)
{
    GArray *stops = g_array_new(false, false, sizeof(FsFinalStop));
    g_auto(Spans) lives = lives_of(fleet);
    for (size_t i = 0; i < clusters->len; i++) {
        const FsCensus *census = clusters->pdata[i];
        g_auto(Spans) cluster = lives_of(census);
        for (size_t j = 0; j < census->lives->len; j++) {
            const FsLife *node = fs_census_life(census, j);
            int64_t absence = final_absence(node, &lives);
            if (absence > 0 && !was_retired(node, &cluster, absence))
                g_array_append_val(stops, ((FsFinalStop){i, j, absence / node->step}));
        }
    }
    return stops;
}

static void add_final_stop(const GPtrArray *clusters, FsFinalStop stop)
{
    FsNodeRecord *node = ((const FsCensus *)clusters->pdata[stop.cluster])->nodes->pdata[stop.node];
    FsFinding finding = {.form = FS_STOP,
                         .start = node->last + node->step,
                         .end = node->last + stop.cells * node->step,
                         .step = node->step,
                         .unfinished = true,
                         .cells_away = (uint32_t)MIN(stop.cells, INT32_MAX),
                         .alarm = 1,
                         .sketch = node->last_sketch};
    g_array_append_val(node->findings, finding);
}

/* Fills in the peers, or returns false if nearly all nodes share the silence. */
static bool is_own_silence(FsFinding *finding, const Spans *lives, const Spans *silences)
{
    if (finding->form == FS_STOP && finding->unfinished) {
        finding->peers = (uint32_t)covering(lives, finding->start - 1) - 1;
        finding->peers_alike =
            (uint32_t)count_near(lives->ends, finding->start, 2 * finding->step) - 1;
        return true;
    }
    int64_t middle = finding->start + fs_finding_seconds(finding) / 2;
    size_t peers = covering(lives, middle) - 1, still_silent = covering(silences, middle) - 1;
    size_t begun_alike =
        count_near(silences->starts, finding->start, MIN(fs_finding_seconds(finding), FS_HOUR)) - 1;
    finding->peers = (uint32_t)peers;
    finding->peers_alike = (uint32_t)MIN(MAX(begun_alike, still_silent), peers);
    return peers == 0 || 10 * still_silent < 9 * peers;
}

static int64_t blackout_seconds(const Spans *lives, const Spans *gaps)
{
    int64_t seconds = 0, counted_until = INT64_MIN;
    for (size_t i = 0; i < gaps->starts->len; i++) {
        int64_t start = g_array_index(gaps->starts, int64_t, i);
        size_t alive = covering(lives, start);
        if (start < counted_until || alive < 2 || covering(gaps, start) < alive)
            continue;
        counted_until = g_array_index(gaps->ends, int64_t, count_until(gaps->ends, start));
        seconds += counted_until - start;
    }
    return seconds;
}

int64_t fs_judge_absences(const FsCensus *fleet, const GPtrArray *clusters, const GArray *stops,
                          const GPtrArray *records)
{
    FsNodeRecord *const *nodes = (FsNodeRecord *const *)records->pdata;
    size_t count = records->len;
    g_auto(Spans) lives = lives_of(fleet);
    g_auto(Spans) gaps = silences_of(nodes, count, FS_STOP);
    g_auto(Spans) freezes = silences_of(nodes, count, FS_FREEZE);
    for (size_t i = 0; i < stops->len; i++)
        add_final_stop(clusters, g_array_index(stops, FsFinalStop, i));
    for (size_t i = 0; i < count; i++) {
        guint kept = 0;
        for (size_t j = 0; j < nodes[i]->findings->len; j++) {
            FsFinding *finding = fs_record_finding(nodes[i], j);
            if (!fs_form_is_silence(finding->form) ||
                is_own_silence(finding, &lives, finding->form == FS_STOP ? &gaps : &freezes))
                *fs_record_finding(nodes[i], kept++) = *finding;
        }
        g_array_set_size(nodes[i]->findings, kept);
    }
    return blackout_seconds(&lives, &gaps);
}
