#include "base/error.h"
#include "cli/command.h"
#include "jetstream/address.h"
#include "live/intake.h"
#include "store/shelf_sqlite.h"

static const FsCommandHelp help = {
    .arguments = "--db FILE COPY",
    .summary = "Copies a store to a new file, with every sample received so far. It may be in use.",
    .examples = "  forestall backup --db fleet.db fleet-monday.db\n",
};

bool fs_command_backup(int argc, char **argv, GError **error)
{
    g_autofree char *place = NULL;
    g_auto(GStrv) copies = NULL;
    const GOptionEntry entries[] = {
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &place, "The store", "FILE"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &copies, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!fs_command_parse(&help, (const GOptionEntry *[]){entries, NULL}, argc, argv, error))
        return false;
    if (!place || !copies || copies[1])
        return fs_fail(error, FS_ERROR_USAGE,
                       "name the store with --db, and then one file for the copy");
    if (fs_is_jetstream(place))
        return fs_fail(error, FS_ERROR_USAGE,
                       "this copies a file; for a store on NATS, use `forestall export`, or `nats "
                       "account backup`");
    g_autoptr(FsShelf) shelf = fs_shelf_open(place, FS_SHELF_OPEN, error);
    return shelf && fs_intake_all(shelf, error) && fs_sqlite_shelf_copy(shelf, copies[0], error);
}
