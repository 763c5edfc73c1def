/* Carries out the policy's decisions. An intent is on disk before the host hears of it. */
#include <math.h>

#include "agent/child.h"
#include "agent/state.h"
#include "agent/words.h"
#include "base/error.h"

static const char *const action_names[] = {
    [FS_GRANT] = "scale",   [FS_SHRINK] = "shrink",   [FS_RESTORE] = "restore",
    [FS_REVERT] = "revert", [FS_MIGRATE] = "migrate", [FS_LAST_RESORT] = "command",
};

static const struct {
    const char *outcome, *detail;
} verdicts[] = {
    [FS_WORKED] = {"worked", NULL},
    [FS_TOO_LITTLE] = {"too little",
                       "its use changed or reached the new limit, but the alert went on"},
    [FS_NO_EFFECT] = {"no effect", "its use did not change, and the alert went on"},
    [FS_HURT] = {"hurt", "it came under pressure"},
    [FS_OVERRULED] = {"overruled", NULL},
    [FS_NOT_APPLIED] = {"not applied", "the host still has the old limit"},
};

static FsTarget *target_of(const FsAgent *agent, const FsDecision *decision)
{
    return &agent->targets[decision->ward - agent->policy.wards];
}

void fs_agent_follow_up(FsAgent *agent, FsTarget *target)
{
    FsWard *ward = target->ward;
    g_autoptr(GError) failure = NULL, error = NULL;
    if (target->command && fs_child_has_ended(target->command, &failure)) {
        fs_agent_settle(agent, target->command_entry, ward->bounds->name,
                        failure ? "failed" : "done", failure ? failure->message : NULL);
        target->command = 0;
    }
    if (!ward->record.destination)
        return;
    FsMoveState state = target->hosts->to->move_state(target->hosts, target->config->address,
                                                      ward->record.destination, &error);
    if (state == FS_MOVE_RUNNING)
        return;
    if (state == FS_MOVE_DONE) {
        fs_agent_settle(agent, ward->record.trial.entry, ward->bounds->name, "done", NULL);
        fs_policy_moved(&agent->policy, ward, agent->now);
    } else {
        fs_agent_settle(agent, ward->record.trial.entry, ward->bounds->name, "failed",
                        error ? error->message : NULL);
        fs_policy_refused(&agent->policy, ward, agent->now);
    }
    fs_agent_keep_ward(agent, target);
}

static int64_t announce(FsAgent *agent, const FsDecision *decision)
{
    const FsWard *ward = decision->ward;
    bool is_action = fs_decision_is_action(decision);
    g_autofree char *summary = fs_decision_text(decision, &agent->policy.options),
                    *evidence = fs_evidence_text(ward);
    FsEntry entry = fs_entry_new(is_action ? "action" : "notice", agent->time);
    entry.target = ward->bounds->name;
    entry.summary = summary;
    entry.host = ward->host;
    entry.evidence = evidence;
    entry.seconds = decision->kind == FS_LEAKING ? decision->seconds : NAN;
    if (is_action) {
        entry.outcome =
            ward->may_act ? "intended" : fs_agent_restraint(agent, target_of(agent, decision));
        entry.action = action_names[decision->kind];
        entry.resource = fs_resource_name(decision->resource);
        entry.before = decision->kind == FS_LAST_RESORT ? NAN : decision->before;
        entry.after = decision->kind == FS_LAST_RESORT ? NAN : decision->after;
        entry.destination = decision->host;
    }
    int64_t id = fs_agent_record(agent, &entry);
    fs_agent_alert_of_notice(agent, target_of(agent, decision), decision->kind, &entry, id);
    return id;
}

static bool apply(FsTarget *target, const FsDecision *action, GError **error)
{
    FsHosts *hosts = target->hosts;
    const FsWardBounds *bounds = action->ward->bounds;
    if (action->kind == FS_MIGRATE)
        return hosts->to->begin_move(hosts, target->config->address, action->host, error);
    if (action->kind != FS_LAST_RESORT)
        return hosts->to->set_limit(hosts, target->config->address, action->resource, action->after,
                                    error);
    const char *variables[] = {"FORESTALL_TARGET",
                               bounds->name,
                               "FORESTALL_ADDRESS",
                               target->config->address,
                               "FORESTALL_HOST",
                               action->ward->host,
                               "FORESTALL_RESOURCE",
                               fs_resource_name(action->resource),
                               NULL};
    return target->command
               ? fs_fail(error, FS_ERROR_BUSY, "the last one is still running")
               : fs_child_start(bounds->last_resort, variables, &target->command, error);
}

static void act(FsAgent *agent, const FsDecision *action, int64_t entry)
{
    FsTarget *target = target_of(agent, action);
    g_autoptr(GError) error = NULL;
    if (!apply(target, action, &error)) {
        fs_agent_settle(agent, entry, action->ward->bounds->name, "refused", error->message);
        fs_policy_refused(&agent->policy, action->ward, agent->now);
        action->ward->is_to_revert |= action->kind == FS_REVERT;
        fs_agent_keep_ward(agent, target);
        return;
    }
    bool goes_on = action->kind == FS_MIGRATE || action->kind == FS_LAST_RESORT;
    fs_agent_settle(agent, entry, NULL, goes_on ? "running" : "done", NULL);
    if (action->kind == FS_LAST_RESORT)
        target->command_entry = entry;
    if (action->kind != FS_SHRINK && action->kind != FS_REVERT)
        fs_agent_note_help(agent, target);
}

static void withdraw(FsAgent *agent, const FsDecision *action)
{
    fs_agent_settle(agent, FS_NOT_KEPT, action->ward->bounds->name, "not done",
                    "the journal cannot be written");
    fs_policy_withdraw(action);
    action->ward->is_to_revert |= action->kind == FS_REVERT;
}

static bool is_to_be_done(const FsDecision *decision)
{
    return fs_decision_is_action(decision) && decision->ward->may_act;
}

void fs_agent_carry_out(FsAgent *agent, const GArray *decisions)
{
    const FsDecision *all = (FsDecision *)decisions->data;
    g_autofree int64_t *entries = g_new0(int64_t, decisions->len);
    for (size_t i = 0; i < decisions->len; i++) {
        FsTarget *target = target_of(agent, &all[i]);
        if (all[i].kind == FS_ABORT_MOVE) {
            if (agent->options.acts)
                target->hosts->to->abort_move(target->hosts, target->config->address);
            continue;
        }
        if (all[i].kind == FS_VERDICT)
            fs_agent_settle(agent, all[i].entry, all[i].ward->bounds->name,
                            verdicts[all[i].verdict].outcome, verdicts[all[i].verdict].detail);
        else
            entries[i] = announce(agent, &all[i]);
        if (is_to_be_done(&all[i]))
            fs_policy_intend(&agent->policy, &all[i], entries[i], agent->now);
        fs_agent_keep_ward(agent, target);
    }
    if (decisions->len == 0)
        return;
    fs_agent_keep_budget(agent);
    bool is_on_disk = fs_agent_commit(agent);
    for (size_t i = 0; i < decisions->len; i++) {
        if (!is_to_be_done(&all[i]))
            continue;
        if (is_on_disk)
            act(agent, &all[i], entries[i]);
        else
            withdraw(agent, &all[i]);
        /* The operator must be able to write while the next host is waited for. */
        fs_agent_commit(agent);
    }
}
