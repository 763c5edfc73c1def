#include <math.h>
#include <string.h>

#include "agent/state.h"

enum { STEPS_BETWEEN_COMMITS = 6, STEPS_BETWEEN_SAVES = 360 };

static void put_text(FsAgent *agent, const char *key, const char *text)
{
    fs_journal_put(fs_agent_write(agent), key, text, strlen(text));
}

static FsSlo slo_new(const FsAgentConfig *config, const FsSloConfig *slo)
{
    FsAttributeName attributes[FS_MEASURES];
    for (int i = 0; i < FS_MEASURES; i++)
        attributes[i] = (FsAttributeName){fs_measure_kinds[i].name,
                                          fs_measure_kinds[i].resource != FS_NO_RESOURCE};
    g_autofree FsComponentName *components = g_new(FsComponentName, slo->count);
    for (size_t i = 0; i < slo->count; i++)
        components[i] = (FsComponentName){slo->target_names[i], FS_MEASURES, attributes};
    return (FsSlo){.config = slo,
                   .predictor = fs_predictor_new(&config->predictor, components, slo->count),
                   .episodes = g_new0(FsEpisode, slo->count)};
}

static void release(FsAgent *agent)
{
    for (size_t i = 0; i < agent->slo_count; i++) {
        fs_predictor_free(agent->slos[i].predictor);
        g_free(agent->slos[i].episodes);
    }
    for (size_t i = 0; i < agent->policy.count; i++)
        fs_ward_clear(&agent->policy.wards[i]);
    g_array_unref(agent->policy.spent);
    g_array_unref(agent->readings);
    void *parts[] = {agent->policy.wards, agent->targets,  agent->slos,
                     agent->owner,        agent->reverted, agent};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_free(parts[i]);
}

static bool introduce(FsAgent *agent, GError **error)
{
    FsJournal *journal = fs_agent_write(agent);
    fs_journal_interrupt(journal);
    for (FsSlo *slo = agent->slos; slo < agent->slos + agent->slo_count; slo++) {
        const FsSloConfig *config = slo->config;
        g_autofree char *targets = g_strjoinv(",", config->target_names);
        slo->id =
            fs_journal_describe_slo(journal, &(FsJournalSlo){0, config->name, config->unit, targets,
                                                             config->is_upper, config->bound});
    }
    g_autofree char *interval =
        g_strdup_printf("%lld", llround(1000 * agent->policy.options.interval));
    put_text(agent, "interval", interval);
    put_text(agent, "owner", agent->owner);
    put_text(agent, "mode", agent->options.acts ? "acting" : "watching");
    agent->is_writing = false;
    return fs_journal_commit(journal, error);
}

FsAgent *fs_agent_new(const FsAgentOptions *options, double now, GError **error)
{
    const FsAgentConfig *config = options->config;
    size_t count = config->targets->len;
    FsAgent *agent = g_new(FsAgent, 1);
    *agent = (FsAgent){.options = *options,
                       .policy = {config->policy, g_new(FsWard, count), count,
                                  g_array_new(false, false, sizeof(double)), false},
                       .targets = g_new(FsTarget, count),
                       .slos = g_new(FsSlo, config->slos->len),
                       .slo_count = config->slos->len,
                       .now = now,
                       .time = llround(1000 * now),
                       .readings = g_array_new(false, false, sizeof(FsKeptReading))};
    for (size_t i = 0; i < count; i++) {
        const FsTargetConfig *target = fs_config_target(config, i);
        fs_ward_init(&agent->policy.wards[i], &target->bounds);
        agent->targets[i] = (FsTarget){.config = target,
                                       .hosts = options->backends->of[target->bounds.pool],
                                       .ward = &agent->policy.wards[i]};
    }
    for (size_t i = 0; i < agent->slo_count; i++)
        agent->slos[i] = slo_new(config, fs_config_slo(config, i));
    if (fs_agent_restore(agent, error) && introduce(agent, error))
        return agent;
    release(agent);
    return NULL;
}

void fs_agent_free(FsAgent *agent)
{
    if (!agent)
        return;
    for (size_t i = 0; i < agent->slo_count; i++)
        fs_agent_keep_model(agent, &agent->slos[i]);
    for (size_t i = 0; i < agent->policy.count; i++)
        fs_agent_keep_ward(agent, &agent->targets[i]);
    put_text(agent, "mode", "stopped");
    fs_agent_commit(agent);
    fs_journal_interrupt(fs_agent_write(agent));
    fs_agent_commit(agent);
    release(agent);
}

static void heed_operator(FsAgent *agent)
{
    g_autofree char *paused = fs_journal_get_text(agent->options.journal, FS_KEY_PAUSED);
    g_autofree char *revert = fs_journal_get_text(agent->options.journal, FS_KEY_REVERT);
    if (paused && g_str_equal(paused, "yes") != agent->is_paused) {
        agent->is_paused = !agent->is_paused;
        fs_agent_notice(agent, NULL,
                        agent->is_paused ? "paused by the operator" : "resumed by the operator");
    }
    /* A revert is wanted until the operator resumes, so it reaches a target that is away now. */
    bool reverts = agent->is_paused && revert && *revert && agent->options.acts;
    bool is_new = reverts && g_strcmp0(revert, agent->reverted) != 0;
    for (size_t i = 0; i < agent->policy.count; i++)
        agent->policy.wards[i].is_to_revert =
            is_new || (reverts && agent->policy.wards[i].is_to_revert);
    if (is_new) {
        g_free(agent->reverted);
        agent->reverted = g_steal_pointer(&revert);
    }
}

static void claim(FsAgent *agent, FsTarget *target)
{
    g_autoptr(GError) error = NULL;
    FsWard *ward = target->ward;
    bool is_ours =
        agent->options.acts && ward->is_measured &&
        target->hosts->to->claim(target->hosts, target->config->address, agent->owner, &error);
    if (ward->is_measured)
        fs_agent_follow_trouble(
            agent, &target->unclaimed,
            (FsEntry){.target = ward->bounds->name, .summary = "is only watched"},
            error ? error->message : NULL, 1);
    ward->may_act = is_ours && (!agent->is_paused || ward->is_to_revert);
    target->restraint = !agent->options.acts ? "dry run" : is_ours ? "paused" : "not ours";
}

static void save_now_and_then(FsAgent *agent)
{
    for (size_t i = 0; i < agent->slo_count; i++)
        if (agent->slos[i].has_learnt || (agent->steps + (int64_t)i) % STEPS_BETWEEN_SAVES == 0)
            fs_agent_keep_model(agent, &agent->slos[i]);
    if (agent->steps % STEPS_BETWEEN_SAVES == 0)
        fs_journal_thin(fs_agent_write(agent), agent->time);
    if (agent->steps % STEPS_BETWEEN_COMMITS == 1)
        fs_agent_write(agent);
    fs_agent_commit(agent);
}

void fs_agent_step(FsAgent *agent, double now, double wall, const FsSloReading *readings)
{
    agent->now = now;
    agent->time = llround(1000 * wall);
    agent->steps++;
    heed_operator(agent);
    for (FsTarget *target = agent->targets; target < agent->targets + agent->policy.count;
         target++) {
        fs_agent_follow_up(agent, target);
        fs_agent_measure(agent, target);
        claim(agent, target);
        target->ward->alarm = (FsAlarm){.is_judged = true};
    }
    for (size_t i = 0; i < agent->slo_count; i++)
        fs_agent_predict(agent, &agent->slos[i], readings[i]);

    g_autoptr(GArray) rooms = g_array_new(false, false, sizeof(FsRoom));
    g_autoptr(GArray) decisions = g_array_new(false, false, sizeof(FsDecision));
    if (fs_policy_needs_rooms(&agent->policy))
        fs_backends_rooms(agent->options.backends, agent->options.config, rooms);
    fs_policy_decide(&agent->policy, now, rooms, decisions);
    fs_agent_carry_out(agent, decisions);
    save_now_and_then(agent);
}
