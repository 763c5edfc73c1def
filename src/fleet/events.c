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

static guint root_of(guint *parents, guint index)
{
    while (parents[index] != index)
        index = parents[index] = parents[parents[index]];
    return index;
}

/* By the Chernoff bound on a Poisson count. */
static bool is_beyond_chance(double others, double usual)
{
    return others > usual && others - usual + others * log(usual / others) < log(CHANCE);
}

static void link_alike(const Onset *onsets, size_t count, int64_t span, guint *parents)
{
    for (size_t first = 0, end = 0; first < count; first++) {
        while (end < count && onsets[end].time - onsets[first].time <= onsets[first].reach)
            end++;
        size_t together = end - first;
        double usual = (double)(count - together + 1) * (double)onsets[first].reach / (double)span;
        if (together < LEAST_NODES || !is_beyond_chance((double)together - 1, usual))
            continue;
        /* Stragglers belong to it while they keep coming. */
        while (end < count && onsets[end].time - onsets[end - 1].time <= onsets[first].reach / 2 &&
               onsets[end].time - onsets[first].time <= 4 * onsets[first].reach)
            end++;
        for (size_t i = first + 1; i < end; i++)
            parents[root_of(parents, onsets[i].incident)] =
                root_of(parents, onsets[first].incident);
        first = end - 1;
    }
}

uint32_t fs_link_events(GArray *incidents)
{
    FsIncident *all = (FsIncident *)incidents->data;
    g_autofree guint *parents = g_new(guint, incidents->len);
    int64_t span = 1;
    for (guint i = 0; i < incidents->len; i++) {
        parents[i] = i;
        span = MAX(span, all[i].node->last - all[i].node->first);
    }
    g_autoptr(GArray) list = list_onsets(incidents);
    const Onset *onsets = (const Onset *)list->data;
    for (size_t first = 0, end = 0; first < list->len; first = end) {
        while (end < list->len && by_likeness(&onsets[first], &onsets[end]) == 0)
            end++;
        link_alike(onsets + first, end - first, span, parents);
    }

    g_autofree guint *sizes = g_new0(guint, incidents->len),
                     *numbers = g_new0(guint, incidents->len);
    for (guint i = 0; i < incidents->len; i++)
        sizes[root_of(parents, i)]++;
    uint32_t events = 0;
    for (guint i = 0; i < incidents->len; i++) {
        guint root = root_of(parents, i);
        if (sizes[root] >= LEAST_NODES && !numbers[root])
            numbers[root] = ++events;
        all[i].event = numbers[root];
    }
    return events;
}
