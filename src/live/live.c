#include "live/live.h"

#include <math.h>
#include <pthread.h>

#include "base/error.h"
#include "jetstream/roll.h"
#include "live/follower.h"
#include "live/intake.h"
#include "live/rounds.h"
#include "live/shards.h"
#include "pipeline/expire.h"

enum { LONGEST_RETRY = 60, WATCHED_SECONDS = 15, BOOKMARK_SECONDS = FS_MINUTE };

/* How far a worker may let the store fall behind. */
enum { MOST_SHARED_LAG = 75 * FS_MINUTE };

/* A writer that waits for the store tries again every tenth of a second, so a nap lets it in. */
#define NAP 0.2
#define LONGEST_WAKING 1.0
#define SHORTEST_REST 0.5

/* A source of samples, with its thread. */
typedef struct {
    FsLive *live;
    FsFollower *follower; /* NULL for the inbox */
    FsShelf *shelf;
    pthread_t thread;
    int failures; /* in a row */
    char *problem;
    double rests_until;
    FsBookmark passed_on;
} Feed;

/* What had been written to the inbox at some moment. */
typedef struct {
    uint64_t samples;
    FsBookmark *bookmarks; /* for each feed */
} Mark;

struct FsLive {
    FsLiveOptions options;
    FsPullOptions pull;
    FsReceiver *receiver;
    FsPending *pending;
    FsLag lag;
    FsRounds *rounds; /* for a file */
    FsRoll *roll;     /* for a cluster */
    _Atomic uint64_t paging_id;
    size_t count;
    Feed *feeds; /* the inbox comes first */
    bool is_started;
    int64_t expired_before;
    double expiry_rests_until;
    atomic_bool is_stopping;
    _Atomic uint64_t stored;
    _Atomic double watched_until;
    pthread_mutex_t lock; /* over the next, and the feeds' problems and bookmarks */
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
    FsPending *pending = fs_pending_new();
    size_t count = 1 + (options->urls ? g_strv_length((char **)options->urls) : 0);
    *live = (FsLive){*options,
                     *options->pull,
                     fs_receiver_new(&options->receiving, pending),
                     pending,
                     {.pending = pending},

                     .count = count,
                     .feeds = g_new0(Feed, count),
                     .lock = PTHREAD_MUTEX_INITIALIZER,
                     .health.servers = count - 1};
    return live;
}

static void note_outcome(Feed *feed, const GError *error)
{
    FsLive *live = feed->live;
    const char *source = feed->follower    ? fs_follower_origin(feed->follower)
                         : live->count > 1 ? "the inbox"
                                           : "remote write";
    g_autofree char *sentence =
        error ? g_strdup_printf("Samples from %s are held up, and will be caught up with: %s",
                                source, error->message)
              : g_strdup_printf("Samples from %s arrive again.", source);
    if ((error != NULL) != (feed->failures > 0) && !live->is_stopping)
        live->pull.tell(sentence);
    feed->failures = error ? MIN(feed->failures + 1, 16) : 0;
    feed->rests_until = steady_seconds() + (error ? MIN(1 << (feed->failures - 1), LONGEST_RETRY)
                                            : feed->follower ? SHORTEST_REST
                                                             : 0);
    pthread_mutex_lock(&live->lock);
    g_free(feed->problem);
    feed->problem = error ? g_steal_pointer(&sentence) : NULL;
    feed->passed_on = feed->follower ? fs_follower_bookmark(feed->follower) : feed->passed_on;
    *(feed->follower ? &live->health.failed_pulls : &live->health.failed_imports) += error != NULL;
    pthread_mutex_unlock(&live->lock);
}

static void note_import(FsLive *live, double seconds)
{
    pthread_mutex_lock(&live->lock);
    live->health.imports += seconds > 0;
    live->health.import_seconds = seconds > 0 ? seconds : live->health.import_seconds;
    live->health.newest = fs_time_seconds(live->pending->newest);
    pthread_mutex_unlock(&live->lock);
}

static void mark_clear(Mark *mark)
{
    g_free(mark->bookmarks);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Mark, mark_clear)

static Mark mark_now(FsLive *live)
{
    Mark mark = {0, g_new0(FsBookmark, live->count)};
    pthread_mutex_lock(&live->lock);
    for (size_t i = 0; i < live->count; i++)
        mark.bookmarks[i] = live->feeds[i].passed_on;
    pthread_mutex_unlock(&live->lock);
    mark.samples = fs_receiver_counts(live->receiver).written;
    return mark;
}

static void mark_copy(const FsLive *live, Mark *to, const Mark *from)
{
    to->samples = from->samples;
    memcpy(to->bookmarks, from->bookmarks, live->count * sizeof(FsBookmark));
}

/* All of that mark is in the store, or as safe as if it were. */
static bool write_bookmarks(FsLive *live, const Mark *mark, GError **error)
{
    if (live->count == 1 || !live->is_started)
        return true;
    FsShelf *shelf = live->feeds[0].shelf;
    bool done = shelf->to->begin(shelf, true, error);
    for (size_t i = 1; done && i < live->count; i++)
        done =
            !mark->bookmarks[i].step ||
            fs_follower_write_bookmark(live->feeds[i].follower, shelf, mark->bookmarks[i], error);
    done = done && shelf->to->commit(shelf, error);
    shelf->to->abandon(shelf);
    return done;
}

/* The store has the inbox up to that place, and with it all of that mark. */
static bool write_mark(FsLive *live, FsInboxPlace place, const Mark *mark, GError **error)
{
    fs_receiver_trim(live->receiver, place.segment);
    live->stored = mark->samples;
    return write_bookmarks(live, mark, error);
}

static bool store_inbox(FsLive *live, GError **error)
{
    g_auto(Mark) mark = mark_now(live);
    FsShelf *shelf = live->feeds[0].shelf;
    FsInboxPlace place;
    return fs_intake_inbox(shelf, live->options.receiving.scan, error) &&
           fs_inbox_place_read(shelf, 0, &place, error) && write_mark(live, place, &mark, error);
}

/* Whole days go, so there is work once a day. */
static void expire_if_due(FsLive *live)
{
    const FsReceiverOptions *options = &live->options.receiving;
    int64_t before = fs_floor_div((int64_t)wall_seconds() - options->retention, FS_DAY) * FS_DAY;
    if (!options->retention || before == live->expired_before ||
        steady_seconds() < live->expiry_rests_until ||
        (live->rounds && fs_rounds_is_holding(live->rounds)))
        return;
    g_autoptr(GError) error = NULL;
    bool is_done = false;
    double start = steady_seconds();
    fs_expire_some(live->feeds[0].shelf, options->scan, before, &is_done, &error);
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
    g_auto(Mark) read = mark_now(live), marked = mark_now(live), stored = mark_now(live);
    uint64_t seen = 0;
    bool is_unmarked = false;
    for (double woke = 0; !live->is_stopping;) {
        expire_if_due(live);
        g_auto(Mark) now = mark_now(live);
        g_autoptr(GError) error = NULL;
        FsTurn turn = {now.samples != seen, steady_seconds() < live->watched_until,
                       live->options.wants_warnings, .seconds = 0};
        if (steady_seconds() >= feed->rests_until) {
            seen = now.samples;
            fs_rounds_turn(live->rounds, &turn, &error);
            if (turn.is_read)
                mark_copy(live, &read, &now);
            if (turn.has_begun)
                mark_copy(live, &marked, &read);
            note_import(live, error ? 0 : turn.seconds);
            if (turn.has_ended)
                mark_copy(live, &stored, &marked);
            is_unmarked |= turn.has_ended;
            bool has_written = turn.seconds > 0 || is_unmarked;
            if (is_unmarked && !error)
                is_unmarked = !write_mark(live, fs_rounds_place(live->rounds), &stored, &error);
            if (error || has_written)
                note_outcome(feed, error);
        }
        if (error || !turn.is_busy || steady_seconds() > woke + LONGEST_WAKING) {
            g_usleep((gulong)(NAP * G_USEC_PER_SEC));
            woke = steady_seconds();
        }
    }
    return NULL;
}

static FsPresence presence_of(const FsLive *live)
{
    return (FsPresence){.pages = live->options.pages,
                        .wants_warnings = live->options.wants_warnings,
                        .is_watched = steady_seconds() < live->watched_until};
}

/* Without a call, `all` stays as it is. */
static void hear_cluster(FsLive *live, FsPresence *all)
{
    g_autoptr(GArray) call = fs_roll_call(live->roll);
    *all = call->len ? fs_roll_sum(call) : *all;
}

/* Workers empty a cluster's inbox, and this only sees how they are doing. */
static void *attend_cluster(void *data)
{
    Feed *feed = data;
    FsLive *live = feed->live;
    FsPresence all = {0};
    double bookmarked = steady_seconds();
    for (; !live->is_stopping; g_usleep((gulong)(SHORTEST_REST * G_USEC_PER_SEC))) {
        fs_roll_update(live->roll, presence_of(live));
        hear_cluster(live, &all);
        expire_if_due(live);
        g_auto(Mark) mark = mark_now(live);
        g_autoptr(GError) error = NULL;
        uint64_t messages = 0;
        if (fs_shards_count_messages(feed->shelf, &messages, &error) && messages > 0 &&
            !all.is_worker)
            fs_fail(&error, FS_ERROR_SYSTEM, "no worker runs; start `forestall worker --db %s`",
                    fs_shelf_link(feed->shelf)->place);
        if (!error && steady_seconds() > bookmarked + BOOKMARK_SECONDS &&
            write_bookmarks(live, &mark, &error))
            bookmarked = steady_seconds();
        note_outcome(feed, error);
        pthread_mutex_lock(&live->lock);
        live->health.waiting = messages ? MAX(messages, all.waiting) : 0;
        live->health.imports = all.imports;
        live->health.failed_imports = all.failed_imports;
        live->health.newest = all.newest;
        live->stored = mark.samples;
        pthread_mutex_unlock(&live->lock);
    }
    return NULL;
}

static void *follow(void *data)
{
    Feed *feed = data;
    FsLive *live = feed->live;
    for (; !live->is_stopping; g_usleep((gulong)(NAP * G_USEC_PER_SEC))) {
        if (steady_seconds() < feed->rests_until ||
            wall_seconds() < fs_follower_due(feed->follower))
            continue;
        g_autoptr(GError) error = NULL;
        FsGathering *gathering =
            fs_follower_fetch(feed->follower, (int64_t)wall_seconds(), NULL, &error);
        if (gathering)
            fs_follower_pass_on(feed->follower, gathering, live->receiver, live->stored, &error);
        note_outcome(feed, error);
    }
    return NULL;
}

/* A server that was followed before may be away. */
static bool load_history(Feed *feed, FsProgress *progress, GError **error)
{
    g_autoptr(GError) cause = NULL;
    FsGathering *gathering =
        fs_follower_fetch(feed->follower, (int64_t)wall_seconds(), progress, &cause);
    if (gathering)
        fs_follower_store(feed->follower, gathering, progress, &cause);
    if (!fs_follower_is_known(feed->follower)) {
        g_propagate_error(error, g_steal_pointer(&cause));
        return false;
    }
    note_outcome(feed, cause);
    return true;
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
        if (i == 0 && fs_live_is_shared(live) && !fs_shards_make(feed->shelf, error))
            return false;
        if (i == 0)
            continue;
        feed->follower = fs_follower_new(live->options.urls[i - 1], &live->pull, receiving->scan,
                                         live->options.from, feed->shelf, live->pending);
        if (!load_history(feed, progress, error))
            return false;
    }
    if (fs_live_is_shared(live))
        return (live->roll =
                    fs_roll_join(fs_shelf_link(live->feeds[0].shelf), presence_of(live), error));
    live->rounds =
        fs_rounds_new(live->feeds[0].shelf, live->pending,
                      &(FsRoundOptions){receiving->scan, live->options.round_interval, 0}, error);
    return live->rounds;
}

void fs_live_start(FsLive *live)
{
    live->is_started = true;
    live->pull.stop = &live->is_stopping;
    for (size_t i = 0; i < live->count; i++)
        if (pthread_create(&live->feeds[i].thread, NULL,
                           i            ? follow
                           : live->roll ? attend_cluster
                                        : empty_inbox,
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
    fs_roll_leave(live->roll);
    fs_lag_clear(&live->lag);
    fs_rounds_free(live->rounds);
    fs_pending_free(live->pending);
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
    g_free(live->feeds);
    g_free(live);
}

bool fs_live_receive(FsLive *live, const void *body, size_t size, GError **error)
{
    return fs_receiver_take(live->receiver, body, size, live->stored, error);
}

void fs_live_watch(FsLive *live)
{
    live->watched_until = steady_seconds() + WATCHED_SECONDS;
}

FsLiveImport fs_live_import(FsLive *live)
{
    return fs_lag_import(&live->lag);
}

bool fs_live_may_have_sent(FsLive *live, const FsNodeRecord *node, int64_t since)
{
    return fs_live_is_shared(live)
               ? node->last + MOST_SHARED_LAG > since
               : fs_pending_newest(live->pending, node->name, &(bool){0}) > since;
}

bool fs_live_is_shared(const FsLive *live)
{
    return fs_is_jetstream(live->options.receiving.store);
}

bool fs_live_is_paging(FsLive *live)
{
    if (!live->roll)
        return true;
    FsPresence all = {.id = live->paging_id};
    hear_cluster(live, &all);
    live->paging_id = all.id;
    return all.id == fs_roll_id(live->roll);
}

FsLiveHealth fs_live_health(FsLive *live)
{
    pthread_mutex_lock(&live->lock);
    uint64_t stored = live->stored;
    FsLiveHealth health = live->health;
    for (size_t i = 0; i < live->count; i++) {
        health.servers_up += i > 0 && !live->feeds[i].problem;
        health.problem = health.problem ? health.problem : g_strdup(live->feeds[i].problem);
    }
    pthread_mutex_unlock(&live->lock);
    health.received = fs_receiver_counts(live->receiver);
    health.waiting += health.received.written - stored;
    return health;
}
