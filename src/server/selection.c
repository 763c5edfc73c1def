#include "server/selection.h"

enum { POINTS = 600, FEWEST_POINTS = 8, MOST_POINTS = 4000 };

static bool read_frame(FsFrame *frame, const FsCall *call, GError **error)
{
    static const int64_t widths[] = {1, FS_MINUTE, FS_HOUR, FS_DAY};
    int granularity = 0;
    int64_t points = POINTS;
    if (!fs_call_time(call, "from", &frame->from, error) ||
        !fs_call_time(call, "to", &frame->to, error) ||
        !fs_call_choice(call, "granularity", "auto|minute|hour|day", &granularity, error) ||
        !fs_call_integer(call, "points", FEWEST_POINTS, MOST_POINTS, &points, error) ||
        !fs_call_integer(call, "utc_offset", -FS_DAY, FS_DAY, &frame->utc_offset, error))
        return false;
    frame->least_width = widths[granularity];
    frame->points = (size_t)points;
    if (frame->from >= frame->to && fs_call_text(call, "from") && fs_call_text(call, "to"))
        return fs_refuse(error, 400, "from must be earlier than to");
    /* One end that lies beyond the data leaves an empty range. */
    if (fs_call_text(call, "to"))
        frame->from = MIN(frame->from, frame->to - 1);
    frame->to = MAX(frame->to, frame->from + 1);
    return true;
}

static bool is_chosen(const FsSelection *selection, const char *datacenter, const char *cluster)
{
    return (!selection->datacenter || g_str_equal(selection->datacenter, datacenter)) &&
           (!selection->cluster || g_str_equal(selection->cluster, cluster));
}

static bool check_place(const FsSelection *selection, GError **error)
{
    const GArray *clusters = selection->snapshot->clusters;
    for (size_t i = 0; i < clusters->len; i++)
        if (is_chosen(selection, g_array_index(clusters, FsClusterEntry, i).datacenter,
                      g_array_index(clusters, FsClusterEntry, i).cluster))
            return true;
    return (!selection->cluster && !selection->datacenter) ||
           fs_refuse(error, 404, "there is no %s \"%s\"%s",
                     selection->cluster ? "cluster" : "data centre",
                     selection->cluster ? selection->cluster : selection->datacenter,
                     selection->cluster && selection->datacenter ? " in that data centre" : "");
}

bool fs_selection_read_within(FsSelection *selection, const FsCall *call, int64_t from, int64_t to,
                              GError **error)
{
    const FsSnapshot *snapshot = call->reader.snapshot;
    *selection = (FsSelection){snapshot,
                               {.from = from, .to = to},
                               fs_call_text(call, "datacenter"),
                               fs_call_text(call, "cluster"),
                               g_new0(bool, snapshot->metrics->len)};
    for (size_t i = 0; i < call->parameters->len; i++) {
        FsParameter parameter = g_array_index(call->parameters, FsParameter, i);
        if (g_str_equal(parameter.name, "hide") &&
            g_hash_table_contains(snapshot->metric_places, parameter.value))
            selection->hidden[fs_snapshot_metric_place(snapshot, parameter.value)] = true;
    }
    return read_frame(&selection->frame, call, error) && check_place(selection, error);
}

bool fs_selection_read(FsSelection *selection, const FsCall *call, GError **error)
{
    return fs_selection_read_within(selection, call, call->reader.snapshot->from,
                                    call->reader.snapshot->to, error);
}

void fs_selection_clear(FsSelection *selection)
{
    g_free(selection->hidden);
}

bool fs_selection_has_node(const FsSelection *selection, const FsNodeRecord *node)
{
    return is_chosen(selection, node->datacenter, node->cluster);
}

static int64_t overlap(const FsSelection *selection, const FsIncidentEntry *entry)
{
    return MAX(MIN(entry->end, selection->frame.to) - MAX(entry->start, selection->frame.from), 0);
}

bool fs_selection_has_incident(const FsSelection *selection, const FsIncidentEntry *entry)
{
    for (size_t i = 0; overlap(selection, entry) > 0 && i < entry->stored->incident.findings->len;
         i++)
        if (!selection->hidden[entry->metrics[i]])
            return true;
    return false;
}

double fs_selection_weight(const FsSelection *selection, const FsIncidentEntry *entry,
                           size_t finding)
{
    return selection->hidden[entry->metrics[finding]]
               ? 0
               : entry->weights[finding] * (double)overlap(selection, entry) /
                     (double)(entry->end - entry->start);
}

FsStanding *fs_selection_standings(const FsSelection *selection)
{
    const FsSnapshot *snapshot = selection->snapshot;
    FsStanding *standings = g_new0(FsStanding, snapshot->stored->nodes->len + 1);
    for (size_t i = 0; i < snapshot->stored->nodes->len; i++)
        standings[i].node = snapshot->stored->nodes->pdata[i];
    for (size_t i = 0; i < snapshot->incidents->len; i++) {
        const FsIncidentEntry *entry = fs_snapshot_incident(snapshot, i);
        if (entry->muted_by || !fs_selection_has_incident(selection, entry))
            continue;
        FsStanding *standing = &standings[entry->stored->node];
        standing->incidents++;
        standing->critical += entry->stored->incident.critical;
        standing->worst = standing->worst ? standing->worst : entry;
        for (size_t j = 0; j < entry->stored->incident.findings->len; j++)
            standing->score += fs_selection_weight(selection, entry, j);
    }
    return standings;
}

static int by_falling_score(const void *left, const void *right)
{
    const FsStanding *a = left, *b = right;
    double x = a->score, y = b->score;
    if (x == y)
        x = fs_record_mean_score(a->node->record), y = fs_record_mean_score(b->node->record);
    return (x < y) - (x > y);
}

GArray *fs_selection_ranking(const FsSelection *selection, const FsStanding *standings)
{
    const FsSnapshot *snapshot = selection->snapshot;
    GArray *ranking = g_array_new(false, false, sizeof(FsStanding));
    for (size_t i = 0; i < snapshot->clusters->len; i++) {
        FsClusterEntry cluster = g_array_index(snapshot->clusters, FsClusterEntry, i);
        for (size_t j = cluster.first;
             j < cluster.end && is_chosen(selection, cluster.datacenter, cluster.cluster); j++)
            g_array_append_val(
                ranking, standings[((const FsStoredNode *)snapshot->by_place->pdata[j])->index]);
    }
    g_array_sort(ranking, by_falling_score);
    return ranking;
}

int fs_scored_order(const void *left, const void *right)
{
    const FsScored *a = left, *b = right;
    return a->score != b->score ? (a->score < b->score) - (a->score > b->score)
                                : (a->tie_break < b->tie_break) - (a->tie_break > b->tie_break);
}

static GArray *keep_highest(GArray *scored, size_t most)
{
    g_array_sort(scored, fs_scored_order);
    return g_array_set_size(scored, (guint)MIN(scored->len, most));
}

GArray *fs_selection_series(const FsSelection *selection, const FsStoredNode *node, size_t most,
                            size_t *total)
{
    const FsSnapshot *snapshot = selection->snapshot;
    const FsNodeRecord *record = node->record;
    g_autofree double *scores = g_new0(double, record->series_count);
    for (const FsIncidentEntry *entry = snapshot->worst_of_node[node->index]; entry;
         entry = entry->next_of_node) {
        const FsIncident *incident = &entry->stored->incident;
        for (size_t j = 0; j < incident->findings->len && incident->pattern != FS_SILENT; j++)
            scores[((const FsFinding *)incident->findings->pdata[j])->series] +=
                fs_selection_weight(selection, entry, j);
    }
    GArray *scored = g_array_new(false, false, sizeof(FsScored));
    for (uint32_t i = 0; i < record->series_count; i++)
        if (!selection->hidden[fs_snapshot_metric_place(snapshot, record->series[i].metric)])
            g_array_append_val(scored, ((FsScored){i, scores[i], record->series[i].mean_score}));
    if (total)
        *total = scored->len;
    return keep_highest(scored, most);
}

GArray *fs_selection_metrics(const FsSelection *selection, size_t most)
{
    const FsSnapshot *snapshot = selection->snapshot;
    g_autofree double *scores = g_new0(double, snapshot->metrics->len);
    for (size_t i = 0; i < snapshot->incidents->len; i++) {
        const FsIncidentEntry *entry = fs_snapshot_incident(snapshot, i);
        if (overlap(selection, entry) > 0 &&
            fs_selection_has_node(selection, entry->stored->incident.node))
            for (size_t j = 0; j < entry->stored->incident.findings->len; j++)
                scores[entry->metrics[j]] += fs_selection_weight(selection, entry, j);
    }
    GArray *scored = g_array_new(false, false, sizeof(FsScored));
    for (uint32_t i = 0; i < snapshot->metrics->len; i++)
        if (!selection->hidden[i] && (i > 0 || scores[i] > 0))
            g_array_append_val(scored,
                               ((FsScored){i, scores[i], fs_snapshot_metric(snapshot, i)->score}));
    return keep_highest(scored, most);
}
