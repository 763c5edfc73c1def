#include "live/worker.h"

#include <signal.h>

#include "base/error.h"
#include "base/parallel.h"
#include "cli/command.h"
#include "jetstream/link.h"

enum { MOST_THREADS = 1024 };

static const FsCommandHelp help = {
    .arguments = "--db nats://HOST:PORT",
    .summary = "Scores and stores a share of the samples that a cluster's servers receive.\n"
               "Start and stop as many as you like; they share the work among themselves.",
    .examples = "  forestall worker --db nats://nats-1:4222,nats-2:4222,nats-3:4222\n",
};

static atomic_bool is_stopping;

static void stop(int signal_number G_GNUC_UNUSED)
{
    is_stopping = true;
    fs_nats_lose_patience(); /* NOLINT(bugprone-signal-handler): it only sets a flag */
}

static void tell(const char *sentence)
{
    fs_command_tell("", sentence);
}

bool fs_command_worker(int argc, char **argv, GError **error)
{
    g_autofree char *place = NULL, *threads = NULL, *round = NULL;
    const GOptionEntry entries[] = {
        {"db", 0, 0, G_OPTION_ARG_FILENAME, &place, "The store", "URL"},
        {"threads", 0, 0, G_OPTION_ARG_STRING, &threads, "Threads to use (one per processor)", "N"},
        {"round-every", 0, 0, G_OPTION_ARG_STRING, &round,
         "Store calm live nodes this often (as need be)", "D"},
        G_OPTION_ENTRY_NULL,
    };
    int64_t count = fs_processors(), interval = 0;
    if (!fs_command_parse(&help, (const GOptionEntry *[]){entries, NULL}, argc, argv, error) ||
        !fs_option_count("--threads", threads, 1, MOST_THREADS, &count, error) ||
        !fs_option_duration("--round-every", round, &interval, error))
        return false;
    if (!place)
        return fs_fail(error, FS_ERROR_USAGE, "name the store with --db");
    signal(SIGPIPE, SIG_IGN);
    signal(SIGINT, stop);
    signal(SIGTERM, stop);
    return fs_work(&(FsWorkerOptions){place, (int)count, interval, tell, &is_stopping}, error);
}
