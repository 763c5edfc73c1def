#include "server/catalogue.h"

#include "pipeline/settings.h"
#include "report/sentence.h"
#include "report/text.h"

static void index_metrics(FsCatalogue *catalogue)
{
    g_array_append_val(catalogue->metrics,
                       ((FsMetricEntry){FS_SILENT_METRIC, FS_SILENT_METRIC, "", false}));
    for (size_t i = 0; i < catalogue->overview->metrics->len; i++) {
        FsStoredMetric metric = g_array_index(catalogue->overview->metrics, FsStoredMetric, i);
        g_hash_table_insert(catalogue->metric_places, metric.name, GSIZE_TO_POINTER(i + 1));
        g_array_append_val(catalogue->metrics,
                           ((FsMetricEntry){metric.name, fs_shown_metric(metric.name), metric.unit,
                                            metric.is_counter}));
    }
}

static void index_clusters(FsCatalogue *catalogue)
{
    GArray *clusters = catalogue->clusters;
    for (size_t i = 0; i < catalogue->overview->partitions->len; i++) {
        const FsPartition *partition = fs_overview_partition(catalogue->overview, i);
        if (partition->number == 0)
            g_array_append_val(clusters,
                               ((FsClusterEntry){partition->datacenter, partition->cluster, 0}));
        g_array_index(clusters, FsClusterEntry, clusters->len - 1).nodes += partition->nodes;
        catalogue->nodes += partition->nodes;
        catalogue->samples += partition->samples;
        catalogue->datacenters +=
            i == 0 || !g_str_equal(partition->datacenter, partition[-1].datacenter);
    }
    FsExtent extent = catalogue->overview->extent;
    catalogue->from = extent.first <= extent.last ? extent.first : 0;
    catalogue->to = extent.first <= extent.last ? extent.last + extent.step : 0;
}

/* The nodes and the clusters are in the same order. False if a node is in none. */
static bool index_troubled(FsCatalogue *catalogue)
{
    const FsClusterEntry *clusters = (const FsClusterEntry *)catalogue->clusters->data;
    for (size_t i = 0, at = 0; i < catalogue->list->nodes->len; i++) {
        const FsNodeRecord *node = catalogue->list->nodes->pdata[i];
        while (at < catalogue->clusters->len &&
               !fs_place_matches(node->datacenter, node->cluster, clusters[at].datacenter,
                                 clusters[at].cluster))
            at++;
        if (at == catalogue->clusters->len)
            return false;
        FsTroubled troubled = {
            {node->name, fs_text_folded(node->name), node->first, node->last + node->step, i + 1},
            at,
            fs_record_mean_score(node),
            NULL};
        g_array_append_val(catalogue->troubled, troubled);
        g_hash_table_insert(catalogue->troubled_places, node->name, GSIZE_TO_POINTER(i + 1));
    }
    return true;
}

static void troubled_clear(void *troubled)
{
    g_free((char *)((FsTroubled *)troubled)->listed.folded_name);
}

static void share_out(const FsCatalogue *catalogue, const FsIncident *incident, FsShare *shares)
{
    FsFinding *const *findings = (FsFinding *const *)incident->findings->pdata;
    double sum = 0;
    for (size_t i = 0; i < incident->findings->len; i++)
        sum += findings[i]->impact;
    for (size_t i = 0; i < incident->findings->len; i++) {
        const char *metric = incident->node->series[findings[i]->series].metric;
        shares[i] = (FsShare){
            incident->pattern == FS_SILENT ? 0 : fs_catalogue_metric_place(catalogue, metric),
            sum > 0 ? (float)(fs_incident_weight(incident) * findings[i]->impact / sum) : 0};
    }
}

static void index_incidents(FsCatalogue *catalogue)
{
    const FsStoredIncident *all = (const FsStoredIncident *)catalogue->list->incidents->data;
    size_t count = catalogue->list->incidents->len, findings = 0;
    for (size_t i = 0; i < count; i++)
        findings += all[i].incident.findings->len;
    FsShare *shares = catalogue->shares = g_new(FsShare, findings + 1);
    g_array_set_size(catalogue->incidents, (guint)count);
    for (size_t i = count; i-- > 0;) {
        const FsIncident *incident = &all[i].incident;
        int64_t step = incident->pattern == FS_SILENT
                           ? incident->node->step
                           : incident->node->series[fs_incident_lead(incident)->series].step;
        FsTroubled *node = &g_array_index(catalogue->troubled, FsTroubled, all[i].node);
        FsIncidentEntry *entry = &g_array_index(catalogue->incidents, FsIncidentEntry, i);
        *entry = (FsIncidentEntry){
            &all[i],         node->worst,          i,      all[i].node,
            incident->start, incident->end + step, shares, incident->findings->len};
        node->worst = entry;
        g_hash_table_insert(catalogue->by_id, (void *)&all[i].id, entry);
        share_out(catalogue, incident, shares);
        shares += entry->share_count;
    }
}

static bool fill(FsCatalogue *catalogue, FsShelf *shelf, GError **error)
{
    if (!fs_settings_read(shelf, &catalogue->settings, error) ||
        (catalogue->settings.zone &&
         !fs_settings_apply(&catalogue->settings, &catalogue->options, error)) ||
        !(catalogue->overview = fs_overview_read(shelf, error)) ||
        !(catalogue->list = fs_incidents_read(shelf, error)))
        return false;
    index_metrics(catalogue);
    index_clusters(catalogue);
    if (!index_troubled(catalogue))
        return fs_shelf_damaged(shelf, "incidents", error);
    index_incidents(catalogue);
    catalogue->order = fs_catalogue_order_of(catalogue, NULL, NULL);
    return true;
}

FsCatalogue *fs_catalogue_load(FsShelf *shelf, int64_t revision, GError **error)
{
    FsCatalogue *catalogue = g_rc_box_new(FsCatalogue);
    *catalogue = (FsCatalogue){.revision = revision,
                               .metrics = g_array_new(false, false, sizeof(FsMetricEntry)),
                               .metric_places = g_hash_table_new(g_str_hash, g_str_equal),
                               .clusters = g_array_new(false, false, sizeof(FsClusterEntry)),
                               .troubled = g_array_new(false, false, sizeof(FsTroubled)),
                               .troubled_places = g_hash_table_new(g_str_hash, g_str_equal),
                               .incidents = g_array_new(false, false, sizeof(FsIncidentEntry)),
                               .by_id = g_hash_table_new(g_int64_hash, g_int64_equal),
                               .lock = PTHREAD_MUTEX_INITIALIZER,
                               .search_texts = g_ptr_array_new_with_free_func(g_free)};
    g_array_set_clear_func(catalogue->troubled, troubled_clear);
    if (!fill(catalogue, shelf, error))
        g_clear_pointer(&catalogue, fs_catalogue_release);
    return catalogue;
}

static void catalogue_clear(void *data)
{
    FsCatalogue *catalogue = data;
    g_ptr_array_unref(catalogue->search_texts);
    fs_node_order_free(catalogue->order);
    g_free(catalogue->shares);
    g_hash_table_unref(catalogue->by_id);
    g_array_unref(catalogue->incidents);
    g_hash_table_unref(catalogue->troubled_places);
    g_array_unref(catalogue->troubled);
    g_array_unref(catalogue->clusters);
    g_hash_table_unref(catalogue->metric_places);
    g_array_unref(catalogue->metrics);
    fs_incident_list_free(catalogue->list);
    fs_overview_free(catalogue->overview);
    g_clear_pointer(&catalogue->options.scoring.zone, g_time_zone_unref);
    fs_settings_clear(&catalogue->settings);
}

void fs_catalogue_release(FsCatalogue *catalogue)
{
    g_rc_box_release_full(catalogue, catalogue_clear);
}

FsNodeOrder *fs_catalogue_order_of(const FsCatalogue *catalogue, const char *datacenter,
                                   const char *cluster)
{
    g_autoptr(GArray) chosen = g_array_new(false, false, sizeof(size_t));
    for (size_t i = 0; i < catalogue->overview->partitions->len; i++) {
        const FsPartition *partition = fs_overview_partition(catalogue->overview, i);
        if (fs_place_matches(datacenter, cluster, partition->datacenter, partition->cluster))
            g_array_append_val(chosen, i);
    }
    return fs_node_order_new(catalogue->overview, chosen, catalogue->troubled_places);
}

static char *search_text(const FsIncident *incident)
{
    const FsNodeRecord *node = incident->node;
    g_autofree char *sentence = fs_incident_sentence(incident);
    g_autoptr(GString) words = g_string_new(NULL);
    g_string_printf(words, "%s %s %s %s", node->name, node->datacenter, node->cluster, sentence);
    for (size_t i = 0; i < incident->findings->len && incident->pattern != FS_SILENT; i++)
        g_string_append(
            g_string_append_c(words, ' '),
            node->series[((const FsFinding *)incident->findings->pdata[i])->series].metric);
    return fs_text_folded(words->str);
}

const char *const *fs_catalogue_search_texts(FsCatalogue *catalogue)
{
    const GArray *incidents = catalogue->list->incidents;
    pthread_mutex_lock(&catalogue->lock);
    for (size_t i = catalogue->search_texts->len; i < incidents->len; i++)
        g_ptr_array_add(catalogue->search_texts,
                        search_text(&g_array_index(incidents, FsStoredIncident, i).incident));
    pthread_mutex_unlock(&catalogue->lock);
    return (const char *const *)catalogue->search_texts->pdata;
}
