/* What the agent sends out: alerts, and its samples. */
#include "agent/state.h"

static const FsDecisionKind alarming[] = {FS_AT_CEILING, FS_NO_ROOM, FS_LEAKING, FS_MOVE_LOST};
static const char *const alarming_names[] = {"ceiling", "no room", "leak", "lost move"};

static void fire(const FsAgent *agent, const char *key, const char *const *labels,
                 const FsEntry *entry, int64_t id)
{
    const FsServerConfig *server = &agent->options.config->server;
    g_autofree char *name = g_uri_escape_string(server->name, NULL, false),
                    *origin = server->url ? fs_url_public(server->url) : NULL;
    g_autofree char *link =
        origin ? g_strdup_printf("%s?page=prevention&agent=%s&entry=%" G_GINT64_FORMAT, origin,
                                 name, id)
               : NULL;
    if (agent->options.notifier)
        fs_notifier_fire(agent->options.notifier,
                         &(FsNotice){key, labels, entry->target ? entry->target : entry->slo,
                                     entry->summary, link, entry->time / 1000},
                         true);
}

static char *episode_key(const char *slo, const char *target)
{
    return g_strconcat(slo, ",", target, NULL);
}

void fs_agent_alert_of_violation(const FsAgent *agent, const FsEntry *entry, int64_t id)
{
    g_autofree char *key = episode_key(entry->slo, NULL);
    fire(agent, key,
         (const char *[]){"alertname", "ForestallViolation", "severity", "critical", "agent",
                          agent->options.config->server.name, "slo", entry->slo, NULL},
         entry, id);
}

void fs_agent_alert_of_prediction(const FsAgent *agent, const FsEntry *entry, int64_t id)
{
    g_autofree char *key = episode_key(entry->slo, entry->target);
    fire(agent, key,
         (const char *[]){"alertname", "ForestallPrediction", "severity", "critical", "agent",
                          agent->options.config->server.name, "slo", entry->slo, "target",
                          entry->target, NULL},
         entry, id);
}

void fs_agent_end_alert(const FsAgent *agent, const char *slo, const char *target)
{
    g_autofree char *key = episode_key(slo, target);
    if (agent->options.notifier)
        fs_notifier_resolve(agent->options.notifier, key);
}

static char *notice_key(const FsTarget *target, size_t place)
{
    return g_strconcat(",", target->ward->bounds->name, ",", alarming_names[place], NULL);
}

void fs_agent_alert_of_notice(const FsAgent *agent, FsTarget *target, FsDecisionKind kind,
                              const FsEntry *entry, int64_t id)
{
    for (size_t i = 0; i < G_N_ELEMENTS(alarming); i++) {
        if (alarming[i] != kind)
            continue;
        g_autofree char *key = notice_key(target, i);
        target->alerted |= 1U << kind;
        fire(agent, key,
             (const char *[]){"alertname", "ForestallNeedsHelp", "severity", "critical", "agent",
                              agent->options.config->server.name, "target", entry->target, "reason",
                              alarming_names[i], NULL},
             entry, id);
    }
}

static void end_notices(const FsAgent *agent, FsTarget *target)
{
    for (size_t i = 0; i < G_N_ELEMENTS(alarming) && agent->options.notifier; i++) {
        if (!(target->alerted & ~target->ward->told & 1U << alarming[i]))
            continue;
        g_autofree char *key = notice_key(target, i);
        fs_notifier_resolve(agent->options.notifier, key);
    }
    target->alerted &= target->ward->told;
}

void fs_agent_tell_of_step(const FsAgent *agent, const FsSloReading *readings)
{
    FsUplink *uplink = agent->options.uplink;
    for (FsTarget *target = agent->targets; target < agent->targets + agent->policy.count;
         target++) {
        const FsWard *ward = target->ward;
        end_notices(agent, target);
        if (!uplink || !ward->is_measured)
            continue;
        for (int i = 0; i < FS_MEASURES; i++)
            fs_uplink_add(uplink, ward->bounds->name, fs_measure_kinds[i].name, agent->time,
                          ward->rates[i]);
        fs_uplink_add(uplink, ward->bounds->name, "cpu_limit", agent->time, ward->limit[FS_CPU]);
        fs_uplink_add(uplink, ward->bounds->name, "mem_limit", agent->time, ward->limit[FS_MEMORY]);
    }
    if (!uplink)
        return;
    for (size_t i = 0; i < agent->slo_count; i++) {
        g_autofree char *node = g_strconcat("slo ", agent->slos[i].config->name, NULL);
        fs_uplink_add(uplink, node, agent->slos[i].config->name, agent->time, readings[i].value);
    }
    fs_uplink_end_step(uplink);
}
