#include "base/error.h"
#include "cli/storing.h"
#include "jetstream/address.h"
#include "live/intake.h"

static const FsCommandHelp help = {
    .arguments = "SOURCE... --db FILE",
    .summary = "Scores the sources and adds them to a store, which it creates if need be.\n"
               "They may be newer or older than what it holds, or the same again.",
    .examples = "  forestall import exports/ --db fleet.db\n"
                "  forestall import today.csv --db fleet.db && forestall serve --db fleet.db\n",
};

bool fs_command_import(int argc, char **argv, GError **error)
{
    g_autofree char *place = NULL;
    const GOptionEntry own[] = {
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &place, "The store", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    g_auto(FsScoringSetup) setup = {.stores = true};
    if (!fs_setup_parse(&setup, &help, own, argc, argv, error))
        return false;
    if (!place)
        return fs_fail(error, FS_ERROR_USAGE, "name the store with --db");
    g_autoptr(FsShelf) shelf = fs_storing_open(&setup, place, FS_SHELF_CREATE, error);
    g_autoptr(FsInput) input = shelf ? fs_storing_open_input(&setup, error) : NULL;
    /* The nodes that a server has yet to store must not seem to have stopped. */
    g_auto(FsLag) lag = {0};
    if (fs_is_jetstream(place))
        setup.scan.live = fs_lag_import(&lag);
    return input && (fs_is_jetstream(place) || fs_intake_all(shelf, error)) &&
           fs_storing_import(&setup, input, shelf, stdout, error);
}
