/* Who may change a target: only the agent that holds it, and only while the operator lets it. */
#include "agent/state.h"

void fs_agent_claim(FsAgent *agent, FsTarget *target)
{
    g_autoptr(GError) error = NULL;
    const FsWard *ward = target->ward;
    target->is_ours =
        agent->options.acts && ward->is_measured &&
        target->hosts->to->claim(target->hosts, target->config->address, agent->owner, &error);
    if (ward->is_measured)
        fs_agent_follow_trouble(
            agent, &target->unclaimed,
            (FsEntry){.target = ward->bounds->name, .summary = "is only watched"},
            error ? error->message : NULL, 1);
}

static void heed_pause(FsAgent *agent)
{
    g_autofree char *paused = fs_journal_get_text(agent->options.journal, FS_KEY_PAUSED);
    if (!paused || g_str_equal(paused, "yes") == agent->is_paused)
        return;
    agent->is_paused = !agent->is_paused;
    FsEntry entry = fs_entry_new("notice", agent->time);
    entry.summary = agent->is_paused ? "paused by the operator" : "resumed by the operator";
    fs_agent_record(agent, &entry);
}

void fs_agent_heed_operator(FsAgent *agent)
{
    heed_pause(agent);
    g_autofree char *revert = fs_journal_get_text(agent->options.journal, FS_KEY_REVERT);
    /* A revert is wanted until the operator resumes, so it reaches a target that is away now. */
    bool reverts = agent->is_paused && revert && *revert && agent->options.acts;
    bool is_new = reverts && g_strcmp0(revert, agent->reverted) != 0;
    for (FsTarget *target = agent->targets; target < agent->targets + agent->policy.count;
         target++) {
        FsWard *ward = target->ward;
        ward->is_to_revert = is_new || (reverts && ward->is_to_revert);
        ward->may_act = target->is_ours && (!agent->is_paused || ward->is_to_revert);
    }
    if (is_new) {
        g_free(agent->reverted);
        agent->reverted = g_steal_pointer(&revert);
    }
}

const char *fs_agent_restraint(const FsAgent *agent, const FsTarget *target)
{
    return !agent->options.acts ? "dry run" : target->is_ours ? "paused" : "not ours";
}
