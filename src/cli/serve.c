#include <errno.h>
#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "agent/demo.h"
#include "base/error.h"
#include "cli/assets.h"
#include "cli/storing.h"
#include "simulate/csv.h"

enum { SHORTEST_TOKEN = 16, REMOVAL_TRIES = 10 };

static const FsCommandHelp help = {
    .arguments = "[SOURCE...]",
    .summary = "Serves the web workbench and its API, for the sources or a store.\n"
               "Without --db, they go into a temporary store that is removed at the end.",
    .examples = "  forestall serve --demo\n"
                "  forestall serve exports/\n"
                "  forestall serve --db fleet.db --listen 0.0.0.0:7411 --token-file token.txt\n",
};

typedef struct {
    char *db, *listen, *token_file, *certificate_file, *key_file, *web;
    GStrv hosts, journals;
    gboolean demo;
    char *token, *certificate, *key; /* what those files hold */
    char *scratch;
} Given;

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED)
{
    remove(path);
    return 0;
}

static void remove_scratch(const Given *given)
{
    /* A load that is being cut short may add a file meanwhile. */
    for (int i = 0; i < REMOVAL_TRIES && given->scratch && access(given->scratch, F_OK) == 0; i++)
        nftw(given->scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
}

static void given_clear(Given *given)
{
    remove_scratch(given);
    char *texts[] = {given->db,       given->listen, given->token_file, given->certificate_file,
                     given->key_file, given->web,    given->token,      given->certificate,
                     given->key,      given->scratch};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(given->hosts);
    g_strfreev(given->journals);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Given, given_clear)

static bool read_secrets(Given *given, GError **error)
{
    if (!given->certificate_file != !given->key_file)
        return fs_fail(error, FS_ERROR_USAGE, "--tls-cert and --tls-key go together");
    if (given->key_file &&
        !(g_file_get_contents(given->certificate_file, &given->certificate, NULL, error) &&
          g_file_get_contents(given->key_file, &given->key, NULL, error)))
        return false;
    if (!given->token_file)
        given->token = g_strdup(g_getenv("FORESTALL_TOKEN"));
    else if (!g_file_get_contents(given->token_file, &given->token, NULL, error))
        return false;
    return !given->token ||
           (strlen(g_strstrip(given->token)) >= SHORTEST_TOKEN && g_str_is_ascii(given->token) &&
            !strpbrk(given->token, "\r\n")) ||
           fs_fail(error, FS_ERROR_USAGE,
                   "a token is one line of %d ASCII characters or more; `openssl rand -hex 16` "
                   "makes one",
                   SHORTEST_TOKEN);
}

static bool parse(Given *given, FsScoringSetup *setup, int argc, char **argv, GError **error)
{
    const GOptionArg file = G_OPTION_ARG_FILENAME;
    const GOptionEntry own[] = {
        {"db", 0, 0, file, &given->db, "The store to show, and to add the sources to", "FILE"},
        {"demo", 0, 0, G_OPTION_ARG_NONE, &given->demo, "Show a simulated fleet and agent", NULL},
        {"journal", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &given->journals,
         "An agent's state file to show; may repeat", "FILE"},
        {"listen", 0, 0, file, &given->listen, "Beyond loopback, needs a token (127.0.0.1:7411)",
         "HOST:PORT"},
        {"token-file", 0, 0, file, &given->token_file, "Holds the token; or set FORESTALL_TOKEN",
         "FILE"},
        {"host", 0, 0, G_OPTION_ARG_STRING_ARRAY, &given->hosts,
         "A name that it is reached by; may repeat", "NAME"},
        {"tls-cert", 0, 0, file, &given->certificate_file, "Serve HTTPS with this PEM certificate",
         "FILE"},
        {"tls-key", 0, 0, file, &given->key_file, "And this PEM key", "FILE"},
        {"web", 0, 0, file, &given->web, "For working on the page: serve this build of it",
         "FOLDER"},
        G_OPTION_ENTRY_NULL,
    };
    if (!fs_setup_parse(setup, &help, own, argc, argv, error))
        return false;
    if (given->demo && (given->db || setup->sources))
        return fs_fail(error, FS_ERROR_USAGE, "--demo takes neither sources nor --db");
    return read_secrets(given, error);
}

/* Its own name and the one that it listens on need no --host. */
static void add_own_names(Given *given)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autofree char *listening = g_strndup(given->listen, strcspn(given->listen, ":"));
    g_strv_builder_add(names, listening);
    if (given->token)
        g_strv_builder_add(names, g_get_host_name());
    if (given->hosts)
        g_strv_builder_addv(names, (const char **)given->hosts);
    g_strfreev(given->hosts);
    given->hosts = g_strv_builder_end(names);
}

static bool write_piece(const char *text, size_t size, void *file, GError **error)
{
    return (fwrite(text, 1, size, file) == size && fflush(file) == 0) ||
           fs_fail(error, FS_ERROR_SYSTEM, "cannot write the demo fleet: %s", g_strerror(errno));
}

static bool write_demo(const char *path, GError **error)
{
    FsSimOptions fleet = fs_sim_default_options();
    g_autoptr(FsSimulation) simulation =
        fs_simulation_new(&fleet, fs_sim_default_faults(fleet.nodes));
    FILE *file = fopen(path, "we");
    if (!file)
        return fs_fail(error, FS_ERROR_SYSTEM, "cannot write %s: %s", path, g_strerror(errno));
    bool done =
        fs_sim_csv_samples(simulation, (FsSimCsvOptions){0}, (FsSimSink){write_piece, file}, error);
    fclose(file);
    return done;
}

typedef struct {
    const Given *given;
    FsScoringSetup *setup;
    const char *place;
    FsLibrary *library;
    FsAgents *agents;
    pthread_mutex_t using_store;
    atomic_bool is_cancelled;
    GError *error;
} Loading;

static bool store(Loading *loading, FsInput *input, GError **error)
{
    if (input) {
        g_autoptr(FsShelf) shelf = fs_shelf_open(loading->place, FS_SHELF_REOPEN, error);
        if (!shelf || !fs_storing_import(loading->setup, input, shelf, stderr, error))
            return false;
    }
    /* So that the first request finds the catalogue read. */
    g_auto(FsReader) reader = {0};
    if (!fs_reader_open(&reader, loading->library, error))
        return false;
    fs_library_set_loaded(loading->library);
    return true;
}

static bool load(Loading *loading, GError **error)
{
    FsScoringSetup *setup = loading->setup;
    g_autofree char *demo =
        loading->given->demo ? g_build_filename(loading->given->scratch, "demo.csv", NULL) : NULL;
    if (demo) {
        setup->sources = g_strdupv((char *[]){demo, NULL});
        FsSimOptions fleet = fs_sim_default_options();
        g_autofree char *state = g_build_filename(loading->given->scratch, "demo.db", NULL);
        if (!write_demo(demo, error) ||
            !fs_agent_demo(state, fleet.start + fleet.duration, error) ||
            !fs_agents_add(loading->agents, state, error))
            return false;
    }
    g_autoptr(FsInput) input = setup->sources ? fs_storing_open_input(setup, error) : NULL;
    if (setup->sources && !input)
        return false;
    pthread_mutex_lock(&loading->using_store);
    bool done = store(loading, input, error);
    pthread_mutex_unlock(&loading->using_store);
    if (demo)
        remove(demo);
    return done;
}

static void *load_in_thread(void *data)
{
    Loading *loading = data;
    if (!load(loading, &loading->error))
        kill(getpid(), SIGUSR1);
    return NULL;
}

/* Reading the sources may block for ever, so this waits only until the loader is out of the store,
 * and keeps it out. Closing the store then removes it if it is new. */
G_NORETURN static void cut_short(FsServer *server, Loading *loading, int signal_number)
{
    loading->is_cancelled = true;
    pthread_mutex_lock(&loading->using_store);
    fs_server_stop(server);
    fs_library_free(loading->library);
    remove_scratch(loading->given);
    _exit(128 + signal_number);
}

static sigset_t ending_signals(void)
{
    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM, SIGUSR1};
    sigset_t signals;
    sigemptyset(&signals);
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        struct sigaction action;
        /* One that nohup or the shell has switched off stays off. */
        if (sigaction(numbers[i], NULL, &action) != 0 || action.sa_handler != SIG_IGN ||
            numbers[i] != SIGHUP)
            sigaddset(&signals, numbers[i]);
    }
    return signals;
}

static bool run(FsServer *server, Loading *loading, const sigset_t *signals, GError **error)
{
    printf("Forestall is at %s\n", fs_server_url(server));
    fflush(stdout);
    pthread_t loader;
    if ((errno = pthread_create(&loader, NULL, load_in_thread, loading)) != 0)
        return fs_fail(error, FS_ERROR_SYSTEM, "cannot start a thread: %s", g_strerror(errno));
    int number;
    while ((number = sigtimedwait(signals, NULL, &(struct timespec){.tv_sec = 1})) < 0)
        fs_server_tick(server);
    if (number != SIGUSR1 && fs_library_is_loading(loading->library))
        cut_short(server, loading, number);
    pthread_join(loader, NULL);
    if (loading->error)
        g_propagate_error(error, loading->error);
    return !loading->error;
}

bool fs_command_serve(int argc, char **argv, GError **error)
{
    g_auto(Given) given = {0};
    g_auto(FsScoringSetup) setup = {.stores = true, .needs_no_source = true};
    if (!parse(&given, &setup, argc, argv, error))
        return false;
    given.listen = given.listen ? given.listen : g_strdup("127.0.0.1:7411");
    add_own_names(&given);
    sigset_t signals = ending_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);

    g_autoptr(FsAgents) agents = fs_agents_new();
    for (char **path = given.journals; path && *path; path++)
        if (!fs_agents_add(agents, *path, error))
            return false;
    g_autoptr(GArray) assets = fs_assets_load(given.web, error);
    int listener = assets ? fs_server_listen(given.listen, given.token, error) : -1;
    if (listener < 0 || !(given.scratch = g_dir_make_tmp("forestall-XXXXXX", error)))
        return false;
    g_autofree char *place =
        given.db ? g_strdup(given.db) : g_build_filename(given.scratch, "fleet.db", NULL);
    FsShelf *shelf = fs_storing_open(&setup, place, FS_SHELF_CREATE, error);
    if (!shelf)
        return false;
    g_autoptr(FsLibrary) library = fs_library_new(shelf, &setup.scan, !given.db);
    FsServerOptions options = {library,           (const FsAsset *)assets->data,
                               given.scratch,     {given.token, (const char *const *)given.hosts},
                               given.certificate, given.key,
                               FS_TIME_LIMITS,    agents};
    Loading loading = {&given, &setup, place, library, agents, PTHREAD_MUTEX_INITIALIZER,
                       false,  NULL};
    setup.scan.cancelled = &loading.is_cancelled;
    g_autoptr(FsServer) server = fs_server_start(listener, &options, error);
    return server && run(server, &loading, &signals, error);
}
