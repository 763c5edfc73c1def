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

static void settlement_clear(void *settlement)
{
    g_free(((FsSettlement *)settlement)->detail);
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
    g_array_unref(agent->settlements);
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
    fs_agent_keep_clocks(agent);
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
                       .readings = g_array_new(false, false, sizeof(FsKeptReading)),
                       .settlements = g_array_new(false, false, sizeof(FsSettlement))};
    g_array_set_clear_func(agent->settlements, settlement_clear);
    for (size_t i = 0; i < count; i++) {
        const FsTargetConfig *target = fs_config_target(config, i);
        fs_ward_init(&agent->policy.wards[i], &target->bounds);
        agent->targets[i] = (FsTarget){.config = target,
                                       .hosts = options->backends->of[target->bounds.pool],
                                       .ward = &agent->policy.wards[i]};
    }
    for (size_t i = 0; i < agent->slo_count; i++) {
        const FsSloConfig *slo = fs_config_slo(config, i);
        agent->slos[i] = slo_new(config, slo);
        for (size_t j = 0; j < slo->count; j++)
            agent->targets[slo->targets[j]].has_slo = true;
    }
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

static void save_now_and_then(FsAgent *agent)
{
    for (FsTarget *target = agent->targets; target < agent->targets + agent->policy.count; target++)
        if (target->kept_limits[FS_CPU] != target->ward->record.expected[FS_CPU] ||
            target->kept_limits[FS_MEMORY] != target->ward->record.expected[FS_MEMORY])
            fs_agent_keep_ward(agent, target);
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
    agent->now = now + agent->set_back;
    agent->time = llround(1000 * wall);
    agent->steps++;
    for (FsTarget *target = agent->targets; target < agent->targets + agent->policy.count;
         target++) {
        fs_agent_follow_up(agent, target);
        fs_agent_measure(agent, target);
        fs_agent_claim(agent, target);
        target->ward->alarm = (FsAlarm){.is_judged = target->has_slo};
    }
    for (size_t i = 0; i < agent->slo_count; i++)
        fs_agent_predict(agent, &agent->slos[i], readings[i]);

    g_autoptr(GArray) rooms = g_array_new(false, false, sizeof(FsRoom));
    g_autoptr(GArray) decisions = g_array_new(false, false, sizeof(FsDecision));
    if (fs_policy_needs_rooms(&agent->policy))
        fs_backends_rooms(agent->options.backends, agent->options.config, rooms);
    /* Last, as hosts can be slow and a pause must count at once. */
    fs_agent_heed_operator(agent);
    fs_policy_decide(&agent->policy, agent->now, rooms, decisions);
    fs_agent_carry_out(agent, decisions);
    save_now_and_then(agent);
    fs_agent_tell_of_step(agent, readings);
}
