#include "cli/storing.h"

#include "pipeline/import.h"
#include "pipeline/settings.h"
#include "pipeline/upgrade.h"
#include "report/report.h"
#include "report/text.h"

FsShelf *fs_storing_open(FsScoringSetup *setup, const char *place, FsShelfAccess access,
                         GError **error)
{
    g_autoptr(FsShelf) shelf = fs_shelf_open(place, access, error);
    bool upgraded = false;
    if (!shelf || !fs_upgrade(shelf, &upgraded, error))
        return NULL;
    if (upgraded)
        fprintf(stderr, "Upgraded %s to store format %d.\n", place, FS_STORE_FORMAT);
    if (!fs_settings_read(shelf, &setup->settings, error))
        return NULL;
    bool agreed =
        !setup->settings.zone ||
        (setup->scoring_given ? fs_settings_check(&setup->settings, &setup->scan, place, error)
                              : fs_settings_apply(&setup->settings, &setup->scan, error));
    return agreed ? g_steal_pointer(&shelf) : NULL;
}

FsInput *fs_storing_open_input(const FsScoringSetup *setup, GError **error)
{
    g_autoptr(FsProgress) progress = fs_progress_new();
    return fs_setup_open_input(setup, NULL, progress, error);
}

static bool import(const FsScoringSetup *setup, FsInput *input, FsShelf *shelf,
                   FsImported *imported, GError **error)
{
    g_autoptr(FsProgress) progress = fs_progress_new();
    FsScanOptions options = setup->scan;
    options.progress = progress;
    return fs_import(shelf, input, &options, imported, error);
}

bool fs_storing_import(const FsScoringSetup *setup, FsInput *input, FsShelf *shelf, FILE *out,
                       GError **error)
{
    FsImported imported;
    if (!import(setup, input, shelf, &imported, error))
        return false;
    char counts[4][FS_COUNT_TEXT_SIZE];
    fprintf(
        out,
        "New samples: %s. Nodes changed: %s. Incidents in the store: %s, %s of them critical.\n",
        fs_text_count(imported.samples, counts[0]), fs_text_count(imported.nodes, counts[1]),
        fs_text_count(imported.incidents, counts[2]), fs_text_count(imported.critical, counts[3]));
    fflush(out);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func(g_free);
    fs_input_notes(input, notes);
    fs_command_tell_all(notes);
    return true;
}
