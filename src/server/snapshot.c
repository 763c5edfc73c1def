#include "server/snapshot.h"

#include <math.h>

#include "pipeline/settings.h"
#include "report/sentence.h"
#include "report/text.h"

/* A repeat of an expected incident fires again from this many times its size. */
#define GROWTH_TO_FIRE 3

static int by_place(const void *left, const void *right)
{
    return fs_record_by_place(&(*(FsStoredNode *const *)left)->record,
                              &(*(FsStoredNode *const *)right)->record);
}

static void add_metric(FsSnapshot *snapshot, FsMetricEntry metric)
{
    if (g_hash_table_contains(snapshot->metric_places, metric.name))
        return;
    g_hash_table_insert(snapshot->metric_places, (char *)metric.name,
                        GUINT_TO_POINTER(snapshot->metrics->len));
    g_array_append_val(snapshot->metrics, metric);
}

static void index_nodes(FsSnapshot *snapshot)
{
    g_autoptr(GPtrArray) records = g_ptr_array_sized_new(snapshot->by_place->len);
    for (size_t i = 0; i < snapshot->by_place->len; i++) {
        const FsStoredNode *node = snapshot->by_place->pdata[i];
        const FsNodeRecord *record = node->record;
        g_ptr_array_add(records, node->record);
        for (const FsSeriesRecord *series = record->series;
             series < record->series + record->series_count; series++)
            add_metric(snapshot,
                       (FsMetricEntry){series->metric, series->unit, series->is_counter, 0});
        for (size_t j = 0; j < node->chunks->len; j++)
            snapshot->samples += g_array_index(node->chunks, FsChunk, j).samples;
    }
    FsExtent extent = fs_records_extent(records);
    snapshot->series = extent.series;
    snapshot->step = extent.step;
    snapshot->from = extent.first <= extent.last ? extent.first : 0;
    snapshot->to = extent.first <= extent.last ? extent.last + extent.step : 0;

    FsNodeRecord **all = (FsNodeRecord **)records->pdata;
    for (size_t first = 0, end; first < records->len; first = end) {
        end = first + fs_cluster_size(all + first, records->len - first);
        g_array_append_val(snapshot->clusters, ((FsClusterEntry){all[first]->datacenter,
                                                                 all[first]->cluster, first, end}));
        snapshot->datacenters +=
            first == 0 || !g_str_equal(all[first]->datacenter, all[first - 1]->datacenter);
    }
}

static FsIncidentEntry entry_for(const FsSnapshot *snapshot, const FsStoredIncident *stored)
{
    const FsIncident *incident = &stored->incident;
    const FsNodeRecord *node = incident->node;
    bool silent = incident->pattern == FS_SILENT;
    FsIncidentEntry entry = {
        .stored = stored,
        .start = incident->start,
        .end = incident->end +
               (silent ? node->step : node->series[fs_incident_lead(incident)->series].step),
        .metrics = g_new0(uint32_t, incident->findings->len),
        .summary = fs_incident_sentence(incident),
    };
    g_autoptr(GString) words = g_string_new(NULL);
    g_string_printf(words, "%s %s %s %s", node->name, node->datacenter, node->cluster,
                    entry.summary);
    for (size_t i = 0; i < incident->findings->len && !silent; i++) {
        const char *metric =
            node->series[((const FsFinding *)incident->findings->pdata[i])->series].metric;
        entry.metrics[i] = fs_snapshot_metric_place(snapshot, metric);
        g_string_append(g_string_append_c(words, ' '), metric);
    }
    entry.searchable = fs_text_folded(words->str);
    return entry;
}

static void entry_clear(void *data)
{
    FsIncidentEntry *entry = data;
    g_free(entry->metrics);
    g_free(entry->weights);
    g_free(entry->summary);
    g_free(entry->searchable);
}

static double size_of(const FsFinding *lead)
{
    return fs_form_is_silence(lead->form) ? (double)fs_finding_seconds(lead)
                                          : fabs(lead->value - lead->expected);
}

static bool repeats(const FsIncident *incident, const FsIncident *expected)
{
    const FsFinding *lead = fs_incident_lead(incident), *known = fs_incident_lead(expected);
    return incident->pattern == expected->pattern &&
           size_of(lead) < GROWTH_TO_FIRE * size_of(known) &&
           (incident->pattern == FS_SILENT ||
            (lead->series == known->series && fs_finding_rises(lead) == fs_finding_rises(known)));
}

static void apply_marks(FsSnapshot *snapshot)
{
    g_autoptr(GHashTable) expected_on =
        g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify)g_ptr_array_unref);
    for (size_t i = 0; i < snapshot->stored->marks->len; i++) {
        FsMark mark = g_array_index(snapshot->stored->marks, FsMark, i);
        FsIncidentEntry *entry = g_hash_table_lookup(snapshot->by_id, &mark.incident);
        if (!entry || (entry->mark = mark.kind) != FS_MARKED_EXPECTED)
            continue;
        entry->muted_by = mark.incident;
        void *node = (void *)entry->stored->incident.node;
        if (!g_hash_table_contains(expected_on, node))
            g_hash_table_insert(expected_on, node, g_ptr_array_new());
        g_ptr_array_add(g_hash_table_lookup(expected_on, node), (void *)entry->stored);
    }
    for (size_t i = 0; i < snapshot->incidents->len; i++) {
        FsIncidentEntry *entry = &g_array_index(snapshot->incidents, FsIncidentEntry, i);
        const GPtrArray *known = g_hash_table_lookup(expected_on, entry->stored->incident.node);
        for (size_t j = 0;
             known && j < known->len && entry->mark == FS_UNMARKED && !entry->muted_by; j++) {
            const FsStoredIncident *expected = known->pdata[j];
            entry->muted_by =
                repeats(&entry->stored->incident, &expected->incident) ? expected->id : 0;
        }
    }
}

static void weigh(FsSnapshot *snapshot, FsIncidentEntry *entry)
{
    const FsIncident *incident = &entry->stored->incident;
    FsFinding *const *findings = (FsFinding *const *)incident->findings->pdata;
    double sum = 0;
    for (size_t i = 0; i < incident->findings->len; i++)
        sum += findings[i]->impact;
    entry->weights = g_new0(float, incident->findings->len);
    for (size_t i = 0; i < incident->findings->len && sum > 0 && !entry->muted_by; i++) {
        entry->weights[i] = (float)(fs_incident_weight(incident) * findings[i]->impact / sum);
        g_array_index(snapshot->metrics, FsMetricEntry, entry->metrics[i]).score +=
            entry->weights[i];
    }
}

static void index_incidents(FsSnapshot *snapshot)
{
    const GArray *stored = snapshot->stored->incidents;
    g_array_set_size(snapshot->incidents, stored->len);
    for (size_t i = 0; i < stored->len; i++) {
        FsIncidentEntry *entry = &g_array_index(snapshot->incidents, FsIncidentEntry, i);
        *entry = entry_for(snapshot, &g_array_index(stored, FsStoredIncident, i));
        g_hash_table_insert(snapshot->by_id, (void *)&entry->stored->id, entry);
    }
    apply_marks(snapshot);

    snapshot->worst_of_node = g_new0(const FsIncidentEntry *, snapshot->by_place->len + 1);
    for (size_t i = stored->len; i-- > 0;) {
        FsIncidentEntry *entry = &g_array_index(snapshot->incidents, FsIncidentEntry, i);
        weigh(snapshot, entry);
        entry->next_of_node = snapshot->worst_of_node[entry->stored->node];
        snapshot->worst_of_node[entry->stored->node] = entry;
    }
}

FsSnapshot *fs_snapshot_load(FsShelf *shelf, GError **error)
{
    FsStored *stored = fs_stored_load(shelf, error);
    if (!stored)
        return NULL;
    FsSnapshot *snapshot = g_new(FsSnapshot, 1);
    *snapshot = (FsSnapshot){.stored = stored,
                             .metrics = g_array_new(false, false, sizeof(FsMetricEntry)),
                             .metric_places = g_hash_table_new(g_str_hash, g_str_equal),
                             .by_place = g_ptr_array_sized_new(stored->nodes->len),
                             .clusters = g_array_new(false, false, sizeof(FsClusterEntry)),
                             .incidents = g_array_new(false, true, sizeof(FsIncidentEntry)),
                             .by_id = g_hash_table_new(g_int64_hash, g_int64_equal)};
    g_array_set_clear_func(snapshot->incidents, entry_clear);
    if (stored->generation > 0 &&
        !fs_settings_apply(&stored->settings, &snapshot->options, error)) {
        fs_snapshot_free(snapshot);
        return NULL;
    }
    g_ptr_array_extend(snapshot->by_place, stored->nodes, NULL, NULL);
    g_ptr_array_sort(snapshot->by_place, by_place);
    add_metric(snapshot, (FsMetricEntry){FS_SILENT_METRIC, "", false, 0});
    index_nodes(snapshot);
    index_incidents(snapshot);
    return snapshot;
}

void fs_snapshot_free(FsSnapshot *snapshot)
{
    g_free(snapshot->worst_of_node);
    g_hash_table_unref(snapshot->by_id);
    g_array_unref(snapshot->incidents);
    g_array_unref(snapshot->clusters);
    g_ptr_array_unref(snapshot->by_place);
    g_hash_table_unref(snapshot->metric_places);
    g_array_unref(snapshot->metrics);
    g_clear_pointer(&snapshot->options.scoring.zone, g_time_zone_unref);
    fs_stored_free(snapshot->stored);
    g_free(snapshot);
}
