#include "pipeline/import.h"

#include "base/error.h"
#include "base/parallel.h"
#include "fleet/peers.h"
#include "pipeline/identity.h"
#include "pipeline/loads.h"
#include "pipeline/settings.h"
#include "pipeline/update.h"
#include "store/rollups.h"

typedef struct {
    FsUpdating updating;
    FsInput *input;
    GArray *loads;
    uint64_t *samples; /* for each load */
} Loading;

static bool run_load(size_t index, void *context, GError **error)
{
    const Loading *loading = context;
    const FsLoad *load = &g_array_index(loading->loads, FsLoad, index);
    g_autoptr(GPtrArray) nodes = fs_load_nodes(loading->input, load, error);
    bool done = nodes && fs_update_nodes(&loading->updating, nodes, load->results,
                                         &loading->samples[index], error);
    fs_progress_add(loading->updating.options->progress, load->end - load->first);
    return done;
}

static char *cluster_key(const FsNodeRecord *record)
{
    return g_strdup_printf("%zu %s%s", strlen(record->datacenter), record->datacenter,
                           record->cluster);
}

/* Adds to `touched` the key of each cluster that a node has changed in, joined or left. */
static bool update_nodes(FsShelf *shelf, FsStored *stored, FsInput *input,
                         const FsScanOptions *options, GHashTable *touched, FsImported *imported,
                         GError **error)
{
    g_autoptr(GArray) loads = fs_plan_loads(input, 0, fs_input_count(input), options->threads);
    g_autofree uint64_t *samples = g_new0(uint64_t, loads->len + 1);
    fs_progress_begin(options->progress, "Scoring and storing", fs_input_count(input));
    bool done = fs_parallel_for(loads->len, options->threads, run_load,
                                &(Loading){{shelf, stored, options}, input, loads, samples}, error);
    g_autoptr(GPtrArray) updated = fs_gather_results(loads);
    for (size_t i = 0; i < updated->len; i++) {
        FsStoredNode *node = updated->pdata[i];
        const FsStoredNode *old = g_hash_table_lookup(stored->by_name, node->record->name);
        g_hash_table_add(touched, cluster_key(node->record));
        if (old)
            g_hash_table_add(touched, cluster_key(old->record));
        fs_stored_add(stored, node);
    }
    imported->nodes = updated->len;
    for (size_t i = 0; i < loads->len; i++)
        imported->samples += samples[i];
    return done;
}

/* A cluster, or as much of one as is compared at once. */
typedef struct {
    FsNodeRecord **nodes;
    size_t count;
    bool is_first;
} Part;

typedef struct {
    FsShelf *shelf;
    GArray *parts;
    int threads;
} Comparing;

static bool compare_part(size_t index, void *context, GError **error)
{
    const Comparing *comparing = context;
    Part part = g_array_index(comparing->parts, Part, index);
    g_autoptr(FsBands) bands = part.is_first ? fs_bands_new() : NULL;
    for (size_t i = 0; i < part.count; i++)
        if (!fs_profile_read(comparing->shelf, part.nodes[i], NULL, false, part.nodes[i], error))
            return false;
    fs_compare_peers(part.nodes, part.count, comparing->threads, bands);
    for (size_t i = 0; i < part.count; i++)
        fs_record_drop_profiles(part.nodes[i]);
    return !bands || fs_bands_write(comparing->shelf, part.nodes[0], bands, error);
}

static bool compare_clusters(FsShelf *shelf, FsStored *stored, const GPtrArray *records,
                             GHashTable *touched, int threads, GError **error)
{
    FsNodeRecord **nodes = (FsNodeRecord **)records->pdata;
    g_autoptr(GArray) parts = g_array_new(false, false, sizeof(Part));
    for (size_t first = 0, end; first < records->len; first = end) {
        end = first + fs_cluster_size(nodes + first, records->len - first);
        g_autofree char *key = cluster_key(nodes[first]);
        for (size_t next = first; next < end && g_hash_table_contains(touched, key);) {
            Part part = {nodes + next, 0, next == first};
            for (size_t series = 0; next < end && series < FS_MOST_COMPARED; next++, part.count++) {
                series += nodes[next]->series_count;
                ((FsStoredNode *)g_hash_table_lookup(stored->by_name, nodes[next]->name))
                    ->is_changed = true;
            }
            g_array_append_val(parts, part);
        }
    }
    return fs_parallel_for(parts->len, threads, compare_part,
                           &(Comparing){shelf, parts, MAX(threads / (int)MAX(parts->len, 1), 1)},
                           error);
}

static void count_incidents(const GArray *incidents, FsImported *imported)
{
    imported->incidents = incidents->len;
    for (size_t i = 0; i < incidents->len; i++)
        imported->critical += g_array_index(incidents, FsStoredIncident, i).incident.critical;
}

static bool rank_and_save(FsShelf *shelf, FsStored *stored, GHashTable *touched, int threads,
                          FsImported *imported, GError **error)
{
    g_autoptr(GPtrArray) records = g_ptr_array_sized_new(stored->nodes->len);
    for (size_t i = 0; i < stored->nodes->len; i++)
        g_ptr_array_add(records, ((FsStoredNode *)stored->nodes->pdata[i])->record);
    g_ptr_array_sort(records, fs_record_by_place);
    /* Ranking reorders and drops findings, so they are saved before it. */
    if (!compare_clusters(shelf, stored, records, touched, threads, error) ||
        !fs_stored_save_nodes(shelf, stored, error))
        return false;
    g_auto(FsRanking) ranking = fs_rank(g_steal_pointer(&records), FS_ALL_TIME);
    g_autoptr(GArray) incidents = fs_identify_incidents(stored, ranking.incidents);
    count_incidents(incidents, imported);
    return fs_stored_save_incidents(shelf, stored, incidents, error);
}

static bool import_within(FsShelf *shelf, FsInput *input, const FsScanOptions *options,
                          FsImported *imported, GError **error)
{
    g_autoptr(FsStored) stored = fs_stored_load(shelf, error);
    g_autoptr(GHashTable) touched = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    if (stored && stored->generation == 0)
        stored->settings = fs_settings_of(options);
    if (!stored || !fs_settings_check(&stored->settings, options, shelf->place, error) ||
        !update_nodes(shelf, stored, input, options, touched, imported, error))
        return false;
    if (fs_input_totals(input).samples == 0)
        return fs_fail(error, FS_ERROR_INPUT,
                       "the tables hold no values, or none that --metric matches");
    if (imported->nodes == 0) {
        count_incidents(stored->incidents, imported);
        return true;
    }
    return rank_and_save(shelf, stored, touched, options->threads, imported, error) &&
           shelf->to->commit(shelf, error);
}

bool fs_import(FsShelf *shelf, FsInput *input, const FsScanOptions *options, FsImported *imported,
               GError **error)
{
    *imported = (FsImported){0};
    bool done = shelf->to->begin(shelf, true, error) &&
                import_within(shelf, input, options, imported, error);
    shelf->to->abandon(shelf);
    return done;
}
