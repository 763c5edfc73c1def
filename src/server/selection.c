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

static bool choose_clusters(FsSelection *selection, GError **error)
{
    const GArray *clusters = selection->catalogue->clusters;
    bool any = false;
    for (size_t i = 0; i < clusters->len; i++) {
        FsClusterEntry cluster = g_array_index(clusters, FsClusterEntry, i);
        any |= selection->has_cluster[i] = fs_place_matches(
            selection->datacenter, selection->cluster, cluster.datacenter, cluster.cluster);
    }
    return any || (!selection->cluster && !selection->datacenter) ||
           fs_refuse(error, 404, "there is no %s \"%s\"%s",
                     selection->cluster ? "cluster" : "data centre",
                     selection->cluster ? selection->cluster : selection->datacenter,
                     selection->cluster && selection->datacenter ? " in that data centre" : "");
}

static void hide_metrics(FsSelection *selection, const GArray *parameters)
{
    g_autoptr(GHashTable) names = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < parameters->len; i++)
        if (g_str_equal(g_array_index(parameters, FsParameter, i).name, "hide"))
            g_hash_table_add(names, (char *)g_array_index(parameters, FsParameter, i).value);
    for (size_t i = 0; i < selection->catalogue->metrics->len && g_hash_table_size(names); i++)
        selection->hidden[i] =
            g_hash_table_contains(names, fs_catalogue_metric(selection->catalogue, i)->shown_name);
}

bool fs_selection_read_within(FsSelection *selection, const FsCall *call, int64_t from, int64_t to,
                              GError **error)
{
    FsCatalogue *catalogue = call->reader.snapshot->catalogue;
    *selection = (FsSelection){call->reader.snapshot,
                               catalogue,
                               {.from = from, .to = to},
                               fs_call_text(call, "datacenter"),
                               fs_call_text(call, "cluster"),
                               g_new0(bool, catalogue->clusters->len + 1),
                               g_new0(bool, catalogue->metrics->len)};
    hide_metrics(selection, call->parameters);
    return read_frame(&selection->frame, call, error) && choose_clusters(selection, error);
}

bool fs_selection_read(FsSelection *selection, const FsCall *call, GError **error)
{
    return fs_selection_read_within(selection, call, call->reader.snapshot->catalogue->from,
                                    call->reader.snapshot->catalogue->to, error);
}

void fs_selection_clear(FsSelection *selection)
{
    g_free(selection->has_cluster);
    g_free(selection->hidden);
}

bool fs_selection_has_node(const FsSelection *selection, size_t node)
{
    return selection->has_cluster[fs_catalogue_troubled(selection->catalogue, node)->cluster];
}

static int64_t overlap(const FsSelection *selection, const FsIncidentEntry *entry)
{
    return MAX(MIN(entry->end, selection->frame.to) - MAX(entry->start, selection->frame.from), 0);
}

bool fs_selection_has_incident(const FsSelection *selection, const FsIncidentEntry *entry)
{
    for (size_t i = 0; overlap(selection, entry) > 0 && i < entry->share_count; i++)
        if (!selection->hidden[entry->shares[i].metric])
            return true;
    return false;
}

double fs_selection_weight(const FsSelection *selection, const FsIncidentEntry *entry,
                           size_t finding)
{
    return selection->hidden[entry->shares[finding].metric] ||
                   fs_snapshot_muted_by(selection->snapshot, entry)
               ? 0
               : entry->shares[finding].weight * (double)overlap(selection, entry) /
                     (double)(entry->end - entry->start);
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
    const FsCatalogue *catalogue = selection->catalogue;
    const FsNodeRecord *record = node->record;
    g_autofree double *scores = g_new0(double, record->series_count);
    for (const FsIncidentEntry *entry = fs_catalogue_worst_of(catalogue, record->name); entry;
         entry = entry->next_of_node) {
        const FsIncident *incident = &entry->stored->incident;
        for (size_t j = 0; j < incident->findings->len && incident->pattern != FS_SILENT; j++)
            scores[((const FsFinding *)incident->findings->pdata[j])->series] +=
                fs_selection_weight(selection, entry, j);
    }
    GArray *scored = g_array_new(false, false, sizeof(FsScored));
    for (uint32_t i = 0; i < record->series_count; i++)
        if (!selection->hidden[fs_catalogue_metric_place(catalogue, record->series[i].metric)])
            g_array_append_val(scored, ((FsScored){i, scores[i], record->series[i].mean_score}));
    if (total)
        *total = scored->len;
    return keep_highest(scored, most);
}

GArray *fs_selection_metrics(const FsSelection *selection, size_t most)
{
    const FsCatalogue *catalogue = selection->catalogue;
    g_autofree double *scores = g_new0(double, catalogue->metrics->len);
    for (size_t i = 0; i < catalogue->incidents->len; i++) {
        const FsIncidentEntry *entry = fs_catalogue_incident(catalogue, i);
        if (overlap(selection, entry) > 0 && fs_selection_has_node(selection, entry->node))
            for (size_t j = 0; j < entry->share_count; j++)
                scores[entry->shares[j].metric] += fs_selection_weight(selection, entry, j);
    }
    GArray *scored = g_array_new(false, false, sizeof(FsScored));
    for (uint32_t i = 0; i < catalogue->metrics->len; i++)
        if (!selection->hidden[i] && (i > 0 || scores[i] > 0))
            g_array_append_val(scored,
                               ((FsScored){i, scores[i], selection->snapshot->metric_scores[i]}));
    return keep_highest(scored, most);
}
