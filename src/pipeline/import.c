/* The input is scored in waves, as by `scan`. A partition whose nodes all change within one wave is
 * settled while their profiles are in memory; any other that is stale waits for the end. */
#include "pipeline/import.h"

#include "base/error.h"
#include "base/parallel.h"
#include "pipeline/loads.h"
#include "pipeline/rerank.h"
#include "pipeline/settings.h"
#include "pipeline/settle.h"
#include "pipeline/update.h"
#include "store/incidents.h"

typedef struct {
    FsUpdating updating;
    FsInput *input;
    FsOverview *overview;
    FsMembership *membership;
    GArray *loads; /* of the wave */
    _Atomic uint64_t samples;
    size_t nodes;
} Import;

static bool run_load(size_t index, void *context, GError **error)
{
    Import *import = context;
    const FsLoad *load = &g_array_index(import->loads, FsLoad, index);
    if (!fs_check_not_cancelled(import->updating.options, error))
        return false;
    g_autoptr(GPtrArray) nodes = fs_load_nodes(import->input, load, error);
    uint64_t samples = 0;
    bool done = nodes && fs_update_nodes(&import->updating, nodes, load->results, &samples, error);
    import->samples += samples;
    fs_progress_add(import->updating.options->progress, load->end - load->first);
    return done;
}

static bool settle_stale(const Import *import, GHashTable *at_hand, GError **error)
{
    g_autoptr(GArray) stale = fs_membership_take_stale(import->membership, at_hand);
    return fs_settle_partitions(import->updating.shelf, stale, at_hand, import->updating.options,
                                error);
}

static bool place_nodes(Import *import, const GPtrArray *updated, GError **error)
{
    g_autoptr(GHashTable) at_hand = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < updated->len; i++) {
        FsUpdated node = *(FsUpdated *)updated->pdata[i];
        node.now->arrival = node.before ? node.before->arrival : import->overview->arrivals++;
        g_hash_table_insert(at_hand, node.now->record->name, node.now);
        if (!fs_membership_note(import->membership, node.before ? node.before->record : NULL,
                                node.now->record, error))
            return false;
    }
    if (!settle_stale(import, at_hand, error))
        return false;
    for (size_t i = 0; i < updated->len; i++) {
        const FsStoredNode *node = ((FsUpdated *)updated->pdata[i])->now;
        bool waits = node->record->series[0].means;
        if (waits && !fs_stored_node_write(import->updating.shelf, node, error))
            return false;
    }
    return true;
}

static bool run_wave(Import *import, size_t first, size_t end, GError **error)
{
    int threads = import->updating.options->threads;
    g_autoptr(GArray) loads = import->loads = fs_plan_loads(import->input, first, end, threads);
    bool done = fs_parallel_for(loads->len, threads, run_load, import, error);
    g_autoptr(GPtrArray) updated = fs_gather_results(loads);
    g_ptr_array_set_free_func(updated, (GDestroyNotify)fs_updated_free);
    import->nodes += updated->len;
    return done && place_nodes(import, updated, error);
}

static bool run_waves(Import *import, GError **error)
{
    size_t count = fs_input_count(import->input);
    fs_progress_begin(import->updating.options->progress, "Scoring and storing", count);
    for (size_t first = 0, end; first < count; first = end) {
        end = fs_wave_end(import->input, first);
        if (!run_wave(import, first, end, error))
            return false;
    }
    return fs_input_totals(import->input).samples > 0 ||
           fs_fail(error, FS_ERROR_INPUT,
                   "the tables hold no values, or none that --metric matches");
}

static bool count_incidents(FsShelf *shelf, FsImported *imported, GError **error)
{
    g_autoptr(FsIncidentList) list = fs_incidents_read(shelf, error);
    for (; list && imported->incidents < list->incidents->len; imported->incidents++)
        imported->critical +=
            g_array_index(list->incidents, FsStoredIncident, imported->incidents).incident.critical;
    return list;
}

bool fs_import_within(FsShelf *shelf, FsInput *input, const FsScanOptions *options,
                      FsImported *imported, GError **error)
{
    FsHead head;
    if (!fs_head_read(shelf, &head, error) || !fs_settings_agree(shelf, options, error))
        return false;
    g_autoptr(FsOverview) overview = fs_overview_read(shelf, error);
    if (!overview)
        return false;
    g_autoptr(FsMembership) membership = fs_membership_new(shelf, overview);
    Import import = {{shelf, options}, input, overview, membership, NULL, 0, 0};
    if (!run_waves(&import, error))
        return false;
    *imported = (FsImported){.nodes = import.nodes, .samples = import.samples};
    if (import.nodes == 0)
        return count_incidents(shelf, imported, error);
    return settle_stale(&import, NULL, error) &&
           fs_membership_finish(membership, overview, error) && fs_rerank(shelf, overview, error) &&
           count_incidents(shelf, imported, error) && fs_head_revise(shelf, head.generation, error);
}

bool fs_import(FsShelf *shelf, FsInput *input, const FsScanOptions *options, FsImported *imported,
               GError **error)
{
    *imported = (FsImported){0};
    bool done = shelf->to->begin(shelf, true, error) &&
                fs_import_within(shelf, input, options, imported, error) &&
                (imported->nodes == 0 || shelf->to->commit(shelf, error));
    shelf->to->abandon(shelf);
    return done;
}
