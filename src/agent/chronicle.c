/* Writes the journal, and tells the operator the same. */
#include "agent/state.h"

static void tell(const FsAgent *agent, const char *subject, const char *text, const char *more)
{
    g_autofree char *line = g_strconcat(subject ? subject : "", subject ? ": " : "", text,
                                        more ? ": " : NULL, more, NULL);
    if (agent->options.tell)
        agent->options.tell(line);
}

FsJournal *fs_agent_write(FsAgent *agent)
{
    if (!agent->is_writing)
        fs_journal_begin(agent->options.journal);
    agent->is_writing = true;
    return agent->options.journal;
}

/* The ids of entries that were not kept will be given to others. */
static void forget(const FsAgent *agent, int64_t *entry)
{
    if (*entry > agent->last_kept_entry)
        *entry = FS_NOT_KEPT;
}

static void forget_entries(FsAgent *agent)
{
    for (FsTarget *target = agent->targets; target < agent->targets + agent->policy.count;
         target++) {
        forget(agent, &target->unmeasured.entry);
        forget(agent, &target->unclaimed.entry);
        forget(agent, &target->command_entry);
        forget(agent, &target->ward->record.trial.entry);
    }
    for (FsSlo *slo = agent->slos; slo < agent->slos + agent->slo_count; slo++) {
        forget(agent, &slo->violation);
        forget(agent, &slo->unread.entry);
        for (size_t i = 0; i < slo->config->count; i++)
            forget(agent, &slo->episodes[i].entry);
    }
    for (guint i = agent->settlements->len; i-- > 0;)
        if (g_array_index(agent->settlements, FsSettlement, i).entry > agent->last_kept_entry)
            g_array_remove_index(agent->settlements, i);
    agent->last_entry = agent->last_kept_entry;
}

/* They wait for a commit that succeeds, so that no entry on disk stays open for good. */
static void write_settlements(const FsAgent *agent)
{
    for (size_t i = 0; i < agent->settlements->len; i++) {
        FsSettlement settlement = g_array_index(agent->settlements, FsSettlement, i);
        FsEntry change = fs_entry_new(NULL, 0);
        change.outcome = settlement.outcome;
        change.detail = settlement.detail;
        change.ended = settlement.time;
        fs_journal_settle(agent->options.journal, settlement.entry, &change);
    }
}

bool fs_agent_commit(FsAgent *agent)
{
    if (!agent->is_writing)
        return true;
    FsJournal *journal = agent->options.journal;
    for (size_t i = 0; i < agent->readings->len; i++) {
        FsKeptReading reading = g_array_index(agent->readings, FsKeptReading, i);
        fs_journal_add_reading(journal, reading.slo, reading.time, reading.value);
    }
    g_array_set_size(agent->readings, 0);
    write_settlements(agent);
    fs_agent_keep_clocks(agent);
    agent->is_writing = false;
    g_autoptr(GError) error = NULL;
    if (fs_journal_commit(journal, &error)) {
        agent->last_kept_entry = agent->last_entry;
        g_array_set_size(agent->settlements, 0);
    } else {
        forget_entries(agent);
    }
    if (!error == agent->has_failed_to_write)
        tell(agent, NULL,
             error ? "nothing is changed until the journal can be written"
                   : "the journal can be written again",
             error ? error->message : NULL);
    agent->has_failed_to_write = error;
    return !error;
}

int64_t fs_agent_record(FsAgent *agent, const FsEntry *entry)
{
    tell(agent, entry->target ? entry->target : entry->slo, entry->summary, NULL);
    int64_t id = fs_journal_add(fs_agent_write(agent), entry);
    agent->last_entry = MAX(agent->last_entry, id);
    return id ? id : FS_NOT_KEPT;
}

void fs_agent_settle(FsAgent *agent, int64_t id, const char *subject, const char *outcome,
                     const char *detail)
{
    if (id == 0)
        return;
    if (subject)
        tell(agent, subject, outcome, detail);
    if (id == FS_NOT_KEPT)
        return;
    fs_agent_write(agent);
    g_array_append_val(agent->settlements,
                       ((FsSettlement){id, agent->time, outcome, g_strdup(detail)}));
}

void fs_agent_follow_trouble(FsAgent *agent, FsTrouble *trouble, FsEntry subject,
                             const char *problem, int patience)
{
    if (!problem) {
        fs_agent_settle(agent, trouble->entry, subject.target ? subject.target : subject.slo,
                        "recovered", NULL);
        *trouble = (FsTrouble){0};
    } else if (trouble->steps < patience && ++trouble->steps == patience) {
        g_autofree char *summary = g_strconcat(subject.summary, ": ", problem, NULL);
        FsEntry entry = fs_entry_new("notice", agent->time);
        entry.slo = subject.slo;
        entry.target = subject.target;
        entry.summary = summary;
        entry.outcome = "open";
        trouble->entry = fs_agent_record(agent, &entry);
    }
}
