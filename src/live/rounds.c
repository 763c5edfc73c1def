#include "live/rounds.h"

#include <malloc.h>
#include <time.h>

#include "fleet/peers.h"
#include "live/intake.h"
#include "live/vigil.h"
#include "store/overview.h"

enum {
    /* Pending samples: those that start a round, and the fewest that are read at once. */
    ROUND_SAMPLES = 32000000,
    LEAST_READ = 1000000,
    /* A round is stored in slices of whole clusters, so that nothing urgent waits for its end. */
    SLICE_SERIES = 4096,
    MOST_SLICES = 64,
    MOST_TIME_OVER_CPU = 4,
    REST_OVER_WORK = 3,
    MOST_REST_OVER_WORK = 300,
    LONGEST_REST = FS_HOUR,
    /* Old samples come in a flood, which is best stored when it is over. */
    FLOOD_SECONDS = 30,
    FLOOD_REST_OVER_WORK = 20,
    BLACKOUT_SECONDS = 5 * FS_MINUTE,
    BLACKOUT_STEPS = 4,
    LONGEST_HOLD = 2 * FS_MINUTE,
    RECENT = 30 * FS_MINUTE,
};

#define SHORTEST_REST 0.5
#define LULL 1.0

/* The seconds of a round that may as well stand in for storing a few nodes. */
#define CHEAP_ROUND 0.25

typedef struct {
    double seconds, cpu_seconds;
} Work;

struct FsRounds {
    FsRoundOptions options;
    FsLooking looking;
    FsVigil vigil;
    FsLag lag;
    FsInboxReader *reader;
    FsInboxPlace read, stored; /* now, and at the start of the last round */
    uint64_t shares;           /* of the process's time, this has one */
    uint64_t news;             /* samples that were read since the last round began */
    bool is_full;              /* they take more than their share of memory */
    bool is_read;
    bool had_flood; /* since the last round began */
    int64_t step;   /* of most series, or 0 while the store has none */
    double arrived_at, stale_since, rests_until, holds_until;

    GPtrArray *round; /* its nodes in cluster order, or NULL between rounds */
    size_t next, slice_series;
    Work work, last_work;
    double ended_at;
};

static double seconds_of(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double steady_seconds(void)
{
    return seconds_of(CLOCK_MONOTONIC);
}

static Work work_clock(void)
{
    return (Work){steady_seconds(), seconds_of(CLOCK_PROCESS_CPUTIME_ID)};
}

/* Waiting for another writer, or for a cluster to come back, earns no rest. */
static Work work_since(Work start)
{
    Work now = work_clock();
    double cpu_seconds = now.cpu_seconds - start.cpu_seconds;
    return (Work){MIN(now.seconds - start.seconds, MOST_TIME_OVER_CPU * cpu_seconds), cpu_seconds};
}

static bool read_extent(FsShelf *shelf, FsExtent *extent, GError **error)
{
    g_autoptr(FsOverview) overview = fs_overview_read(shelf, error);
    *extent = overview ? overview->extent : (FsExtent){0};
    return overview;
}

FsRounds *fs_rounds_new(FsShelf *shelf, FsPending *pending, const FsRoundOptions *options,
                        GError **error)
{
    FsInboxPlace place;
    FsExtent extent;
    bool done = fs_inbox_place_read(shelf, options->shard, &place, error) &&
                shelf->to->begin(shelf, false, error) && read_extent(shelf, &extent, error);
    shelf->to->abandon(shelf);
    if (!done)
        return NULL;
    pending->free_lookout = (GDestroyNotify)fs_lookout_free;
    pending->newest = extent.series ? fs_time_of(MAX(extent.last, 0)) : 0;
    FsRounds rounds = {*options,
                       {pending, shelf, options->scan, false, NULL, 0},
                       {g_ptr_array_new(), g_ptr_array_new(), false},
                       {pending, options->shard, .keeps_entry = true},
                       fs_inbox_reader_new(shelf, options->shard, pending),
                       place,
                       place,
                       .is_read = true,
                       .step = extent.series ? extent.step : 0,
                       .ended_at = steady_seconds()};
    return g_memdup2(&rounds, sizeof rounds);
}

void fs_rounds_free(FsRounds *rounds)
{
    if (!rounds)
        return;
    g_ptr_array_unref(rounds->vigil.urgent);
    g_ptr_array_unref(rounds->vigil.stale);
    g_clear_pointer(&rounds->round, g_ptr_array_unref);
    fs_lag_clear(&rounds->lag);
    fs_inbox_reader_free(rounds->reader);
    g_free(rounds);
}

FsInboxPlace fs_rounds_place(const FsRounds *rounds)
{
    return rounds->stored.epoch == rounds->read.epoch ? rounds->stored : (FsInboxPlace){0};
}

bool fs_rounds_is_holding(const FsRounds *rounds)
{
    return rounds->holds_until > 0;
}

/* After a gap in collection the nodes come back one by one, and those that have not yet would look
 * silent. */
static void hold_after_blackout(FsRounds *rounds, int64_t now)
{
    FsPending *pending = rounds->looking.pending;
    int64_t leap = fs_time_seconds(pending->leap);
    pending->leap = 0;
    if (rounds->step > 0 && leap >= MAX(BLACKOUT_SECONDS, BLACKOUT_STEPS * rounds->step) &&
        fs_time_seconds(pending->newest) >= now - RECENT && !fs_rounds_is_holding(rounds))
        rounds->holds_until = steady_seconds() + (double)MIN(2 * rounds->step, LONGEST_HOLD);
}

static bool read_and_look(FsRounds *rounds, const FsTurn *turn, GError **error)
{
    FsPending *pending = rounds->looking.pending;
    int64_t now = g_get_real_time() / G_USEC_PER_SEC,
            room = FS_MOST_PENDING - (int64_t)(pending->samples + turn->siblings_pending),
            least = LEAST_READ / (int64_t)rounds->shares;
    uint64_t before = pending->samples;
    FsTime newest = pending->newest;
    rounds->is_read &= !turn->has_arrivals;
    bool done = rounds->is_read || (room < least && rounds->round) ||
                fs_inbox_read(rounds->reader, &rounds->read, (uint64_t)MAX(room, least),
                              &rounds->is_read, error);
    if (pending->samples > before) {
        rounds->news += pending->samples - before;
        rounds->arrived_at = steady_seconds();
    }
    rounds->is_full = pending->samples + turn->siblings_pending >= ROUND_SAMPLES &&
                      2 * rounds->news * rounds->shares >= ROUND_SAMPLES;
    rounds->lag.is_behind = !rounds->is_read;
    if (rounds->is_read)
        fs_pending_note_time(pending, fs_time_of(turn->fleet_newest));
    rounds->vigil.has_more |= pending->samples > before || pending->newest > newest;
    hold_after_blackout(rounds, now);
    if (!done || !rounds->vigil.has_more)
        return done;
    rounds->stale_since = rounds->vigil.stale->len ? rounds->stale_since : steady_seconds();
    return fs_vigil_keep(&rounds->vigil, &rounds->looking, now, error);
}

static bool store(FsRounds *rounds, FsPendingNode *const *nodes, size_t count, bool is_round,
                  FsTurn *turn, GError **error)
{
    FsShelf *shelf = rounds->looking.shelf;
    FsScanOptions options = *rounds->options.scan;
    options.live = fs_lag_import(&rounds->lag);
    options.live.is_hasty = !is_round;
    rounds->lag.ends_round = is_round && rounds->next + count == rounds->round->len;
    double start = steady_seconds();
    FsExtent extent = {0};
    bool done = fs_intake_nodes(shelf, rounds->looking.pending, nodes, count, &options, error) &&
                shelf->to->begin(shelf, false, error) && read_extent(shelf, &extent, error) &&
                fs_vigil_learn(&rounds->looking, nodes, count, is_round, error);
    shelf->to->abandon(shelf);
    rounds->step = done ? extent.step : rounds->step;
    turn->seconds += steady_seconds() - start;
    /* Its lists are out of date. */
    rounds->vigil.has_more = true;
    return done;
}

static int by_place(const void *left, const void *right)
{
    const FsPendingNode *a = *(FsPendingNode *const *)left, *b = *(FsPendingNode *const *)right;
    int order = strcmp(a->datacenter, b->datacenter);
    order = order ? order : strcmp(a->cluster, b->cluster);
    return order ? order : strcmp(a->name, b->name);
}

static void begin_round(FsRounds *rounds, bool is_whole)
{
    const FsPending *pending = rounds->looking.pending;
    g_clear_pointer(&rounds->round, g_ptr_array_unref);
    rounds->round = g_ptr_array_new();
    for (size_t i = 0; i < pending->nodes->len; i++)
        if (((FsPendingNode *)pending->nodes->pdata[i])->has_news)
            g_ptr_array_add(rounds->round, pending->nodes->pdata[i]);
    g_ptr_array_sort(rounds->round, by_place);
    rounds->slice_series =
        is_whole ? SIZE_MAX : MAX(SLICE_SERIES, g_hash_table_size(pending->series) / MOST_SLICES);
    rounds->next = 0;
    fs_lag_begin_round(&rounds->lag, rounds->read);
    rounds->news = 0;
    rounds->had_flood = false;
    rounds->work = (Work){0};
}

static size_t slice_end(const FsRounds *rounds)
{
    FsPendingNode *const *nodes = (FsPendingNode *const *)rounds->round->pdata;
    size_t end = rounds->next;
    for (size_t series = 0, compared = 0; end < rounds->round->len; end++) {
        size_t more = nodes[end]->series->len;
        bool starts_partition =
            end > rounds->next && (nodes[end]->cluster != nodes[end - 1]->cluster ||
                                   nodes[end]->datacenter != nodes[end - 1]->datacenter ||
                                   compared + more > FS_MOST_COMPARED);
        if (starts_partition && series >= rounds->slice_series)
            break;
        compared = starts_partition ? more : compared + more;
        series += more;
    }
    return end;
}

static bool store_slice(FsRounds *rounds, FsTurn *turn, GError **error)
{
    size_t count = slice_end(rounds) - rounds->next;
    Work start = work_clock();
    if (count > 0) {
        FsPendingNode *const *nodes = (FsPendingNode *const *)rounds->round->pdata + rounds->next;
        fs_vigil_catch_up(&rounds->looking, nodes, count);
        if (!store(rounds, nodes, count, true, turn, error))
            return false;
    }
    Work work = work_since(start);
    rounds->work =
        (Work){rounds->work.seconds + work.seconds, rounds->work.cpu_seconds + work.cpu_seconds};
    if ((rounds->next += count) < rounds->round->len)
        return true;
    g_clear_pointer(&rounds->round, g_ptr_array_unref);
    rounds->stored = rounds->lag.place;
    rounds->last_work = rounds->work;
    rounds->ended_at = steady_seconds();
    turn->has_ended = true;
    g_ptr_array_set_size(rounds->vigil.urgent, 0);
    g_ptr_array_set_size(rounds->vigil.stale, 0);
    /* The present segment may not have named all that are still sent. */
    fs_pending_forget(rounds->looking.pending, rounds->stored.segment - 1);
    if (rounds->work.seconds > CHEAP_ROUND)
        malloc_trim(0);
    return true;
}

static bool is_round_due(const FsRounds *rounds, bool is_wanted, double now)
{
    double rested = now - rounds->ended_at, shares = (double)rounds->shares,
           work = rounds->last_work.cpu_seconds;
    if (rounds->is_full)
        return true;
    if (rounds->options.interval && !rounds->had_flood)
        return rounds->step == 0 || rested >= (double)rounds->options.interval;
    bool has_feed_stopped = now - rounds->arrived_at > MAX(2 * (double)rounds->step, LULL);
    return rested >= MAX(SHORTEST_REST, REST_OVER_WORK * shares * rounds->last_work.seconds) &&
           (is_wanted || has_feed_stopped ||
            rested >=
                MIN(shares * work * MOST_REST_OVER_WORK * MIN(shares * work, 1), LONGEST_REST));
}

static bool is_flooded(const FsRounds *rounds, double now)
{
    return rounds->vigil.stale->len > 0 && now - rounds->arrived_at < LULL &&
           now - rounds->stale_since <
               MAX(FLOOD_SECONDS, FLOOD_REST_OVER_WORK * rounds->last_work.seconds);
}

static bool store_urgent(FsRounds *rounds, bool with_stale, FsTurn *turn, GError **error)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_copy(rounds->vigil.urgent, NULL, NULL);
    if (with_stale)
        g_ptr_array_extend(nodes, rounds->vigil.stale, NULL, NULL);
    if (nodes->len == 0)
        return true;
    Work start = work_clock();
    if (!store(rounds, (FsPendingNode *const *)nodes->pdata, nodes->len, false, turn, error))
        return false;
    rounds->rests_until =
        steady_seconds() + MAX(SHORTEST_REST, REST_OVER_WORK * work_since(start).seconds);
    return true;
}

bool fs_rounds_turn(FsRounds *rounds, FsTurn *turn, GError **error)
{
    rounds->shares = 1 + turn->siblings;
    rounds->looking.wants_warnings = turn->wants_warnings;
    if (!read_and_look(rounds, turn, error))
        return false;
    turn->is_read = rounds->is_read;
    double now = steady_seconds();
    if (now < rounds->holds_until)
        return true;
    const FsVigil *vigil = &rounds->vigil;
    const FsPending *pending = rounds->looking.pending;
    bool is_free = !rounds->options.interval && !rounds->round,
         is_cheap = is_free && rounds->shares == 1 && rounds->last_work.seconds < CHEAP_ROUND &&
                    g_hash_table_size(pending->series) <= 2 * SLICE_SERIES,
         is_mostly_stale = 4 * vigil->stale->len > pending->nodes->len,
         has_flood = is_flooded(rounds, now) && !rounds->is_full;
    rounds->had_flood |= is_mostly_stale && !rounds->round;
    bool is_wanted = turn->is_watched || rounds->had_flood ||
                     (is_cheap && vigil->urgent->len + vigil->stale->len > 0);
    turn->has_begun = fs_rounds_is_holding(rounds) ||
                      (!rounds->round && rounds->news > 0 && !(has_flood && is_mostly_stale) &&
                       is_round_due(rounds, is_wanted, now));
    if (turn->has_begun)
        begin_round(rounds, is_cheap || fs_rounds_is_holding(rounds));
    rounds->holds_until = 0;

    bool is_whole = rounds->round && rounds->slice_series == SIZE_MAX;
    bool awaits_round = is_cheap && rounds->news > 0;
    if (!is_whole && !awaits_round && now >= rounds->rests_until &&
        !store_urgent(rounds, !has_flood && !is_mostly_stale, turn, error))
        return false;
    bool done = !rounds->round || store_slice(rounds, turn, error);
    turn->is_busy = rounds->round || !rounds->is_read;
    return done;
}
