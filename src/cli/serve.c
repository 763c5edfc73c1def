#include <errno.h>
#include <ftw.h>
#include <pthread.h>
#include <signal.h>
#include <unistd.h>

#include "base/error.h"
#include "cli/assets.h"
#include "cli/demo.h"
#include "cli/serve_options.h"
#include "cli/storing.h"
#include "jetstream/link.h"
#include "server/pager.h"

enum { REMOVAL_TRIES = 10 };

/* A private folder. */
typedef char Scratch;

static int remove_entry(const char *path, const struct stat *status G_GNUC_UNUSED,
                        int type G_GNUC_UNUSED, struct FTW *walk G_GNUC_UNUSED)
{
    remove(path);
    return 0;
}

static void scratch_free(Scratch *scratch)
{
    /* A load that is being cut short may add a file meanwhile. */
    for (int i = 0; i < REMOVAL_TRIES && access(scratch, F_OK) == 0; i++)
        nftw(scratch, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    g_free(scratch);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Scratch, scratch_free)

typedef struct {
    FsServeOptions *given;
    const FsServerOptions *serving;
    const char *place, *url;
    FsPager *pager;
    pthread_mutex_t using_store;
    atomic_bool is_cancelled;
    GError *error;
} Loading;

static bool store(Loading *loading, FsInput *input, GError **error)
{
    const FsServeOptions *given = loading->given;
    const FsServerOptions *serving = loading->serving;
    if (input) {
        g_autoptr(FsShelf) shelf = fs_shelf_open(loading->place, FS_SHELF_REOPEN, error);
        if (!shelf || !fs_storing_import(&given->setup, input, shelf, stderr, error))
            return false;
    }
    /* So that the first request finds the catalogue read. */
    g_auto(FsReader) reader = {0};
    if (!fs_live_load(serving->live, error) || !fs_reader_open(&reader, serving->library, error))
        return false;
    FsPagerOptions paging = {serving->library, serving->live, serving->notifier,
                             given->public_url ? given->public_url : loading->url,
                             given->alerts_on_warnings};
    if ((given->notify.alertmanagers || given->notify.webhooks) &&
        !(loading->pager = fs_pager_start(&paging, error)))
        return false;
    fs_live_start(serving->live);
    fs_library_set_loaded(serving->library);
    return true;
}

static bool load(Loading *loading, GError **error)
{
    FsScoringSetup *setup = &loading->given->setup;
    g_autofree char *demo = NULL;
    if (loading->given->demo) {
        if (!(demo = fs_demo_write(loading->serving->scratch, loading->serving->agents, error)))
            return false;
        setup->sources = g_strdupv((char *[]){demo, NULL});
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
    fs_pager_stop(loading->pager);
    fs_live_free(loading->serving->live);
    fs_library_free(loading->serving->library);
    scratch_free((Scratch *)loading->serving->scratch);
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
    loading->url = fs_server_url(server);
    printf("Forestall is at %s\n", loading->url);
    fflush(stdout);
    pthread_t loader;
    if ((errno = pthread_create(&loader, NULL, load_in_thread, loading)) != 0)
        return fs_fail(error, FS_ERROR_SYSTEM, "cannot start a thread: %s", g_strerror(errno));
    int number;
    while ((number = sigtimedwait(signals, NULL, &(struct timespec){.tv_sec = 1})) < 0)
        fs_server_tick(server);
    fs_nats_lose_patience();
    if (number != SIGUSR1 && fs_library_is_loading(loading->serving->library))
        cut_short(server, loading, number);
    pthread_join(loader, NULL);
    fs_pager_stop(loading->pager);
    /* The last samples are yet to be stored. They are safe in the inbox if a second signal ends
     * that. */
    if (loading->given->db)
        pthread_sigmask(SIG_UNBLOCK, signals, NULL);
    if (loading->error)
        g_propagate_error(error, loading->error);
    return !loading->error;
}

bool fs_command_serve(int argc, char **argv, GError **error)
{
    g_auto(FsServeOptions) given = {0};
    if (!fs_serve_options_parse(&given, argc, argv, error))
        return false;
    FsScoringSetup *setup = &given.setup;
    sigset_t signals = ending_signals();
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);

    g_autoptr(GArray) assets = fs_assets_load(given.web, error);
    int listener = assets ? fs_server_listen(given.listen, given.token, error) : -1;
    g_autoptr(Scratch) scratch = listener < 0 ? NULL : g_dir_make_tmp("forestall-XXXXXX", error);
    if (!scratch)
        return false;
    g_autofree char *place =
        given.db ? g_strdup(given.db) : g_build_filename(scratch, "fleet.db", NULL);
    g_autofree char *copies = fs_is_jetstream(place) ? g_build_filename(scratch, "agents", NULL)
                                                     : g_strconcat(place, "-agents", NULL);
    g_autoptr(FsAgents) agents = fs_agents_new(copies);
    for (char **path = given.journals; path && *path; path++)
        if (!fs_agents_add(agents, *path, error))
            return false;
    FsShelf *shelf = fs_storing_open(setup, place, FS_SHELF_CREATE, error);
    if (!shelf)
        return false;
    Loading loading = {.given = &given, .place = place, .using_store = PTHREAD_MUTEX_INITIALIZER};
    setup->scan.cancelled = &loading.is_cancelled;
    g_autoptr(FsLibrary) library = fs_library_new(shelf, &setup->scan, !given.db);
    g_autoptr(FsNotifier) notifier = fs_notifier_start(&given.notify);
    FsReceiverOptions receiving = {
        place,          &setup->scan, &setup->pull.labels, setup->pull.metrics, given.most_series,
        given.retention};
    g_autoptr(FsLive) live = fs_live_new(&(FsLiveOptions){
        receiving, given.round_interval, given.notify.alertmanagers || given.notify.webhooks,
        given.alerts_on_warnings, setup->urls, &setup->pull, setup->pull_from});
    setup->scan.live = fs_live_import(live);
    FsServerOptions options = {.library = library,
                               .assets = (const FsAsset *)assets->data,
                               .scratch = scratch,
                               .guard = {given.token, (const char *const *)given.hosts},
                               .certificate = given.certificate,
                               .key = given.key,
                               .limits = FS_TIME_LIMITS,
                               .agents = agents,
                               .live = live,
                               .notifier = notifier};
    loading.serving = &options;
    g_autoptr(FsServer) server = fs_server_start(listener, &options, error);
    return server && run(server, &loading, &signals, error);
}
