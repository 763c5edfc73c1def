#include "agent/config.h"

#include <math.h>
#include <string.h>

#include "base/error.h"
#include "base/time.h"
#include "hosts/cgroup.h"

enum { DEFAULT_INTERVAL = 5, MOST_TARGETS = 10000, MOST_SLOS = 1000 };

#define SHORTEST_INTERVAL 0.1

typedef struct {
    FsAgentConfig *config;
    GHashTable *targets;   /* from a name to its place, plus 1 */
    GHashTable *addresses; /* that are taken */
} Reading;

static void host_clear(void *host)
{
    g_free(((FsHostConfig *)host)->name);
    g_free(((FsHostConfig *)host)->uri);
}

static void target_clear(void *data)
{
    FsTargetConfig *target = data;
    g_free(target->address);
    g_free(target->bounds.name);
    g_free(target->bounds.group);
    g_strfreev(target->bounds.hosts);
    g_strfreev(target->bounds.last_resort);
}

static void slo_clear(void *data)
{
    FsSloConfig *slo = data;
    void *parts[] = {slo->name, slo->probe, slo->promql, slo->prometheus, slo->unit, slo->targets};
    for (size_t i = 0; i < G_N_ELEMENTS(parts); i++)
        g_free(parts[i]);
    g_strfreev(slo->program);
    g_strfreev(slo->target_names);
    fs_http_access_clear(&slo->access);
}

static GArray *array_new(size_t size, GDestroyNotify clear)
{
    GArray *array = g_array_new(false, true, (guint)size);
    g_array_set_clear_func(array, clear);
    return array;
}

static void *append(GArray *array)
{
    g_array_set_size(array, array->len + 1);
    return array->data + (size_t)(array->len - 1) * g_array_get_element_size(array);
}

static double or_else(double given, double usual)
{
    return given > 0 ? given : usual;
}

static bool read_agent(Reading *reading, const FsSection *section, GError **error)
{
    FsAgentConfig *config = reading->config;
    FsPolicyOptions *policy = &config->policy;
    const FsField fields[] = {
        {"state", FS_FIELD_PATH, &config->state},
        {"name", FS_FIELD_TEXT, &config->server.name},
        {"interval", FS_FIELD_SECONDS, &policy->interval},
        {"predict", FS_FIELD_FLAG, &config->predicts},
        {"lookahead", FS_FIELD_SECONDS, &policy->lookahead},
        {"burst", FS_FIELD_SECONDS, &policy->burst},
        {"cooldown", FS_FIELD_SECONDS, &policy->cooldown},
        {"hold", FS_FIELD_SECONDS, &policy->hold},
        {"budget", FS_FIELD_COUNT, &policy->budget},
        {"budget_window", FS_FIELD_SECONDS, &policy->budget_window},
        {"moves", FS_FIELD_COUNT, &policy->most_moves},
        {"move_deadline", FS_FIELD_SECONDS, &policy->move_deadline},
        {"move_cooldown", FS_FIELD_SECONDS, &policy->move_cooldown},
        {"cgroup_root", FS_FIELD_PATH, &config->cgroup_root},
        {.key = NULL},
    };
    if (section && !fs_section_read(section, fields, error))
        return false;
    double step = policy->interval;
    policy->lookahead = or_else(policy->lookahead, FS_DEFAULT_LOOKAHEAD * step);
    policy->cooldown = or_else(policy->cooldown, 2 * step);
    policy->hold = or_else(policy->hold, 24 * step);
    policy->budget_window = or_else(policy->budget_window, 12 * step);
    policy->move_deadline = or_else(policy->move_deadline, 60 * step);
    policy->move_cooldown = or_else(policy->move_cooldown, 360 * step);
    config->state = config->state ? config->state : g_strdup(FS_DEFAULT_STATE);
    config->server.name = config->server.name ? config->server.name : g_strdup(g_get_host_name());
    config->cgroup_root = config->cgroup_root ? config->cgroup_root : g_strdup(FS_CGROUP_ROOT);
    if (step < SHORTEST_INTERVAL || step > FS_HOUR)
        return fs_section_fail(section, "interval", error, "interval is from 100ms to 1h");
    double steps = round(policy->lookahead / step);
    if (steps < 1 || steps > FS_MOST_LOOKAHEAD)
        return fs_section_fail(section, "lookahead", error, "lookahead is from 1 to %d intervals",
                               FS_MOST_LOOKAHEAD);
    policy->burst = or_else(policy->burst, FS_DEFAULT_BURST * MIN(step / DEFAULT_INTERVAL, 1));
    config->predictor = (FsPredictorOptions){step, (int)steps, policy->burst};
    return true;
}

static bool read_host(Reading *reading, const FsSection *section, GError **error)
{
    FsHostConfig *host = append(reading->config->hosts);
    *host = (FsHostConfig){g_strdup(section->name), NULL, {NAN, NAN}, 1};
    const FsField fields[] = {
        {"uri", FS_FIELD_TEXT, &host->uri},
        {"cpu_reserve", FS_FIELD_AMOUNT, &host->reserve[FS_CPU]},
        {"memory_reserve", FS_FIELD_BYTES, &host->reserve[FS_MEMORY]},
        {"cpu_overcommit", FS_FIELD_AMOUNT, &host->cpu_overcommit},
        {.key = NULL},
    };
    if (!fs_section_read(section, fields, error))
        return false;
    if (host->cpu_overcommit < 1)
        return fs_section_fail(section, "cpu_overcommit", error, "cpu_overcommit is 1 or more");
    if (g_str_equal(host->name, FS_LOCAL_HOST))
        return !host->uri ||
               fs_section_fail(
                   section, "uri", error,
                   "[host local] is for this machine's cgroups; give a libvirt host another name");
    return host->uri ||
           fs_section_fail(section, NULL, error, "a host needs a uri, such as qemu:///system");
}

const FsHostConfig *fs_config_host(const FsAgentConfig *config, const char *name)
{
    for (size_t i = 0; i < config->hosts->len; i++)
        if (g_str_equal(g_array_index(config->hosts, FsHostConfig, i).name, name))
            return &g_array_index(config->hosts, FsHostConfig, i);
    return NULL;
}

static bool check_moves(const FsAgentConfig *config, const FsSection *section,
                        const FsWardBounds *bounds, GError **error)
{
    size_t hosts = config->hosts->len - (fs_config_host(config, FS_LOCAL_HOST) != NULL);
    if (bounds->pool == FS_VMS && hosts == 0)
        return fs_section_fail(section, "vm", error,
                               "a vm needs a [host NAME] section with its uri");
    if (bounds->may_migrate && (bounds->pool != FS_VMS || hosts < 2))
        return fs_section_fail(section, "migrate", error,
                               "only a vm can migrate, and only with two hosts or more");
    for (char **name = bounds->hosts; name && *name; name++)
        if (!fs_config_host(config, *name))
            return fs_section_fail(section, "hosts", error, "there is no [host %s]", *name);
    return true;
}

static bool read_target(Reading *reading, const FsSection *section, GError **error)
{
    FsTargetConfig *target = append(reading->config->targets);
    FsWardBounds *bounds = &target->bounds;
    *bounds = (FsWardBounds){.name = g_strdup(section->name), .last_resort_gap = FS_HOUR};
    g_autofree char *cgroup = NULL, *vm = NULL;
    const FsField fields[] = {
        {"cgroup", FS_FIELD_TEXT, &cgroup},
        {"vm", FS_FIELD_TEXT, &vm},
        {"cpu_max", FS_FIELD_AMOUNT, &bounds->most[FS_CPU]},
        {"memory_max", FS_FIELD_BYTES, &bounds->most[FS_MEMORY]},
        {"migrate", FS_FIELD_FLAG, &bounds->may_migrate},
        {"hosts", FS_FIELD_NAMES, &bounds->hosts},
        {"anti_affinity", FS_FIELD_TEXT, &bounds->group},
        {"last_resort", FS_FIELD_COMMAND, &bounds->last_resort},
        {"last_resort_gap", FS_FIELD_SECONDS, &bounds->last_resort_gap},
        {.key = NULL},
    };
    if (!fs_section_read(section, fields, error))
        return false;
    if (!cgroup == !vm)
        return fs_section_fail(section, NULL, error, "a target needs either a cgroup or a vm");
    if (reading->config->targets->len > MOST_TARGETS)
        return fs_section_fail(section, NULL, error, "an agent takes at most %d targets",
                               MOST_TARGETS);
    bounds->pool = vm ? FS_VMS : FS_CGROUPS;
    target->address = g_strdup(vm ? vm : cgroup);
    g_hash_table_insert(reading->targets, bounds->name,
                        GUINT_TO_POINTER(reading->config->targets->len));
    g_autofree char *plain =
        vm ? g_strconcat(" ", vm, NULL)
           : g_canonicalize_filename(cgroup, g_str_has_prefix(cgroup, "./") ? "/ own" : "/");
    if (!g_hash_table_add(reading->addresses, g_steal_pointer(&plain)))
        return fs_section_fail(section, vm ? "vm" : "cgroup", error, "%s is a target above already",
                               target->address);
    return check_moves(reading->config, section, bounds, error);
}

static bool check_source(const FsSection *section, const FsSloConfig *slo, GError **error)
{
    if (!!slo->probe + !!slo->promql + !!slo->program != 1)
        return fs_section_fail(section, NULL, error,
                               "an SLO needs one of probe, promql and program");
    if (!slo->promql != !slo->prometheus)
        return fs_section_fail(section, slo->promql ? "promql" : "prometheus", error,
                               "promql and prometheus, the server's URL, go together");
    if (!slo->program && !fs_url_is_http(slo->probe ? slo->probe : slo->prometheus))
        return fs_section_fail(section, slo->probe ? "probe" : "prometheus", error,
                               "the URL starts with http:// or https://");
    if (slo->probe && !(slo->is_upper && slo->bound > 0 && slo->bound < 1000 * slo->timeout))
        return fs_section_fail(
            section, "probe", error,
            "a probe needs \"above\", in milliseconds and less than its timeout");
    return !slo->access.password_file || slo->access.user ||
           fs_section_fail(section, "password_file", error, "password_file needs a user");
}

static bool find_targets(const Reading *reading, const FsSection *section, FsSloConfig *slo,
                         GError **error)
{
    if (!slo->target_names)
        return fs_section_fail(
            section, NULL, error,
            "an SLO names the targets that it depends on, such as \"targets = web, db\"");
    slo->targets = g_new(size_t, g_strv_length(slo->target_names));
    g_autoptr(GHashTable) named = g_hash_table_new(g_str_hash, g_str_equal);
    for (char **name = slo->target_names; *name; name++) {
        size_t place = GPOINTER_TO_UINT(g_hash_table_lookup(reading->targets, *name));
        if (place == 0)
            return fs_section_fail(section, "targets", error, "there is no [target %s]", *name);
        if (!g_hash_table_add(named, *name))
            return fs_section_fail(section, "targets", error, "%s is named twice", *name);
        slo->targets[slo->count++] = place - 1;
    }
    return true;
}

static bool read_slo(Reading *reading, const FsSection *section, GError **error)
{
    FsSloConfig *slo = append(reading->config->slos);
    slo->name = g_strdup(section->name);
    double above = NAN, below = NAN;
    const FsField fields[] = {
        {"probe", FS_FIELD_TEXT, &slo->probe},
        {"promql", FS_FIELD_TEXT, &slo->promql},
        {"prometheus", FS_FIELD_TEXT, &slo->prometheus},
        {"program", FS_FIELD_COMMAND, &slo->program},
        {"above", FS_FIELD_NUMBER, &above},
        {"below", FS_FIELD_NUMBER, &below},
        {"targets", FS_FIELD_NAMES, &slo->target_names},
        {"unit", FS_FIELD_TEXT, &slo->unit},
        {"timeout", FS_FIELD_SECONDS, &slo->timeout},
        FS_ACCESS_FIELDS(&slo->access),
        {.key = NULL},
    };
    if (!fs_section_read(section, fields, error))
        return false;
    if (isnan(above) == isnan(below))
        return fs_section_fail(
            section, NULL, error,
            "an SLO needs either \"above\" or \"below\": the bound past which it is violated");
    if (reading->config->slos->len > MOST_SLOS)
        return fs_section_fail(section, NULL, error, "an agent takes at most %d SLOs", MOST_SLOS);
    slo->is_upper = isnan(below);
    slo->bound = slo->is_upper ? above : below;
    slo->unit = slo->unit ? slo->unit : g_strdup(slo->probe ? "ms" : "");
    double interval = reading->config->policy.interval;
    slo->timeout =
        or_else(slo->timeout, slo->probe ? MAX(interval, slo->bound / 500) : MAX(2 * interval, 2));
    return check_source(section, slo, error) && find_targets(reading, section, slo, error);
}

static bool read_server(Reading *reading, const FsSection *section, GError **error)
{
    FsServerConfig *server = &reading->config->server;
    const FsField fields[] = {{"url", FS_FIELD_TEXT, &server->url},
                              {"token_file", FS_FIELD_PATH, &server->access.token_file},
                              {"ca_file", FS_FIELD_PATH, &server->access.ca_file},
                              {.key = NULL}};
    return fs_section_read(section, fields, error) &&
           (!server->url || fs_url_is_http(server->url) ||
            fs_section_fail(section, "url", error, "the URL starts with http:// or https://"));
}

static bool read_alerts(Reading *reading, const FsSection *section, GError **error)
{
    FsNotifyOptions *alerts = &reading->config->alerts;
    g_autofree char *webhook_file = NULL;
    const FsField fields[] = {
        {"alertmanager", FS_FIELD_NAMES, &alerts->alertmanagers},
        {"webhook", FS_FIELD_NAMES, &alerts->webhooks},
        {"webhook_file", FS_FIELD_PATH, &webhook_file},
        FS_ACCESS_FIELDS(&alerts->access),
        {.key = NULL},
    };
    g_autoptr(GError) cause = NULL;
    return fs_section_read(section, fields, error) &&
           (fs_notify_options_complete(alerts, webhook_file, &cause) ||
            fs_section_fail(section, NULL, error, "%s", cause->message));
}

/* Each kind may refer to those before it. */
static const struct {
    const char *kind;
    bool (*read)(Reading *reading, const FsSection *section, GError **error);
} kinds[] = {{"host", read_host},
             {"target", read_target},
             {"slo", read_slo},
             {"server", read_server},
             {"alerts", read_alerts}};

static bool check_heading(const FsSection *section, GError **error)
{
    if (g_strv_contains((const char *[]){"agent", "server", "alerts", NULL}, section->kind))
        return !*section->name ||
               fs_section_fail(section, NULL, error, "[%s] takes no name", section->kind);
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++)
        if (g_str_equal(section->kind, kinds[i].kind))
            return (*section->name && !strchr(section->name, ',')) ||
                   fs_section_fail(section, NULL, error,
                                   "this needs a name without commas, as in [%s shop]",
                                   section->kind);
    return fs_section_fail(
        section, NULL, error,
        "the sections are [agent], [host NAME], [target NAME], [slo NAME], [server] and [alerts]");
}

FsAgentConfig *fs_agent_config_read(const GPtrArray *sections, GError **error)
{
    g_autoptr(FsAgentConfig) config = g_new(FsAgentConfig, 1);
    *config =
        (FsAgentConfig){.predicts = true,
                        .policy = {.interval = DEFAULT_INTERVAL, .budget = 20, .most_moves = 1},
                        .hosts = array_new(sizeof(FsHostConfig), host_clear),
                        .targets = array_new(sizeof(FsTargetConfig), target_clear),
                        .slos = array_new(sizeof(FsSloConfig), slo_clear)};
    g_autoptr(GHashTable) targets = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) addresses = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    Reading reading = {config, targets, addresses};
    const FsSection *agent = NULL, *const *all = (const FsSection *const *)sections->pdata;
    for (size_t i = 0; i < sections->len; i++) {
        if (!check_heading(all[i], error))
            return NULL;
        agent = g_str_equal(all[i]->kind, "agent") ? all[i] : agent;
    }
    if (!read_agent(&reading, agent, error))
        return NULL;
    for (size_t kind = 0; kind < G_N_ELEMENTS(kinds); kind++)
        for (size_t i = 0; i < sections->len; i++)
            if (g_str_equal(all[i]->kind, kinds[kind].kind) &&
                !kinds[kind].read(&reading, all[i], error))
                return NULL;
    return g_steal_pointer(&config);
}

FsAgentConfig *fs_agent_config_load(const char *path, GError **error)
{
    g_autoptr(GPtrArray) sections = fs_sections_load(path, error);
    g_autoptr(FsAgentConfig) config = sections ? fs_agent_config_read(sections, error) : NULL;
    if (!config || config->slos->len > 0)
        return g_steal_pointer(&config);
    fs_fail(error, FS_ERROR_INPUT,
            "%s has no [slo NAME] section, and the agent acts only for the sake of an SLO", path);
    return NULL;
}

void fs_agent_config_free(FsAgentConfig *config)
{
    if (!config)
        return;
    g_array_unref(config->hosts);
    g_array_unref(config->targets);
    g_array_unref(config->slos);
    g_free(config->server.url);
    g_free(config->server.name);
    fs_http_access_clear(&config->server.access);
    fs_notify_options_clear(&config->alerts);
    g_free(config->state);
    g_free(config->cgroup_root);
    g_free(config);
}
