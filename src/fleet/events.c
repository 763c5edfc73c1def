/* Incidents are linked when the same metric moves the same way on several nodes within a short
 * time, and on far more of them than chance would bring together in this fleet. */
#include "fleet/events.h"

#include <math.h>

enum {
    LEAST_NODES = 3,
    SUDDEN_CELLS = 2,
    SUDDEN_SECONDS = 5 * FS_MINUTE,
    GRADUAL_SECONDS = 6 * FS_HOUR
};

/* The chance, for each onset, of a false event. */
#define CHANCE 1e-4

typedef struct {
    const char *metric; /* "" for silence */
    int manner;
    int64_t time, reach;
    guint incident;
} Onset;

static int by_likeness(const Onset *a, const Onset *b)
{
    return a->manner != b->manner ? a->manner - b->manner : strcmp(a->metric, b->metric);
}

static int by_likeness_and_time(const void *left, const void *right)
{
    const Onset *a = left, *b = right;
    int order = by_likeness(a, b);
    return order ? order : (a->time > b->time) - (a->time < b->time);
}

static GArray *list_onsets(const GArray *incidents)
{
    GArray *onsets = g_array_new(false, false, sizeof(Onset));
    for (guint i = 0; i < incidents->len; i++) {
        const FsIncident *incident = &g_array_index(incidents, FsIncident, i);
        for (guint j = 0; j < incident->findings->len; j++) {
            const FsFinding *finding = incident->findings->pdata[j];
            /* A minor metric must not tie an incident to an event that is not about it. */
            if (4 * finding->impact < fs_incident_lead(incident)->impact)
                break;
            bool silent = fs_form_is_silence(finding->form),
                 gradual = fs_form_is_gradual(finding->form);
            Onset onset = {
                .metric = silent ? "" : incident->node->series[finding->series].metric,
                .manner = silent ? 4 + (int)finding->form : 2 * gradual + fs_finding_rises(finding),
                .time = finding->start,
                .reach =
                    MAX(SUDDEN_CELLS * finding->step, gradual ? GRADUAL_SECONDS : SUDDEN_SECONDS),
                .incident = i,
            };
            g_array_append_val(onsets, onset);
        }
    }
    g_array_sort(onsets, by_likeness_and_time);
    return onsets;
}

/* By the Chernoff bound on a Poisson count. */
static bool is_beyond_chance(double others, double usual)
{
    return others > usual && others - usual + others * log(usual / others) < log(CHANCE);
}

typedef struct {
    const Onset *first;
    size_t count;
} Burst;

/* How many other onsets would come within reach of one by chance, on a day like this. */
static double usual_company(const Onset *onsets, const int64_t *times, size_t count, size_t first,
                            size_t together, int64_t span)
{
    int64_t reach = onsets[first].reach, around = MAX(FS_DAY / 4, 12 * reach);
    size_t near = fs_times_before(times, count, times[first] + around) -
                  fs_times_before(times, count, times[first] - around);
    return (double)reach * fmax((double)(count - together + 1) / (double)span,
                                (double)(near - together) / (2 * (double)around));
}

static void find_bursts(const Onset *onsets, size_t count, int64_t span, GArray *bursts)
{
    g_autofree int64_t *times = g_new(int64_t, count);
    for (size_t i = 0; i < count; i++)
        times[i] = onsets[i].time;
    for (size_t first = 0; first < count; first++) {
        int64_t reach = onsets[first].reach;
        size_t end = fs_times_before(times, count, times[first] + reach + 1),
               together = end - first;
        if (together < LEAST_NODES ||
            !is_beyond_chance((double)together - 1,
                              usual_company(onsets, times, count, first, together, span)))
            continue;
        /* Stragglers belong to it while they keep coming. */
        while (end < count && times[end] - times[end - 1] <= reach / 2 &&
               times[end] - times[first] <= 4 * reach)
            end++;
        g_array_append_val(bursts, ((Burst){onsets + first, end - first}));
        first = end - 1;
    }
}

static int by_falling_size(const void *left, const void *right)
{
    const Burst *a = left, *b = right;
    return (a->count < b->count) - (a->count > b->count);
}

/* A burst joins the event that already has a third of it, through another metric. Events never
 * merge, or on a busy day they would all chain into one. */
static void claim(const Burst *burst, FsIncident *incidents, uint32_t *events, guint *votes)
{
    uint32_t event = 0;
    size_t unclaimed = 0;
    for (const Onset *onset = burst->first; onset < burst->first + burst->count; onset++) {
        uint32_t own = incidents[onset->incident].event;
        unclaimed += own == 0;
        if (own && 3 * (size_t)++votes[own] >= burst->count && !event)
            event = own;
    }
    if (!event && unclaimed >= LEAST_NODES)
        event = ++*events;
    for (const Onset *onset = burst->first; onset < burst->first + burst->count; onset++) {
        uint32_t *own = &incidents[onset->incident].event;
        votes[*own] = 0;
        *own = *own ? *own : event;
    }
}

static guint hash_member(const void *incident)
{
    return g_direct_hash(((const FsIncident *)incident)->node) * 31 +
           ((const FsIncident *)incident)->event;
}

static gboolean is_same_member(const void *left, const void *right)
{
    const FsIncident *a = left, *b = right;
    return a->node == b->node && a->event == b->event;
}

/* A node can have two incidents in one event. */
static void count_nodes(GArray *incidents, uint32_t events)
{
    FsIncident *all = (FsIncident *)incidents->data;
    g_autofree uint32_t *sizes = g_new0(uint32_t, events + 1);
    g_autoptr(GHashTable) members = g_hash_table_new(hash_member, is_same_member);
    for (guint i = 0; i < incidents->len; i++)
        sizes[all[i].event] += all[i].event && g_hash_table_add(members, &all[i]);
    for (guint i = 0; i < incidents->len; i++)
        all[i].event_nodes = sizes[all[i].event];
}

uint32_t fs_link_events(GArray *incidents)
{
    FsIncident *all = (FsIncident *)incidents->data;
    int64_t span = 1;
    for (guint i = 0; i < incidents->len; i++)
        span = MAX(span, all[i].node->last - all[i].node->first);
    g_autoptr(GArray) list = list_onsets(incidents),
                      bursts = g_array_new(false, false, sizeof(Burst));
    const Onset *onsets = (const Onset *)list->data;
    for (size_t first = 0, end = 0; first < list->len; first = end) {
        while (end < list->len && by_likeness(&onsets[first], &onsets[end]) == 0)
            end++;
        find_bursts(onsets + first, end - first, span, bursts);
    }

    g_array_sort(bursts, by_falling_size);
    g_autofree guint *votes = g_new0(guint, bursts->len + 1),
                     *numbers = g_new0(guint, bursts->len + 1);
    uint32_t claimed = 0, events = 0;
    for (guint i = 0; i < bursts->len; i++)
        claim(&g_array_index(bursts, Burst, i), all, &claimed, votes);
    for (guint i = 0; i < incidents->len; i++) {
        if (all[i].event && !numbers[all[i].event])
            numbers[all[i].event] = ++events;
        all[i].event = numbers[all[i].event];
    }
    count_nodes(incidents, events);
    return events;
}
