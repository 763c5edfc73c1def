/* What the agents foresaw and did. */
#include "report/journal_report.h"
#include "server/answers.h"
#include "server/api.h"

enum { POINTS = 1000, MOST_POINTS = 4000, ENTRIES = 500, MOST_ENTRIES = 5000 };
enum { INTERVALS_AROUND = 60, LEAST_AROUND_MS = 30000, MOST_OF_AN_ENTRY_MS = 3600000 };

static bool read_query(const FsCall *call, FsJournalQuery *query, GError **error)
{
    *query = (FsJournalQuery){FS_ALL_TIME, -FS_ALL_TIME, fs_call_text(call, "target"),
                              ENTRIES,     POINTS,       g_get_real_time() / 1000};
    if (!fs_call_time(call, "from", &query->from, error) ||
        !fs_call_time(call, "to", &query->to, error) ||
        !fs_call_integer(call, "points", 1, MOST_POINTS, &query->points, error) ||
        !fs_call_integer(call, "limit", 1, MOST_ENTRIES, &query->most, error))
        return false;
    query->from *= 1000;
    query->to = 1000 * query->to - 1;
    return query->from <= query->to || fs_refuse(error, 400, "from has to be before to");
}

typedef struct {
    int64_t id, time, ended;
    bool is_found;
} Sought;

static void match_entry(const FsEntry *entry, void *context)
{
    Sought *sought = context;
    if (entry->id == sought->id)
        *sought = (Sought){entry->id, entry->time, MAX(entry->time, entry->ended), true};
}

/* With no limit, since one could cut the entry itself. */
static bool surround_entry(FsCall *call, FsJournal *journal, int64_t id, FsJournalQuery *query,
                           GError **error)
{
    Sought sought = {.id = id};
    if (!fs_journal_read_entries(journal, INT64_MIN, INT64_MAX, NULL, INT64_MAX,
                                 (FsJournalReader){.entry = match_entry, .context = &sought},
                                 error))
        return false;
    if (!sought.is_found)
        return fs_refuse(error, 404, "there is no entry %" G_GINT64_FORMAT, id);
    g_autofree char *interval = fs_journal_get_text(journal, "interval");
    int64_t length = MIN(sought.ended - sought.time, MOST_OF_AN_ENTRY_MS),
            step = CLAMP(g_ascii_strtoll(interval ? interval : "", NULL, 10), 0, INT32_MAX),
            margin = MAX(MAX(length, INTERVALS_AROUND * step), LEAST_AROUND_MS),
            from = (sought.time - margin) / 1000, to = (sought.time + length + margin) / 1000;
    query->from = 1000 * from;
    query->to = 1000 * to - 1;
    query->target = NULL;
    query->most = INT64_MAX;
    fs_json_open_object(call->json, "around");
    fs_json_integer(call->json, "from", from);
    fs_json_integer(call->json, "to", to);
    yajl_gen_map_close(call->json);
    return true;
}

typedef struct {
    FsJournalQuery query;
    yajl_gen json;
    GHashTable *prevented_until; /* by the name of each SLO that concerns the query's target */
    int64_t entries, prevented, violations, actions;
    int64_t violated, violated_until; /* milliseconds */
} Totals;

static void note_slo(const FsJournalSlo *slo, void *context)
{
    Totals *totals = context;
    fs_json_open_object(totals->json, NULL);
    fs_answer_metric(totals->json, slo->name, slo->unit ? slo->unit : "", false);
    yajl_gen_map_close(totals->json);
    g_auto(GStrv) targets = g_strsplit(slo->targets ? slo->targets : "", ",", -1);
    if (!totals->query.target || g_strv_contains((const char **)targets, totals->query.target))
        g_hash_table_insert(totals->prevented_until, g_strdup(slo->name), g_new0(int64_t, 1));
}

static void count_entry(const FsEntry *entry, void *context)
{
    Totals *totals = context;
    int64_t *until = entry->slo ? g_hash_table_lookup(totals->prevented_until, entry->slo) : NULL;
    const char *target = totals->query.target;
    if (target && (entry->target ? !g_str_equal(entry->target, target) : !until))
        return;
    totals->entries++;
    totals->actions += g_str_equal(entry->kind, "action");
    /* Targets that raise the alarm together foresee one violation. */
    if (until && g_strcmp0(entry->outcome, "prevented") == 0) {
        totals->prevented += entry->time >= *until;
        *until = MAX(*until, entry->ended);
    }
    if (!g_str_equal(entry->kind, "violation"))
        return;
    int64_t from = MAX(entry->time, totals->violated_until),
            to = entry->ended ? MIN(entry->ended, totals->query.to) : totals->query.to;
    totals->violations++;
    totals->violated += MAX(to - from, 0);
    totals->violated_until = MAX(totals->violated_until, to);
}

static bool write_units_and_totals(FsJournal *journal, FsJournalQuery query, yajl_gen json,
                                   GError **error)
{
    int64_t first = 0, last = 0;
    if (!fs_journal_extent(journal, &first, &last, error))
        return false;
    query.to = MIN(query.to, last);
    g_autoptr(GHashTable) slos = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    Totals totals = {query, json, slos, .violated_until = query.from};
    FsJournalReader reader = {.entry = count_entry, .slo = note_slo, .context = &totals};
    fs_json_open_array(json, "units");
    if (!fs_journal_read_slos(journal, reader, error) ||
        !fs_journal_read_entries(journal, query.from, query.to, NULL, INT64_MAX, reader, error))
        return false;
    yajl_gen_array_close(json);
    fs_json_open_object(json, "totals");
    fs_json_integer(json, "entries", totals.entries);
    fs_json_integer(json, "prevented", totals.prevented);
    fs_json_integer(json, "violations", totals.violations);
    fs_json_integer(json, "violated_seconds", (totals.violated + 999) / 1000);
    fs_json_integer(json, "actions", totals.actions);
    yajl_gen_map_close(json);
    return true;
}

bool fs_api_prevention(FsCall *call, GError **error)
{
    FsJournalQuery query;
    int64_t entry = 0;
    if (!read_query(call, &query, error) ||
        !fs_call_integer(call, "entry", 1, INT64_MAX, &entry, error))
        return false;
    g_autoptr(GArray) agents = fs_agents_list(call->agents);
    const char *wanted = fs_call_text(call, "agent");
    const FsKnownAgent *chosen = NULL;
    fs_json_open_array(call->json, "agents");
    for (size_t i = 0; i < agents->len; i++) {
        const FsKnownAgent *agent = &g_array_index(agents, FsKnownAgent, i);
        fs_json_exact_text(call->json, NULL, agent->name);
        chosen = (wanted ? g_str_equal(agent->name, wanted) : i == 0) ? agent : chosen;
    }
    yajl_gen_array_close(call->json);
    if (!chosen)
        return !wanted || fs_refuse(error, 404, "there is no agent \"%s\"", wanted);
    fs_json_exact_text(call->json, "agent", chosen->name);
    g_autoptr(FsJournal) journal = fs_journal_open(chosen->path, FS_JOURNAL_READ, error);
    return journal && (!entry || surround_entry(call, journal, entry, &query, error)) &&
           fs_journal_json(journal, query, call->json, error) &&
           write_units_and_totals(journal, query, call->json, error);
}
