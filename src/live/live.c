#include "live/live.h"

#include <math.h>
#include <pthread.h>

#include "base/error.h"
#include "live/follower.h"
#include "live/intake.h"
#include "pipeline/expire.h"

/* An import takes about as long for one new sample of each series as for hundreds. So after each
 * comes a rest of some times its length, and a longer one while old samples are being sent. */
enum {
    REST_OVER_WORK = 3,
    BACKFILL_REST_OVER_WORK = 20,
    BACKFILL_AGE = 5 * FS_MINUTE,
    BACKFILL_SECONDS = 30,
    BATCH = 32000000
};
enum { LONGEST_RETRY = 60 };

#define NAP 0.1
#define SHORTEST_REST 0.5
#define LULL 1.0

/* A source of samples, with its thread. */
typedef struct {
    FsLive *live;
    FsFollower *follower; /* NULL for the inbox */
    FsShelf *shelf;
    pthread_t thread;
    int failures; /* in a row */
    char *problem;
    double rests_until;
} Feed;

struct FsLive {
    FsLiveOptions options;
    FsPullOptions pull;
    FsReceiver *receiver;
    FsInboxReader *reader;
    size_t count;
    Feed *feeds; /* the inbox comes first */
    bool is_started;
    int64_t expired_before;
    double expiry_rests_until;
    atomic_bool is_stopping;
    _Atomic uint64_t stored;
    pthread_mutex_t importing;
    pthread_mutex_t lock; /* over the next, and the feeds' problems */
    FsLiveHealth health;
};

static double steady_seconds(void)
{
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

static double wall_seconds(void)
{
    return (double)g_get_real_time() / G_USEC_PER_SEC;
}

FsLive *fs_live_new(const FsLiveOptions *options)
{
    FsLive *live = g_new(FsLive, 1);
    g_autofree char *folder = fs_inbox_folder(options->receiving.store);
    size_t count = 1 + (options->urls ? g_strv_length((char **)options->urls) : 0);
    *live = (FsLive){*options,
                     *options->pull,
                     fs_receiver_new(&options->receiving),
                     fs_inbox_reader_new(folder),
                     count,
                     g_new0(Feed, count),
                     .importing = PTHREAD_MUTEX_INITIALIZER,
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .health.servers = count - 1};
    return live;
}

static void note_outcome(Feed *feed, const GError *error, bool is_import, double seconds)
{
    FsLive *live = feed->live;
    const char *source = feed->follower ? fs_follower_origin(feed->follower) : "remote write";
    g_autofree char *sentence =
        error ? g_strdup_printf("Samples from %s are held up, and will be caught up with: %s",
                                source, error->message)
              : g_strdup_printf("Samples from %s arrive again.", source);
    if ((error != NULL) != (feed->failures > 0) && !live->is_stopping)
        live->pull.tell(sentence);
    feed->failures = error ? MIN(feed->failures + 1, 16) : 0;
    feed->rests_until = steady_seconds() +
                        MAX(error ? MIN(1 << (feed->failures - 1), LONGEST_RETRY) : SHORTEST_REST,
                            REST_OVER_WORK * seconds);
    pthread_mutex_lock(&live->lock);
    g_free(feed->problem);
    feed->problem = error ? g_steal_pointer(&sentence) : NULL;
    FsLiveHealth *health = &live->health;
    ++*(!error ? &health->imports : is_import ? &health->failed_imports : &health->failed_pulls);
    health->import_seconds = error ? health->import_seconds : seconds;
    health->stored_at = error ? health->stored_at : (int64_t)wall_seconds();
    pthread_mutex_unlock(&live->lock);
}

static bool store_inbox(FsLive *live, GError **error)
{
    uint64_t received = fs_receiver_counts(live->receiver).samples;
    FsInboxPlace place;
    bool done = true;
    for (bool is_all = false; done && !is_all;) {
        pthread_mutex_lock(&live->importing);
        done = fs_intake_inbox(live->feeds[0].shelf, live->reader, live->options.receiving.scan,
                               &place, &is_all, error);
        pthread_mutex_unlock(&live->importing);
        if (done)
            fs_receiver_trim(live->receiver, place.segment);
    }
    if (done)
        live->stored = received;
    return done;
}

/* Whole days go, so there is work once a day. */
static void expire_if_due(FsLive *live)
{
    const FsReceiverOptions *options = &live->options.receiving;
    int64_t before = fs_floor_div((int64_t)wall_seconds() - options->retention, FS_DAY) * FS_DAY;
    if (!options->retention || before == live->expired_before ||
        steady_seconds() < live->expiry_rests_until)
        return;
    g_autoptr(GError) error = NULL;
    bool is_done = false;
    double start = steady_seconds();
    pthread_mutex_lock(&live->importing);
    fs_expire_some(live->feeds[0].shelf, options->scan, before, &is_done, &error);
    pthread_mutex_unlock(&live->importing);
    live->expired_before = is_done ? before : live->expired_before;
    live->expiry_rests_until = error ? start + FS_HOUR : 2 * steady_seconds() - start;
    if (error) {
        g_autofree char *sentence =
            g_strconcat("Samples past the retention stay for another hour: ", error->message, NULL);
        live->pull.tell(sentence);
    }
}

static void *empty_inbox(void *data)
{
    Feed *feed = data;
    FsLive *live = feed->live;
    double busy_at = 0, waiting_from = 0, work = 0;
    for (uint64_t seen = 0; !live->is_stopping; g_usleep((gulong)(NAP * G_USEC_PER_SEC))) {
        expire_if_due(live);
        FsReceived received = fs_receiver_counts(live->receiver);
        double now = steady_seconds();
        busy_at = received.samples > seen ? now : busy_at;
        seen = received.samples;
        waiting_from = seen == live->stored ? now : waiting_from;
        bool is_backfill =
            wall_seconds() - (double)received.newest > BACKFILL_AGE && now - busy_at < LULL &&
            now - waiting_from < MAX(BACKFILL_SECONDS, BACKFILL_REST_OVER_WORK * work);
        bool is_large = seen - live->stored >= BATCH && feed->failures == 0;
        if (seen == live->stored || (!is_large && (now < feed->rests_until || is_backfill)))
            continue;
        g_autoptr(GError) error = NULL;
        store_inbox(live, &error);
        waiting_from = steady_seconds();
        note_outcome(feed, error, true, work = waiting_from - now);
    }
    return NULL;
}

static bool pull(Feed *feed, FsProgress *progress, GError **error)
{
    FsLive *live = feed->live;
    g_autoptr(GError) cause = NULL;
    FsGathering *gathering =
        fs_follower_fetch(feed->follower, (int64_t)wall_seconds(), progress, &cause);
    double start = steady_seconds();
    if (gathering) {
        pthread_mutex_lock(&live->importing);
        start = steady_seconds();
        fs_follower_store(feed->follower, gathering, progress, &cause);
        pthread_mutex_unlock(&live->importing);
    }
    if (cause && error) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    /* History takes longer than what follows it, and says nothing of that. */
    note_outcome(feed, cause, gathering, progress ? 0 : steady_seconds() - start);
    return true;
}

static void *follow(void *data)
{
    Feed *feed = data;
    for (; !feed->live->is_stopping; g_usleep((gulong)(NAP * G_USEC_PER_SEC)))
        if (steady_seconds() >= feed->rests_until &&
            wall_seconds() >= fs_follower_due(feed->follower))
            pull(feed, NULL, NULL);
    return NULL;
}

bool fs_live_load(FsLive *live, GError **error)
{
    const FsReceiverOptions *receiving = &live->options.receiving;
    g_autofree char *folder = fs_inbox_folder(receiving->store);
    g_autoptr(FsProgress) progress = fs_progress_new();
    live->pull.stop = receiving->scan->cancelled;
    for (size_t i = 0; i < live->count; i++) {
        Feed *feed = &live->feeds[i];
        feed->live = live;
        feed->shelf = fs_shelf_open(receiving->store, FS_SHELF_REOPEN, error);
        if (!feed->shelf)
            return false;
        if (i == 0 && g_file_test(folder, G_FILE_TEST_IS_DIR) && !store_inbox(live, error))
            return false;
        if (i == 0)
            continue;
        feed->follower = fs_follower_new(live->options.urls[i - 1], &live->pull, receiving->scan,
                                         live->options.from, feed->shelf);
        if (!pull(feed, progress, fs_follower_is_known(feed->follower) ? NULL : error))
            return false;
    }
    return true;
}

void fs_live_start(FsLive *live)
{
    live->is_started = true;
    live->pull.stop = &live->is_stopping;
    for (size_t i = 0; i < live->count; i++)
        if (pthread_create(&live->feeds[i].thread, NULL, i ? follow : empty_inbox,
                           &live->feeds[i]) != 0)
            g_error("cannot start a thread");
}

void fs_live_free(FsLive *live)
{
    if (!live)
        return;
    live->is_stopping = true;
    for (size_t i = 0; i < live->count && live->is_started; i++)
        pthread_join(live->feeds[i].thread, NULL);
    g_autofree char *folder = fs_inbox_folder(live->options.receiving.store);
    g_autoptr(GError) error = NULL;
    bool is_spent =
        live->is_started && g_file_test(folder, G_FILE_TEST_IS_DIR) && store_inbox(live, &error);
    if (error) {
        g_autofree char *sentence = g_strdup_printf(
            "The latest samples stay in %s, for the next start: %s", folder, error->message);
        live->pull.tell(sentence);
    }
    fs_receiver_free(live->receiver, is_spent);
    for (Feed *feed = live->feeds; feed < live->feeds + live->count; feed++) {
        g_clear_pointer(&feed->follower, fs_follower_free);
        fs_shelf_close(feed->shelf);
        g_free(feed->problem);
    }
    fs_inbox_reader_free(live->reader);
    g_free(live->feeds);
    g_free(live);
}

bool fs_live_receive(FsLive *live, const void *body, size_t size, GError **error)
{
    return fs_receiver_take(live->receiver, body, size, live->stored, error);
}

FsLiveHealth fs_live_health(FsLive *live)
{
    uint64_t stored = live->stored;
    FsReceived received = fs_receiver_counts(live->receiver);
    pthread_mutex_lock(&live->lock);
    FsLiveHealth health = live->health;
    for (size_t i = 0; i < live->count; i++) {
        health.servers_up += i > 0 && !live->feeds[i].problem;
        health.problem = health.problem ? health.problem : g_strdup(live->feeds[i].problem);
    }
    pthread_mutex_unlock(&live->lock);
    health.received = received;
    health.waiting = received.samples - stored;
    return health;
}
