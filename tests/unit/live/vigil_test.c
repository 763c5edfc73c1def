/* One store takes every node at every tick, and another only what the vigil names. */
#include <glib/gstdio.h>

#include "base/random.h"
#include "live/intake.h"
#include "live/vigil.h"
#include "store/incidents.h"

enum {
    NODES = 14,
    METRICS = 3,
    STEP = 120,
    HISTORY = 3300,
    TICKS = 75,
    ROUND_TICK = 17,
    FAULT_TICKS = 30,
    LAG = 2,
    COARSENESS = 3
};
enum {
    JUMPS,
    RAMPS,
    STOPS,
    FREEZES,
    PAUSES,
    RELAPSES,
    IS_COARSE,
    LAGS,
    TWITCHES,
    CALM,
    RETIRES = NODES - 2,
    SUCCEEDS
};

#define START INT64_C(1767571200)

typedef struct {
    char *place;
    FsScanOptions options;
    FsLooking looking;
    FsVigil vigil;
    FsLag lag;
    FsPendingSeries *series[NODES][METRICS];
    size_t stored[NODES];
} Server;

typedef struct {
    uint64_t seed;
    int onsets[NODES];
    double totals[NODES];
} Fleet;

static void start(Server *server, GTimeZone *zone, bool wants_warnings)
{
    static const char *const metrics[] = {"cpu", "memory", "reads_total"};
    FsPending *pending = fs_pending_new();
    pending->free_lookout = (GDestroyNotify)fs_lookout_free;
    g_assert_true(g_close(g_file_open_tmp("live-XXXXXX.db", &server->place, NULL), NULL));
    g_unlink(server->place);
    server->options = (FsScanOptions){.scoring = {&fs_online_detector,
                                                  {.tuning = &fs_default_tuning},
                                                  {.until = INT64_MAX},
                                                  zone},
                                      .threshold = 0.5F,
                                      .from = FS_ALL_TIME,
                                      .threads = 1,
                                      .live = fs_lag_import(&server->lag)};
    server->lag.pending = pending;
    server->looking = (FsLooking){pending,
                                  fs_shelf_open(server->place, FS_SHELF_CREATE, NULL),
                                  &server->options,
                                  wants_warnings,
                                  NULL,
                                  0};
    server->vigil = (FsVigil){g_ptr_array_new(), g_ptr_array_new(), false};
    for (int node = 0; node < NODES; node++) {
        char name[] = {(char)('a' + node), 0};
        for (int i = 0; i < METRICS; i++)
            server->series[node][i] = fs_pending_name(
                pending, (FsSeriesName){name, "", node < RETIRES ? "web" : "pods", metrics[i]}, 1);
    }
}

static void stop(Server *server)
{
    fs_shelf_close(server->looking.shelf);
    fs_pending_free(server->looking.pending);
    g_ptr_array_unref(server->vigil.urgent);
    g_ptr_array_unref(server->vigil.stale);
    g_unlink(server->place);
    g_free(server->place);
}

static double fault_of(int node, int age)
{
    bool is_on = age >= 0 && age < FAULT_TICKS;
    switch (node) {
    case JUMPS:
    case IS_COARSE:
    case LAGS:
        return is_on * 80;
    case RELAPSES:
        return (is_on && (age < 15 || age > 19)) * 80;
    case RAMPS:
        return is_on * (12 + 4 * age);
    case TWITCHES:
        return (age == 0) * 50;
    default:
        return 0;
    }
}

static void send_sample(Server servers[2], int node, int metric, int tick, double value)
{
    for (Server *server = servers; server < servers + 2; server++)
        fs_pending_add(server->looking.pending, server->series[node][metric],
                       fs_time_of(START + (int64_t)tick * STEP + node), value);
}

static void send_tick(Fleet *fleet, int tick, Server servers[2])
{
    FsRandom random = fs_random_fork(fs_random_new(fleet->seed), (uint64_t)tick);
    for (int node = 0; node < NODES; node++) {
        int age = tick - fleet->onsets[node], cpu_tick = tick - (node == LAGS) * LAG;
        bool is_on = age >= 0 && age < FAULT_TICKS, is_frozen = node == FREEZES && is_on;
        if (((node == STOPS || node == RETIRES) && age >= 0) || (node == PAUSES && is_on) ||
            (node == SUCCEEDS && tick < fleet->onsets[RETIRES]))
            continue;
        double cpu =
            40 + 4 * sin(tick * G_PI / 360) + fs_random_normal(&random) + fault_of(node, age);
        if (node != IS_COARSE || tick % COARSENESS == 0)
            send_sample(servers, node, 0, cpu_tick, is_frozen ? 40 : cpu);
        send_sample(servers, node, 1, tick, is_frozen ? 20 : 20 + fs_random_normal(&random));
        fleet->totals[node] += is_frozen ? STEP : round(STEP * (9 + fs_random_uniform(&random)));
        send_sample(servers, node, 2, tick, fleet->totals[node]);
    }
}

static void store(Server *server, const GPtrArray *chosen, bool is_round)
{
    FsLooking *looking = &server->looking;
    FsPendingNode *const *nodes = (FsPendingNode *const *)chosen->pdata;
    server->options.live.is_hasty = !is_round;
    if (is_round)
        fs_vigil_catch_up(looking, nodes, chosen->len);
    g_assert_true(fs_intake_nodes(looking->shelf, looking->pending, nodes, chosen->len,
                                  &server->options, NULL));
    g_assert_true(looking->shelf->to->begin(looking->shelf, false, NULL));
    g_assert_true(fs_vigil_learn(looking, nodes, chosen->len, is_round, NULL));
    looking->shelf->to->abandon(looking->shelf);
    for (size_t i = 0; !is_round && i < chosen->len; i++)
        server->stored[nodes[i]->arrival]++;
}

static FsIncidentList *incidents_of(const Server *server)
{
    FsShelf *shelf = server->looking.shelf;
    g_assert_true(shelf->to->begin(shelf, false, NULL));
    FsIncidentList *list = fs_incidents_read(shelf, NULL);
    shelf->to->abandon(shelf);
    return list;
}

/* A bit for each node with an open incident of that score. */
static unsigned alerting(const Server *server, double score, bool with_divergent)
{
    g_autoptr(FsIncidentList) list = incidents_of(server);
    unsigned nodes = 0;
    for (size_t i = 0; i < list->incidents->len; i++) {
        const FsIncident *incident = &g_array_index(list->incidents, FsStoredIncident, i).incident;
        if (incident->score >= score &&
            fs_incident_is_open_at(incident, incident->node->last + incident->node->step) &&
            (with_divergent || incident->pattern != FS_DIVERGENT))
            nodes |= 1U << (*incident->node->name - 'a');
    }
    return nodes;
}

static char *describe(const Server *server)
{
    g_autoptr(FsIncidentList) list = incidents_of(server);
    GString *text = g_string_new(NULL);
    for (size_t i = 0; i < list->incidents->len; i++) {
        const FsIncident *incident = &g_array_index(list->incidents, FsStoredIncident, i).incident;
        g_string_append_printf(text, "%s %d %d %a %u\n", incident->node->name,
                               (int)(incident->start - START), (int)(incident->end - START),
                               incident->score, fs_incident_lead(incident)->peers);
    }
    return g_string_free(text, false);
}

static void run(uint64_t seed, bool wants_warnings)
{
    g_autoptr(GTimeZone) zone = g_time_zone_new_utc();
    Server servers[2] = {0}, *eager = &servers[0], *lazy = &servers[1];
    start(eager, zone, wants_warnings);
    start(lazy, zone, wants_warnings);
    FsRandom random = fs_random_new(seed);
    Fleet fleet = {.seed = seed};
    for (int node = 0; node < NODES; node++)
        fleet.onsets[node] = HISTORY + 3 + (int)fs_random_below(&random, 25);
    /* A score rests on the ranges of the other nodes, which move a little between rounds. */
    double bar = wants_warnings ? 0 : FS_CRITICAL_SCORE, margin = wants_warnings ? 0 : 0.005;
    unsigned due[TICKS + 1], allowed[TICKS + 1], ever_found = 0;
    for (int tick = 0; tick < HISTORY + TICKS; tick++) {
        send_tick(&fleet, tick, servers);
        if (tick < HISTORY - 1)
            continue;
        store(eager, eager->looking.pending->nodes, true);
        do
            g_assert_true(fs_vigil_keep(&lazy->vigil, &lazy->looking,
                                        START + (int64_t)tick * STEP + NODES, NULL));
        while (lazy->vigil.has_more);
        if (tick == HISTORY - 1 || tick == HISTORY + ROUND_TICK)
            store(lazy, lazy->looking.pending->nodes, true);
        else if (lazy->vigil.urgent->len > 0)
            store(lazy, lazy->vigil.urgent, false);
        int now = tick - (HISTORY - 1);
        due[now] = alerting(eager, bar + margin, false);
        allowed[now] = alerting(eager, bar - margin, true);
        unsigned found = alerting(lazy, bar, true);
        ever_found |= found;
        /* The lookout scores a cell when the next has come. So what one sample decides takes a step
         * longer: a warning, and a relapse. A coarse or late series takes its own time. */
        unsigned prompt = wants_warnings ? 0 : ~(1U << RELAPSES | 1U << IS_COARSE | 1U << LAGS);
        /* The end of a divergence waits for a round. */
        unsigned unfollowed = found & ~alerting(lazy, bar, false), needed = due[now],
                 tolerated = allowed[now];
        for (int before = 1; before <= COARSENESS + 1; before++) {
            bool counts = before <= now;
            needed &= (counts ? due[now - before] : 0) | prompt |
                      (before > 1 ? ~(1U << IS_COARSE | 1U << LAGS) : 0);
            tolerated |= counts ? allowed[now - before] : 0;
        }
        g_assert_cmphex(needed & ~found, ==, 0);
        g_assert_cmphex(found & ~tolerated & ~unfollowed, ==, 0);
    }
    unsigned planted = 1 << JUMPS | 1 << RAMPS | 1 << STOPS | 1 << PAUSES | 1 << RELAPSES |
                       1 << IS_COARSE | 1 << LAGS |
                       (wants_warnings ? 1 << FREEZES | 1 << TWITCHES : 0);
    g_assert_cmphex(ever_found & (planted | 1 << RETIRES), ==, planted);
    for (int node = wants_warnings ? CALM : TWITCHES; node < NODES; node++)
        g_assert_cmpuint(lazy->stored[node], <=, TICKS / 10);

    store(lazy, lazy->looking.pending->nodes, true);
    g_autofree char *expected = describe(eager), *stored = describe(lazy);
    g_assert_cmpstr(stored, ==, expected);
    stop(eager);
    stop(lazy);
}

static void test_alerts_are_as_early_as_with_every_tick_stored(const void *wants_warnings)
{
    for (uint64_t seed = 1; seed <= (g_test_thorough() ? 100 : 1); seed++) {
        g_test_message("seed %d", (int)seed);
        run(seed, wants_warnings);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_data_func("/vigil/critical", NULL,
                         test_alerts_are_as_early_as_with_every_tick_stored);
    g_test_add_data_func("/vigil/warning", "", test_alerts_are_as_early_as_with_every_tick_stored);
    return g_test_run();
}
