#include "live/follower.h"

#include "live/claims.h"
#include "live/intake.h"

/* A point is asked for again for a while, as the samples that it rests on may reach the server
 * late. */
enum { OVERLAP_SECONDS = 120, SECONDS_BETWEEN_SURVEYS = FS_HOUR };

/* What goes through the inbox is in memory whole, so an outage is caught up with in windows. */
enum { WINDOW_SAMPLES = 8000000, SHORTEST_WINDOW = 10 * FS_MINUTE, WINDOW_GROWTH = 4 };

#define WAIT_FOR_SCRAPE 0.5

struct FsFollower {
    const FsScanOptions *scan;
    FsClaims claims;
    FsNamer *namer;
    FsPull *pull;
    char *key;
    int64_t from, surveyed;
    int64_t window; /* seconds */
    bool is_known;
    FsBookmark bookmark, fetched;
    FsRegistry taken;
};

static void pass_bookmark(FsWire *wire, void *data)
{
    FsBookmark *bookmark = data;
    FS_WIRE(wire, bookmark->step);
    FS_WIRE(wire, bookmark->scrape);
    FS_WIRE(wire, bookmark->last);
    fs_wire_expect(wire, bookmark->step > 0);
}

/* Other queries, or another tenant, have a history of their own to load. A URL may hold a secret.
 */
static char *key_of(const char *url, const FsPullOptions *options)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, NULL);
    g_autofree char *origin = fs_url_origin(url),
                    *queries = options->queries ? g_strjoinv("\n", options->queries) : NULL;
    g_autofree char *all =
        g_strjoin("\n", origin, uri ? g_uri_get_path(uri) : "",
                  options->access.tenant ? options->access.tenant : "", queries, NULL);
    g_autofree char *digest = g_compute_checksum_for_string(G_CHECKSUM_SHA256, all, -1);
    return g_strconcat("pull/", digest, NULL);
}

FsFollower *fs_follower_new(const char *url, const FsPullOptions *options,
                            const FsScanOptions *scan, int64_t from, FsShelf *shelf,
                            FsPending *pending)
{
    FsFollower *follower = g_new(FsFollower, 1);
    *follower = (FsFollower){scan,
                             {shelf, pending, NULL},
                             fs_namer_new(&options->labels, fs_claim, &follower->claims),
                             .key = key_of(url, options),
                             .from = from,
                             .window = SHORTEST_WINDOW,
                             .taken = fs_registry_new()};
    follower->pull = fs_pull_new(url, options, follower->namer);
    bool found = false;
    follower->is_known =
        fs_bookmark_read(shelf, follower->key, pass_bookmark, &follower->bookmark, &found, NULL) &&
        found;
    return follower;
}

void fs_follower_free(FsFollower *follower)
{
    fs_pull_free(follower->pull);
    fs_namer_free(follower->namer);
    fs_registry_clear(&follower->taken);
    g_free(follower->key);
    g_free(follower);
}

const char *fs_follower_origin(const FsFollower *follower)
{
    return fs_pull_origin(follower->pull);
}

bool fs_follower_is_known(const FsFollower *follower)
{
    return follower->is_known;
}

double fs_follower_due(const FsFollower *follower)
{
    return (double)(follower->bookmark.last + follower->bookmark.step) + WAIT_FOR_SCRAPE;
}

FsGathering *fs_follower_fetch(FsFollower *follower, int64_t now, FsProgress *progress,
                               GError **error)
{
    FsBookmark known = follower->bookmark;
    FsPullPlan plan = {follower->is_known ? MIN(known.last, now) - OVERLAP_SECONDS : follower->from,
                       known.scrape, known.step};
    bool is_first = follower->surveyed == 0;
    /* An exporter may have come since. */
    if (is_first || llabs(now - follower->surveyed) > SECONDS_BETWEEN_SURVEYS) {
        if (!fs_pull_choose_queries(follower->pull, MIN(plan.from, now - FS_DAY), now, error))
            return NULL;
        fs_namer_age(follower->namer);
        follower->surveyed = is_first ? 0 : now;
    }
    if (!follower->is_known && !fs_pull_plan(follower->pull, follower->from, now, &plan, error))
        return NULL;
    plan.step = follower->scan->scoring.grid.step ? follower->scan->scoring.grid.step : plan.step;
    if (is_first && !fs_pull_announce(follower->pull, plan, now, error))
        return NULL;
    follower->surveyed = is_first ? now : follower->surveyed;
    int64_t to = progress ? now : MIN(now, known.last + MAX(follower->window, plan.step));
    follower->fetched = (FsBookmark){plan.step, plan.scrape, to - to % plan.step};
    g_autoptr(FsGathering) gathering = fs_gathering_new();
    bool done = fs_pull_fetch(follower->pull, plan, to, gathering, progress, error);
    g_autoptr(GError) failure = g_steal_pointer(&follower->claims.failure);
    if (failure)
        fs_namer_forget_all(follower->namer);
    if (failure && done)
        g_propagate_error(error, g_error_copy(failure));
    return done && !failure ? g_steal_pointer(&gathering) : NULL;
}

bool fs_follower_store(FsFollower *follower, FsGathering *gathering, FsProgress *progress,
                       GError **error)
{
    FsScanOptions options = *follower->scan;
    options.progress = progress;
    if (!fs_intake(follower->claims.shelf, gathering, &options, follower->key, pass_bookmark,
                   &follower->fetched, error))
        return false;
    follower->bookmark = follower->fetched;
    follower->is_known = true;
    return true;
}

bool fs_follower_pass_on(FsFollower *follower, FsGathering *gathering, FsReceiver *receiver,
                         uint64_t stored, GError **error)
{
    int64_t seconds = follower->fetched.last - follower->bookmark.last,
            samples = (int64_t)fs_gathering_totals(gathering).samples;
    follower->window = MAX(MIN(WINDOW_GROWTH * seconds, seconds * WINDOW_SAMPLES / (samples + 1)),
                           SHORTEST_WINDOW);
    g_autoptr(FsInput) input = fs_input_of(gathering);
    if (!fs_receiver_take_pulled(receiver, input, &follower->taken, stored, error))
        return false;
    follower->bookmark = follower->fetched;
    return true;
}

FsBookmark fs_follower_bookmark(const FsFollower *follower)
{
    return follower->bookmark;
}

bool fs_follower_write_bookmark(const FsFollower *follower, FsShelf *shelf, FsBookmark bookmark,
                                GError **error)
{
    return fs_entry_write(shelf, follower->key, FS_ENTRY_PLAIN, pass_bookmark, &bookmark, error);
}
