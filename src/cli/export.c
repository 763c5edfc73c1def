#include "report/export.h"
#include "base/error.h"
#include "base/parallel.h"
#include "cli/command.h"
#include "live/intake.h"

static const FsCommandHelp help = {
    .arguments = "--db FILE",
    .summary = "Writes every sample of a store to standard output, exactly, as CSV.",
    .examples = "  forestall export --db fleet.db | zstd > fleet.csv.zst\n",
};

bool fs_command_export(int argc, char **argv, GError **error)
{
    g_autofree char *place = NULL;
    const GOptionEntry entries[] = {
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &place, "The store", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    if (!fs_command_parse(&help, (const GOptionEntry *[]){entries, NULL}, argc, argv, error))
        return false;
    if (!place)
        return fs_fail(error, FS_ERROR_USAGE, "name the store with --db");
    g_autoptr(FsShelf) shelf = fs_shelf_open(place, FS_SHELF_OPEN, error);
    return shelf && fs_intake_all(shelf, error) && fs_export(shelf, fs_processors(), stdout, error);
}
