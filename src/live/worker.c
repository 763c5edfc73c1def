#include "live/worker.h"

#include <pthread.h>

#include "base/error.h"
#include "jetstream/roll.h"
#include "live/shards.h"
#include "pipeline/settings.h"
#include "store/ledger_sweep.h"

enum { NAP_US = 200000, SWEEP_SECONDS = 2, LONGEST_RETRY = 30 };

typedef struct {
    FsPending *pending;
    FsRounds *rounds; /* NULL unless the shard is this worker's */
    bool is_untrimmed;
    int failures; /* in a row */
    int64_t rests_until;
} Shard;

typedef struct {
    const FsWorkerOptions *options;
    FsShelf *shelf;
    FsRoll *roll;
    FsSettings settings;
    FsScanOptions scan;
    FsPresence own, others; /* the second sums up the servers' wishes and the workers' clocks */
    size_t count, held;
    Shard *shards;
    atomic_bool sweeps;
    bool is_held_up;
} Worker;

static void let_go(Shard *shard)
{
    fs_rounds_free(shard->rounds);
    fs_pending_free(shard->pending);
    *shard = (Shard){0};
}

static bool take_up(Worker *worker, size_t number, GError **error)
{
    Shard *shard = &worker->shards[number];
    FsRoundOptions options = {&worker->scan, worker->options->round_interval, number};
    g_autoptr(FsPending) pending = fs_pending_new();
    shard->rounds = fs_rounds_new(worker->shelf, pending, &options, error);
    shard->pending = shard->rounds ? g_steal_pointer(&pending) : NULL;
    shard->is_untrimmed = true;
    return shard->rounds;
}

static bool turn_shard(Worker *worker, size_t number, bool *is_busy, GError **error)
{
    Shard *shard = &worker->shards[number];
    if (!shard->rounds && !take_up(worker, number, error))
        return false;
    uint64_t pending = 0;
    for (size_t i = 0; i < worker->count; i++)
        pending +=
            i != number && worker->shards[i].pending ? worker->shards[i].pending->samples : 0;
    FsTurn turn = {.has_arrivals = true,
                   .is_watched = worker->others.is_watched,
                   .wants_warnings = worker->others.wants_warnings,
                   .fleet_newest = worker->others.newest,
                   .siblings = worker->held - 1,
                   .siblings_pending = pending};
    bool done = fs_rounds_turn(shard->rounds, &turn, error);
    worker->own.imports += done && turn.seconds > 0;
    *is_busy |= done && turn.is_busy;
    shard->is_untrimmed |= turn.has_ended;
    if (!done || !shard->is_untrimmed)
        return done;
    const FsNats *link = fs_shelf_link(worker->shelf);
    g_autofree char *stream = fs_shard_stream(link, number);
    shard->is_untrimmed = !fs_stream_delete_through(
        link, stream, (uint64_t)fs_rounds_place(shard->rounds).offset, error);
    return !shard->is_untrimmed;
}

/* Losing to another writer now and then is no news. */
static void note_outcome(Worker *worker, Shard *shard, const GError *error)
{
    shard->failures = error ? MIN(shard->failures + 1, 16) : 0;
    bool is_held_up = error && !*worker->options->stop &&
                      (!g_error_matches(error, FS_ERROR, FS_ERROR_BUSY) || shard->failures > 2);
    if (error)
        shard->rests_until = g_get_monotonic_time() + MIN(NAP_US * ((int64_t)1 << shard->failures),
                                                          LONGEST_RETRY * G_USEC_PER_SEC);
    worker->own.failed_imports += is_held_up;
    if (is_held_up && !worker->is_held_up) {
        g_autofree char *sentence =
            g_strconcat("Samples are held up, and will be caught up with: ", error->message, NULL);
        worker->options->tell(sentence);
    }
    worker->is_held_up |= is_held_up;
}

/* Without a call, it goes on as it was. */
static void deal(Worker *worker, bool *owns)
{
    g_autoptr(GArray) call = fs_roll_call(worker->roll);
    if (call->len == 0)
        return;
    worker->others = fs_roll_sum(call);
    g_autofree uint64_t *owners = g_new(uint64_t, worker->count);
    fs_roll_deal(call, owners, worker->count);
    size_t held = 0;
    for (size_t i = 0; i < worker->count; i++) {
        held += owns[i] = owners[i] == fs_roll_id(worker->roll);
        if (!owns[i])
            let_go(&worker->shards[i]);
    }
    worker->sweeps = owns[0];
    if (held != worker->held) {
        g_autofree char *sentence =
            g_strdup_printf("This worker has %zu of the %zu shards.", held, worker->count);
        worker->options->tell(sentence);
    }
    worker->held = held;
}

/* The first samples bring a new store its settings. */
static void read_settings(Worker *worker)
{
    FsShelf *shelf = worker->shelf;
    g_autoptr(GError) error = NULL;
    if (shelf->to->begin(shelf, false, &error) &&
        fs_settings_read(shelf, &worker->settings, &error) && worker->settings.zone)
        fs_settings_apply(&worker->settings, &worker->scan, &error);
    shelf->to->abandon(shelf);
    if (!worker->scan.scoring.zone) {
        fs_settings_clear(&worker->settings);
        worker->settings = (FsSettings){0};
    }
    note_outcome(worker, &worker->shards[0], error);
}

static bool turn_all(Worker *worker, const bool *owns)
{
    bool is_busy = false, has_failures = false;
    worker->own.waiting = 0;
    for (size_t i = 0; i < worker->count && !*worker->options->stop; i++) {
        Shard *shard = &worker->shards[i];
        g_autoptr(GError) error = NULL;
        if (owns[i] && g_get_monotonic_time() >= shard->rests_until) {
            turn_shard(worker, i, &is_busy, &error);
            note_outcome(worker, shard, error);
        }
        has_failures |= shard->failures > 0;
        if (shard->pending) {
            worker->own.newest = MAX(worker->own.newest, fs_time_seconds(shard->pending->newest));
            worker->own.waiting += shard->pending->samples;
        }
    }
    if (worker->is_held_up && !has_failures)
        worker->options->tell("Samples are stored again.");
    worker->is_held_up &= has_failures;
    fs_roll_update(worker->roll, worker->own);
    return is_busy;
}

static void *sweep(void *data)
{
    Worker *worker = data;
    for (int64_t due = 0; !*worker->options->stop; g_usleep(NAP_US)) {
        if (!worker->sweeps || g_get_monotonic_time() < due)
            continue;
        fs_ledger_sweep(fs_shelf_link(worker->shelf), INT64_MAX, NULL);
        due = g_get_monotonic_time() + SWEEP_SECONDS * G_USEC_PER_SEC;
    }
    return NULL;
}

bool fs_work(const FsWorkerOptions *options, GError **error)
{
    if (!fs_is_jetstream(options->place))
        return fs_fail(error, FS_ERROR_USAGE,
                       "a worker takes --db nats://HOST:PORT; a store in a file needs none");
    g_autoptr(FsShelf) shelf = fs_shelf_open(options->place, FS_SHELF_CREATE, error);
    Worker worker = {options, shelf, .own.is_worker = true,
                     .scan = {.threads = options->threads,
                              .from = FS_ALL_TIME,
                              .scoring.grid.until = INT64_MAX,
                              .cancelled = options->stop}};
    if (!shelf || !fs_shards_make(shelf, error) ||
        !(worker.roll = fs_roll_join(fs_shelf_link(shelf), worker.own, error)))
        return false;
    worker.count = fs_shelf_shards(shelf);
    worker.shards = g_new0(Shard, worker.count);
    g_autofree bool *owns = g_new0(bool, worker.count);
    pthread_t sweeper;
    if (pthread_create(&sweeper, NULL, sweep, &worker) != 0)
        g_error("cannot start a thread");
    while (!*options->stop) {
        deal(&worker, owns);
        if (!worker.settings.zone)
            read_settings(&worker);
        if (!worker.settings.zone || !turn_all(&worker, owns))
            g_usleep(NAP_US);
    }
    fs_roll_leave(worker.roll);
    pthread_join(sweeper, NULL);
    for (size_t i = 0; i < worker.count; i++)
        let_go(&worker.shards[i]);
    g_free(worker.shards);
    g_clear_pointer(&worker.scan.scoring.zone, g_time_zone_unref);
    fs_settings_clear(&worker.settings);
    return true;
}
