/* Journals each violation and alert, from when it opens to how it turned out. */
#include <math.h>

#include "agent/state.h"
#include "agent/words.h"
#include "report/outlook.h"

void fs_agent_follow_violation(FsAgent *agent, FsSlo *slo, FsSloReading reading)
{
    const FsSloConfig *config = slo->config;
    if (slo->state == FS_SLO_VIOLATED && !slo->violation) {
        g_auto(FsLadder) ladder = fs_ladder_of("", config->unit, false);
        g_autofree char *value = fs_amount_text(&ladder, reading.value),
                        *bound = fs_amount_text(&ladder, config->bound);
        g_autofree char *summary =
            reading.fault ? g_strconcat("violated: ", reading.fault, NULL)
                          : g_strdup_printf("violated: %s is %s %s", value,
                                            config->is_upper ? "above" : "below", bound);
        FsEntry entry = fs_entry_new("violation", agent->time);
        entry.slo = config->name;
        entry.summary = summary;
        entry.outcome = "open";
        slo->violation = fs_agent_record(agent, &entry);
        fs_agent_alert_of_violation(agent, &entry, slo->violation);
    }
    if (slo->state == FS_SLO_VIOLATED) {
        slo->violated_at = agent->time;
    } else if (slo->violation && fs_predictor_violated_steps(slo->predictor) == 0) {
        int64_t now = agent->time;
        agent->time = slo->violated_at + llround(1000 * agent->policy.options.interval);
        fs_agent_settle(agent, slo->violation, config->name, "ended", NULL);
        agent->time = now;
        fs_agent_end_alert(agent, config->name, NULL);
        slo->violation = 0;
        slo->has_learnt = true;
    }
}

static void open_episode(FsAgent *agent, const FsSlo *slo, const FsWard *ward, FsOutlook outlook,
                         FsEpisode *episode)
{
    outlook.basis = agent->options.config->predicts ? outlook.basis : FS_BY_VIOLATION;
    g_autoptr(GString) metrics = g_string_new(NULL);
    for (size_t rank = 0; rank < outlook.count; rank++)
        g_string_append_printf(metrics, "%s%s", rank ? "," : "",
                               fs_measure_kinds[outlook.causes[rank]].name);
    g_autofree char *summary = fs_alert_text(&outlook), *evidence = fs_evidence_text(ward);
    bool is_predicted = outlook.basis != FS_BY_VIOLATION;
    FsEntry entry = fs_entry_new(is_predicted ? "prediction" : "diagnosis", agent->time);
    entry.slo = slo->config->name;
    entry.target = ward->bounds->name;
    entry.summary = summary;
    entry.outcome = "open";
    entry.cause = fs_outlook_cause(&outlook);
    entry.basis = fs_outlook_basis(&outlook);
    entry.metrics = metrics->str;
    entry.seconds = is_predicted ? outlook.seconds : NAN;
    entry.host = ward->host;
    entry.evidence = evidence;
    *episode = (FsEpisode){fs_agent_record(agent, &entry), agent->time, is_predicted, false, false};
    if (is_predicted)
        fs_agent_alert_of_prediction(agent, &entry, episode->entry);
    else if (slo->violation)
        fs_agent_alert_of_violation(agent, &entry, episode->entry);
}

void fs_agent_follow_episode(FsAgent *agent, FsSlo *slo, const FsWard *ward,
                             const FsOutlook *outlook, FsEpisode *episode)
{
    if (episode->entry && (!outlook->is_open || outlook->is_new)) {
        const char *outcome = !episode->is_predicted  ? "ended"
                              : episode->was_violated ? "violated"
                              : episode->was_helped   ? "prevented"
                                                      : "passed";
        fs_agent_settle(agent, episode->entry, episode->is_predicted ? ward->bounds->name : NULL,
                        outcome, NULL);
        fs_agent_end_alert(agent, slo->config->name, ward->bounds->name);
        *episode = (FsEpisode){0};
        slo->has_learnt = true;
    }
    if (!episode->entry && outlook->is_open && outlook->count > 0 &&
        (agent->options.config->predicts || outlook->is_blamed))
        open_episode(agent, slo, ward, *outlook, episode);
    if (!episode->is_predicted || episode->was_violated || slo->state != FS_SLO_VIOLATED)
        return;
    episode->was_violated = true;
    FsEntry change = fs_entry_new(NULL, 0);
    change.lead = (double)(agent->time - episode->time) / 1000;
    fs_journal_settle(fs_agent_write(agent), episode->entry, &change);
}

void fs_agent_note_help(FsAgent *agent, const FsTarget *target)
{
    for (FsSlo *slo = agent->slos; slo < agent->slos + agent->slo_count; slo++) {
        for (size_t i = 0; i < slo->config->count; i++) {
            if (&agent->targets[slo->config->targets[i]] != target)
                continue;
            fs_predictor_note_action(slo->predictor, i);
            slo->episodes[i].was_helped = true;
        }
    }
}
