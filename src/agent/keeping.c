/* What outlives the agent, as values in its state file. A change to these fields is a new format of
 * that file. */
#include <math.h>
#include <string.h>

#include "agent/state.h"
#include "base/error.h"
#include "base/wire.h"

static void pass_record(FsWire *wire, FsWardRecord *record)
{
    FsTrial *trial = &record->trial;
    FS_WIRE_BITS(wire, record->baseline);
    FS_WIRE_BITS(wire, record->expected);
    FS_WIRE_BITS(wire, record->intended);
    double *numbers[] = {&record->rests_until,  &record->moves_from, &record->commands_from,
                         &record->shrinks_from, &trial->began,       &trial->before,
                         &trial->after,         &trial->use_before};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++)
        FS_WIRE_BITS(wire, *numbers[i]);
    FS_WIRE(wire, record->refusals);
    FS_WIRE(wire, record->restores);
    FS_WIRE(wire, trial->kind);
    FS_WIRE(wire, trial->resource);
    FS_WIRE(wire, trial->entry);
    fs_wire_expect(wire, trial->kind <= FS_TRIAL_OF_MOVE && trial->resource < FS_RESOURCES);
    fs_wire_text(wire, &record->destination);
    if (!wire->out && !*record->destination)
        g_clear_pointer(&record->destination, g_free);
}

/* By what it is, so that a target that is renamed keeps its baseline. */
static char *ward_key(const FsTarget *target)
{
    const char *address = target->config->address;
    if (target->config->bounds.pool == FS_VMS)
        return g_strconcat("vm/", address, NULL);
    g_autofree char *path = g_canonicalize_filename(address + strspn(address, "/"), "/");
    return g_strconcat(g_str_has_prefix(address, "./") ? "cgroup/." : "cgroup", path, NULL);
}

void fs_agent_keep_ward(FsAgent *agent, FsTarget *target)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    FsWire wire = fs_wire_writing(bytes);
    pass_record(&wire, &target->ward->record);
    g_autofree char *key = ward_key(target);
    fs_journal_put(fs_agent_write(agent), key, bytes->data, bytes->len);
    memcpy(target->kept_limits, target->ward->record.expected, sizeof target->kept_limits);
}

static void keep_milliseconds(FsAgent *agent, const char *key, int64_t time)
{
    g_autofree char *text = g_strdup_printf("%" G_GINT64_FORMAT, time);
    fs_journal_put(fs_agent_write(agent), key, text, strlen(text));
}

void fs_agent_keep_clocks(FsAgent *agent)
{
    keep_milliseconds(agent, "alive", agent->time);
    keep_milliseconds(agent, "clock", (int64_t)(1000 * agent->now));
}

void fs_agent_keep_budget(FsAgent *agent)
{
    const GArray *spent = agent->policy.spent;
    fs_journal_put(fs_agent_write(agent), "budget", spent->data, spent->len * sizeof(double));
}

void fs_agent_keep_model(FsAgent *agent, FsSlo *slo)
{
    g_autoptr(GBytes) bytes = fs_predictor_save(slo->predictor);
    g_autofree char *key = g_strconcat("model/", slo->config->name, NULL);
    fs_journal_put(fs_agent_write(agent), key, g_bytes_get_data(bytes, NULL),
                   g_bytes_get_size(bytes));
    slo->has_learnt = false;
}

static bool fail_damaged(const FsAgent *agent, const char *key, GError **error)
{
    return fs_fail(error, FS_ERROR_STORE, "%s is damaged at %s", agent->options.config->state, key);
}

static bool restore_ward(FsAgent *agent, FsTarget *target, GError **error)
{
    g_autofree char *key = ward_key(target);
    g_autoptr(GBytes) bytes = NULL;
    if (!fs_journal_get(agent->options.journal, key, &bytes, error))
        return false;
    if (!bytes)
        return true;
    FsWire wire = fs_wire_reading(bytes);
    FsWardRecord *record = &target->ward->record;
    pass_record(&wire, record);
    /* Calm counts only while it is watched. */
    record->shrinks_from = MAX(record->shrinks_from, agent->now + agent->policy.options.hold);
    return !wire.broken || fail_damaged(agent, key, error);
}

static bool restore_model(const FsAgent *agent, const FsSlo *slo, GError **error)
{
    g_autofree char *key = g_strconcat("model/", slo->config->name, NULL);
    g_autoptr(GBytes) bytes = NULL;
    return fs_journal_get(agent->options.journal, key, &bytes, error) &&
           (!bytes || fs_predictor_restore(slo->predictor, bytes) ||
            fail_damaged(agent, key, error));
}

/* If the clock was set back, the agent's own goes on from where it was, and so all waits hold. */
static void restore_clock(FsAgent *agent)
{
    g_autofree char *clock = fs_journal_get_text(agent->options.journal, "clock");
    double interval = agent->policy.options.interval,
           behind = clock ? g_ascii_strtod(clock, NULL) / 1000 - agent->now : 0;
    agent->set_back = behind > 0 ? ceil(behind / interval) * interval : 0;
    agent->now += agent->set_back;
}

bool fs_agent_restore(FsAgent *agent, GError **error)
{
    FsJournal *journal = agent->options.journal;
    restore_clock(agent);
    for (size_t i = 0; i < agent->policy.count; i++)
        if (!restore_ward(agent, &agent->targets[i], error))
            return false;
    for (size_t i = 0; i < agent->slo_count; i++)
        if (!restore_model(agent, &agent->slos[i], error))
            return false;
    g_autoptr(GBytes) budget = NULL;
    if (!fs_journal_get(journal, "budget", &budget, error))
        return false;
    if (budget)
        g_array_append_vals(agent->policy.spent, g_bytes_get_data(budget, NULL),
                            (guint)(g_bytes_get_size(budget) / sizeof(double)));
    if (!fs_journal_last_entry(journal, &agent->last_entry, error))
        return false;
    agent->last_kept_entry = agent->last_entry;
    agent->owner = fs_journal_get_text(journal, "owner");
    agent->owner = agent->owner ? agent->owner : g_uuid_string_random();
    return true;
}
