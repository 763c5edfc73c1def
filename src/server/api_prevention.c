/* What the agents foresaw and did. */
#include "report/journal_report.h"
#include "server/api.h"

enum { POINTS = 1000, MOST_POINTS = 4000, ENTRIES = 500, MOST_ENTRIES = 5000 };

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

bool fs_api_prevention(FsCall *call, GError **error)
{
    FsJournalQuery query;
    if (!read_query(call, &query, error))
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
    return journal && fs_journal_json(journal, query, call->json, error);
}
