/* The input is scored in waves, as by `scan`. */
#include "pipeline/import.h"

#include "base/error.h"
#include "base/parallel.h"
#include "pipeline/loads.h"
#include "pipeline/revision.h"
#include "pipeline/settings.h"
#include "pipeline/settle.h"

#include "store/incidents.h"

typedef struct {
    FsRevision *revision;
    FsInput *input;
    GArray *loads; /* of the wave */
    _Atomic uint64_t samples;
} Import;

static bool run_load(size_t index, void *context, GError **error)
{
    Import *import = context;
    const FsLoad *load = &g_array_index(import->loads, FsLoad, index);
    if (!fs_check_not_cancelled(import->revision->updating.options, error))
        return false;
    g_autoptr(GPtrArray) nodes = fs_load_nodes(import->input, load, error);
    uint64_t samples = 0;
    bool done = nodes &&
                fs_update_nodes(&import->revision->updating, nodes, load->results, &samples, error);
    import->samples += samples;
    fs_progress_add(import->revision->updating.options->progress, load->end - load->first);
    return done;
}

static bool run_wave(Import *import, size_t first, size_t end, GError **error)
{
    int threads = import->revision->updating.options->threads;
    g_autoptr(GArray) loads = import->loads = fs_plan_loads(import->input, first, end, threads);
    bool done = fs_parallel_for(loads->len, threads, run_load, import, error);
    g_autoptr(GPtrArray) updated = fs_gather_results(loads);
    g_ptr_array_set_free_func(updated, (GDestroyNotify)fs_updated_free);
    return done && fs_revision_place(import->revision, updated, error);
}

static bool run_waves(Import *import, GError **error)
{
    size_t count = fs_input_count(import->input);
    fs_progress_begin(import->revision->updating.options->progress, "Scoring and storing", count);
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
    g_auto(FsRevision) revision = {0};
    Import import = {&revision, input, NULL, 0};
    if (!fs_revision_begin(&revision, shelf, options, error) ||
        !fs_settings_agree(shelf, options, error) || !run_waves(&import, error))
        return false;
    if (imported)
        *imported = (FsImported){.nodes = revision.nodes, .samples = import.samples};
    return fs_revision_finish(&revision, error) &&
           (!imported || count_incidents(shelf, imported, error));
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
