/* Writes the journal, and tells the operator the same. */
#include <string.h>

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
static void forget_entries(FsAgent *agent)
{
    for (FsTarget *target = agent->targets; target < agent->targets + agent->policy.count; target++)
        target->unmeasured.entry = target->unclaimed.entry = target->command_entry =
            target->ward->record.trial.entry = 0;
    for (FsSlo *slo = agent->slos; slo < agent->slos + agent->slo_count; slo++) {
        slo->violation = MIN(slo->violation, 0) - (slo->violation > 0);
        slo->unread.entry = 0;
        for (size_t i = 0; i < slo->config->count; i++)
            slo->episodes[i].entry = slo->episodes[i].entry ? -1 : 0;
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
    g_autofree char *alive = g_strdup_printf("%" G_GINT64_FORMAT, agent->time);
    fs_journal_put(journal, "alive", alive, strlen(alive));
    agent->is_writing = false;
    g_autoptr(GError) error = NULL;
    if (!fs_journal_commit(journal, &error))
        forget_entries(agent);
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
    return id ? id : -1;
}

void fs_agent_settle(FsAgent *agent, int64_t id, const char *subject, const char *outcome,
                     const char *detail)
{
    if (id == 0)
        return;
    FsEntry change = fs_entry_new(NULL, 0);
    change.outcome = outcome;
    change.detail = detail;
    change.ended = agent->time;
    if (subject)
        tell(agent, subject, outcome, detail);
    fs_journal_settle(fs_agent_write(agent), id, &change);
}

void fs_agent_notice(FsAgent *agent, const char *target, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *summary = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    FsEntry entry = fs_entry_new("notice", agent->time);
    entry.target = target;
    entry.summary = summary;
    fs_agent_record(agent, &entry);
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
