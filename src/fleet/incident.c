#include "fleet/incident.h"

#include <math.h>

#include "fleet/overlap.h"

enum {
    JOINING_CELLS = 6,
    LONGEST_JOIN = 2 * FS_HOUR,
    CRITICAL_CELLS = 3,
    CRITICAL_SECONDS = 10 * FS_MINUTE
};

bool fs_is_sustained(int64_t cells, int64_t step)
{
    return cells >= CRITICAL_CELLS && cells * step >= CRITICAL_SECONDS;
}

bool fs_incident_is_open_at(const FsIncident *incident, int64_t data_end)
{
    const FsFinding *lead = fs_incident_lead(incident);
    int64_t end = incident->end + lead->step;
    /* A divergence ends where the series got to, but its trouble lasts while it stays there. */
    if (fs_form_is_divergence(lead->form))
        end = MAX(end, fs_finding_horizon(lead));
    /* A series that was still away at its last sample may only be behind the others. */
    return data_end - end < MAX(FS_OPEN_STEPS * lead->step, lead->unfinished ? FS_MOST_LAG : 0);
}

const char *fs_pattern_name(FsPattern pattern)
{
    static const char *const names[] = {"spike", "trend", "periodic", "divergent", "silent"};
    return names[pattern];
}

static FsPattern pattern_of(FsForm form)
{
    static const FsPattern patterns[] = {
        [FS_EXCURSION] = FS_SPIKE,
        [FS_STEP] = FS_TREND,
        [FS_CREEP] = FS_TREND,
        [FS_OFF_ROUTINE] = FS_PERIODIC,
        [FS_NEW_RHYTHM] = FS_PERIODIC,
        [FS_LEFT_PEERS] = FS_DIVERGENT,
        [FS_LEFT_PARTNER] = FS_DIVERGENT,
        [FS_STOP] = FS_SILENT,
        [FS_FREEZE] = FS_SILENT,
    };
    return patterns[form];
}

static void incident_clear(void *incident)
{
    g_ptr_array_unref(((FsIncident *)incident)->findings);
}

GArray *fs_incidents_new(void)
{
    GArray *incidents = g_array_new(false, false, sizeof(FsIncident));
    g_array_set_clear_func(incidents, incident_clear);
    return incidents;
}

/* A slow change that lasts for days must not swallow the sudden ones that fall within it. */
typedef enum { SUDDEN, GRADUAL, SILENCE } Kind;

static Kind kind_of(const FsFinding *finding)
{
    return fs_form_is_silence(finding->form)   ? SILENCE
           : fs_form_is_gradual(finding->form) ? GRADUAL
                                               : SUDDEN;
}

static int by_kind_and_time(const void *left, const void *right)
{
    const FsFinding *a = left, *b = right;
    if (kind_of(a) != kind_of(b))
        return kind_of(a) < kind_of(b) ? -1 : 1;
    if (a->start != b->start)
        return a->start < b->start ? -1 : 1;
    /* The first decides whether they join the incident before, and a longer step reaches further.
     */
    return (a->step < b->step) - (a->step > b->step);
}

static int by_guilt(const void *left, const void *right)
{
    const FsFinding *a = *(const FsFinding *const *)left, *b = *(const FsFinding *const *)right;
    if (a->impact != b->impact)
        return a->impact > b->impact ? -1 : 1;
    return (a->series > b->series) - (a->series < b->series);
}

static void keep_worst_of_each_series(FsIncident *incident, bool *seen)
{
    GPtrArray *findings = incident->findings;
    g_ptr_array_sort(findings, by_guilt);
    guint kept = 0;
    for (guint i = 0; i < findings->len; i++) {
        FsFinding *finding = findings->pdata[i];
        if (!seen[finding->series])
            findings->pdata[kept++] = finding;
        seen[finding->series] = true;
    }
    g_ptr_array_set_size(findings, (gint)kept);
    for (guint i = 0; i < kept; i++)
        seen[((FsFinding *)findings->pdata[i])->series] = false;
}

static void judge(FsIncident *incident)
{
    /* Metrics often measure the same thing twice, so each further one counts for less. */
    double calm = 1, say = 1;
    for (guint i = 0; i < incident->findings->len; i++) {
        calm *= 1 - say * ((const FsFinding *)incident->findings->pdata[i])->impact;
        say *= i == 0 ? 0.25 : 0.6;
    }
    const FsFinding *lead = fs_incident_lead(incident);
    incident->score = 1 - calm;
    incident->pattern = pattern_of(lead->form);
    bool sustained = fs_is_sustained(lead->cells_away, lead->step);
    /* With no peers, a gap may as well be the collector's. */
    bool may_wake =
        sustained && !lead->commonplace && (incident->pattern != FS_SILENT || lead->peers > 0);
    /* The others keep their order, just below the bar. */
    double knee = FS_NEARLY_CRITICAL_SCORE;
    if (!may_wake && incident->score > knee)
        incident->score =
            knee + (incident->score - knee) * (FS_CRITICAL_SCORE - 1e-3 - knee) / (1 - knee);
    incident->critical = incident->score >= FS_CRITICAL_SCORE;
}

void fs_incidents_gather(FsNodeRecord *node, int64_t from, GArray *incidents)
{
    fs_drop_explained_findings(node);
    g_array_sort(node->findings, by_kind_and_time);
    g_autofree bool *seen = g_new0(bool, node->series_count);
    for (size_t next = 0; next < node->findings->len;) {
        const FsFinding *first = fs_record_finding(node, next);
        g_autoptr(GPtrArray) findings = g_ptr_array_new();
        int64_t end = first->start; /* past its last cell */
        for (; next < node->findings->len; next++) {
            FsFinding *finding = fs_record_finding(node, next);
            if (kind_of(finding) != kind_of(first) ||
                finding->start - end > MIN(JOINING_CELLS * finding->step, LONGEST_JOIN))
                break;
            g_ptr_array_add(findings, finding);
            end = MAX(end, finding->end + finding->step);
        }
        if (end <= from)
            continue;
        FsIncident incident = {node, g_steal_pointer(&findings), .start = first->start};
        keep_worst_of_each_series(&incident, seen);
        judge(&incident);
        /* Buckets are wider than cells, and may reach past the node's own. */
        int64_t step = node->series[fs_incident_lead(&incident)->series].step;
        if (kind_of(first) == GRADUAL) {
            incident.start = MAX(incident.start, node->first);
            end = MIN(end, node->last + step);
        }
        incident.end = MAX(end - (kind_of(first) == SILENCE ? node->step : step), incident.start);
        g_array_append_val(incidents, incident);
    }
}
