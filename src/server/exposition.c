#include "server/exposition.h"

#include "journal/journal.h"
#include "server/pager.h"

enum { MOST_NODES = 100, MOST_PREDICTIONS = 100, ENTRIES_READ = 1000 };

static void declare(GString *out, const char *name, const char *type, const char *help)
{
    g_string_append_printf(out, "# HELP forestall_%s %s\n# TYPE forestall_%s %s\n", name, help,
                           name, type);
}

/* `labels` has names and values in turn, or is NULL. */
static void put(GString *out, const char *name, const char *const *labels, double value)
{
    g_string_append_printf(out, "forestall_%s", name);
    for (const char *const *label = labels; label && *label; label += 2) {
        g_autoptr(GString) text = g_string_new(NULL);
        g_autofree char *valid = g_utf8_make_valid(label[1] ? label[1] : "", -1);
        g_string_replace(g_string_assign(text, valid), "\\", "\\\\", 0);
        g_string_replace(text, "\"", "\\\"", 0);
        g_string_replace(text, "\n", "\\n", 0);
        g_string_append_printf(out, "%c%s=\"%s\"%s", label == labels ? '{' : ',', label[0],
                               text->str, label[2] ? "" : "}");
    }
    g_string_append_printf(out, " %.15g\n", value);
}

static void single(GString *out, const char *name, const char *help, double value)
{
    declare(out, name, g_str_has_suffix(name, "_total") ? "counter" : "gauge", help);
    put(out, name, NULL, value);
}

static void write_store(GString *out, const FsSnapshot *snapshot, FsLive *live, int64_t newest)
{
    const FsCatalogue *catalogue = snapshot->catalogue;
    single(out, "nodes", "Nodes in the store.", (double)catalogue->nodes);
    single(out, "stored_series", "Series in the store.",
           (double)catalogue->overview->extent.series);
    single(out, "stored_samples", "Samples in the store.", (double)catalogue->samples);
    single(out, "data_end_timestamp_seconds", "The end of the newest data.",
           (double)MAX(catalogue->to, newest));
    declare(
        out, "node_score", "gauge",
        "The score, from 0 to 1, of a node's worst open incident; only for the worst 100 nodes.");
    g_autoptr(GHashTable) listed = g_hash_table_new(NULL, NULL);
    size_t open[2] = {0};
    for (size_t i = 0; i < catalogue->incidents->len; i++) {
        const FsIncidentEntry *entry = fs_catalogue_incident(catalogue, i);
        const FsIncident *incident = &entry->stored->incident;
        const FsNodeRecord *node = incident->node;
        if (!fs_incident_is_open(live, catalogue, entry) || fs_snapshot_muted_by(snapshot, entry) ||
            snapshot->markings[i].mark == FS_MARKED_EXPECTED)
            continue;
        open[incident->critical]++;
        if (g_hash_table_size(listed) < MOST_NODES && g_hash_table_add(listed, (void *)node))
            put(out, "node_score",
                (const char *[]){"node", node->name, "cluster", node->cluster, "datacenter",
                                 node->datacenter, NULL},
                round(incident->score * 1e4) / 1e4);
    }
    declare(out, "open_incidents", "gauge", "Incidents that go on and are not muted.");
    put(out, "open_incidents", (const char *[]){"severity", "warning", NULL}, (double)open[false]);
    put(out, "open_incidents", (const char *[]){"severity", "critical", NULL}, (double)open[true]);
}

static void write_live(GString *out, FsLiveHealth health)
{
    single(out, "live_series", "Series that remote write has sent lately.",
           (double)health.received.series);
    single(out, "write_requests_total", "Remote-write requests with samples.",
           (double)health.received.requests);
    single(out, "write_pushed_back_total", "Those that were to be sent again.",
           (double)health.received.pushed_back);
    single(out, "received_samples_total", "Samples taken from remote write.",
           (double)health.received.samples);
    declare(out, "refused_samples_total", "counter", "Samples of remote write that were not kept.");
    for (int i = 0; i < FS_REFUSALS; i++)
        put(out, "refused_samples_total", (const char *[]){"reason", fs_refusal_names[i], NULL},
            (double)health.received.refused[i]);
    single(out, "waiting_samples", "Samples that are on disk, and wait for a round to store them.",
           (double)health.waiting);
    single(out, "imports_total", "Batches of live samples that were scored and stored.",
           (double)health.imports);
    single(out, "import_failures_total", "Those that could not be.", (double)health.failed_imports);
    single(out, "import_duration_seconds", "How long the last one took.",
           round(health.import_seconds * 1e3) / 1e3);
    single(out, "followed_servers", "Prometheus servers that are followed.",
           (double)health.servers);
    single(out, "followed_servers_up", "Those whose last answer was taken.",
           (double)health.servers_up);
    single(out, "pull_failures_total", "Rounds of queries that failed.",
           (double)health.failed_pulls);
}

typedef struct {
    GString *out;
    const char *agent;
    int64_t now;
    size_t count;
} Predictions;

static void write_prediction(const FsEntry *entry, void *context)
{
    Predictions *predictions = context;
    if (g_strcmp0(entry->outcome, "open") == 0 && g_str_equal(entry->kind, "prediction") &&
        predictions->count++ < MOST_PREDICTIONS)
        put(predictions->out, "predicted_violation_seconds",
            (const char *[]){"agent", predictions->agent, "slo", entry->slo, "target",
                             entry->target, NULL},
            round(fmax(entry->seconds - (double)(predictions->now - entry->time) / 1000, 0)));
}

static void write_predictions(GString *out, FsAgents *known)
{
    g_autoptr(GArray) agents = fs_agents_list(known);
    Predictions predictions = {out, NULL, g_get_real_time() / 1000, 0};
    declare(out, "predicted_violation_seconds", "gauge",
            "The time left until a violation that an agent foresees; for 100 at most.");
    for (size_t i = 0; i < agents->len; i++) {
        FsKnownAgent agent = g_array_index(agents, FsKnownAgent, i);
        g_autoptr(FsJournal) journal = fs_journal_open(agent.path, FS_JOURNAL_READ, NULL);
        predictions.agent = agent.name;
        if (journal)
            fs_journal_read_entries(
                journal, INT64_MAX, INT64_MAX, NULL, ENTRIES_READ,
                (FsJournalReader){.entry = write_prediction, .context = &predictions}, NULL);
    }
}

bool fs_exposition_write(const FsServerOptions *options, GString *out, GError **error)
{
    g_auto(FsReader) reader = {0};
    if (!fs_reader_open(&reader, options->library, error))
        return false;
    declare(out, "build_info", "gauge", "The version, as a label.");
    put(out, "build_info", (const char *[]){"version", FS_VERSION, NULL}, 1);
    FsLiveHealth health = options->live ? fs_live_health(options->live) : (FsLiveHealth){0};
    g_free(health.problem);
    write_store(out, reader.snapshot, options->live, health.newest);
    write_predictions(out, options->agents);
    if (options->live)
        write_live(out, health);
    FsNotifierCounts alerts =
        options->notifier ? fs_notifier_counts(options->notifier) : (FsNotifierCounts){0};
    single(out, "alerts_firing", "Alerts that are being sent.", (double)alerts.firing);
    single(out, "notifications_total", "Messages that an Alertmanager or a webhook took.",
           (double)alerts.sent);
    single(out, "notification_failures_total",
           "Those that it did not, or that found its queue full.",
           (double)(alerts.failed + alerts.dropped));
    return true;
}
