#include <errno.h>
#include <math.h>
#include <sys/stat.h>
#include <unistd.h>

#include "agent/gauge.h"
#include "agent/survey.h"
#include "agent/uplink.h"
#include "agent/words.h"
#include "hosts/libvirt_hosts.h"
#include "journal/journal.h"
#include "report/listing.h"
#include "report/outlook.h"
#include "report/text.h"

typedef struct {
    const FsAgentConfig *config;
    const FsBackends *backends;
    GString *remarks;
    size_t faults;
} Check;

static void remark(Check *check, bool is_fault, const char *subject, const char *text)
{
    g_autofree char *line = g_strconcat(is_fault ? "Fault: " : "Note: ", subject, ": ", text, NULL);
    fs_text_append_printable(check->remarks, line);
    g_string_append_c(check->remarks, '\n');
    check->faults += is_fault;
}

static void check_slos(Check *check, FILE *out)
{
    g_auto(FsListing) listing =
        fs_listing_new((const char *[]){"SLO", "NOW", "VIOLATED IF", "STATE", NULL});
    for (size_t i = 0; i < check->config->slos->len; i++) {
        const FsSloConfig *slo = fs_config_slo(check->config, i);
        g_autoptr(FsHttp) http = fs_http_new(&slo->access);
        FsSloReading reading = fs_slo_read(slo, http, NULL);
        g_autofree char *fault = reading.fault;
        g_auto(FsLadder) ladder = fs_ladder_of("", slo->unit, false);
        g_autofree char *now = fault ? g_strdup("-") : fs_amount_text(&ladder, reading.value),
                        *bound = fs_amount_text(&ladder, slo->bound);
        g_autofree char *rule = g_strconcat(slo->is_upper ? "above " : "below ", bound, NULL);
        fs_listing_add(&listing,
                       (const char *[]){slo->name, now, rule,
                                        fault                                    ? "failed"
                                        : fs_slo_is_violated(slo, reading.value) ? "violated"
                                                                                 : "met"});
        if (fault)
            remark(check, true, slo->name, fault);
    }
    fs_listing_print(&listing, out);
}

static char *headroom_of(const FsWardBounds *bounds, const FsReading *reading, FsResource resource,
                         bool *can_grow)
{
    double limit = reading->limit[resource],
           ceiling = MIN(bounds->most[resource], reading->most[resource]);
    g_autofree char *now = fs_limit_text(resource, limit), *most = fs_limit_text(resource, ceiling);
    *can_grow |= ceiling > 1.02 * limit;
    if (ceiling > 1.02 * limit)
        return g_strdup_printf("%s, up to %s", now, most);
    return reading->most[resource] <= 1.02 * limit
               ? g_strdup_printf("%s, all that it can have", now)
           : bounds->most[resource] == 0
               ? g_strdup_printf("%s, with no %s_max", now, fs_resource_name(resource))
               : g_strdup_printf("%s, at its %s_max", now, fs_resource_name(resource));
}

static void check_target(Check *check, const FsTargetConfig *target, bool has_slo,
                         FsListing *listing)
{
    const FsWardBounds *bounds = &target->bounds;
    FsHosts *hosts = check->backends->of[bounds->pool];
    g_autoptr(GError) error = NULL, blindness = NULL;
    FsReading reading;
    if (!hosts->to->measure(hosts, target->address, &reading, &error)) {
        fs_listing_add(listing, (const char *[]){bounds->name, "-", "-", "-", "-"});
        remark(check, true, bounds->name, error->message);
        return;
    }
    bool can_grow = false, may_act = hosts->to->may_act(hosts, target->address, &error);
    g_autofree char *cpu = headroom_of(bounds, &reading, FS_CPU, &can_grow),
                    *memory = headroom_of(bounds, &reading, FS_MEMORY, &can_grow);
    fs_listing_add(
        listing, (const char *[]){bounds->name, reading.host, cpu, memory, may_act ? "yes" : "no"});
    if (error)
        remark(check, true, bounds->name, error->message);
    if (bounds->pool == FS_VMS &&
        !fs_libvirt_hosts_check_memory(hosts, target->address, &blindness))
        remark(check, false, bounds->name, blindness->message);
    if (!can_grow)
        remark(check, false, bounds->name,
               "it has no headroom, so the agent cannot scale it; run it with limits below its "
               "maximum");
    if (!has_slo)
        remark(check, false, bounds->name, "no SLO names it, so nothing will be done for it");
    g_autofree char *program =
        bounds->last_resort ? g_find_program_in_path(bounds->last_resort[0]) : NULL;
    if (bounds->last_resort && !program)
        remark(check, true, bounds->name, "its last_resort is no program that can be run");
}

static void check_targets(Check *check, FILE *out)
{
    const FsAgentConfig *config = check->config;
    g_autofree bool *has_slo = g_new0(bool, config->targets->len);
    for (size_t i = 0; i < config->slos->len; i++)
        for (size_t j = 0; j < fs_config_slo(config, i)->count; j++)
            has_slo[fs_config_slo(config, i)->targets[j]] = true;
    g_auto(FsListing) listing =
        fs_listing_new((const char *[]){"TARGET", "HOST", "CPU", "MEMORY", "MAY ACT", NULL});
    for (size_t i = 0; i < config->targets->len; i++)
        check_target(check, fs_config_target(config, i), has_slo[i], &listing);
    fs_listing_print(&listing, out);
}

static void check_hosts(Check *check, FILE *out)
{
    g_autoptr(GArray) rooms = g_array_new(false, false, sizeof(FsRoom));
    fs_backends_rooms(check->backends, check->config, rooms);
    g_auto(FsListing) listing =
        fs_listing_new((const char *[]){"HOST", "FREE CPU", "FREE MEMORY", NULL});
    for (const FsRoom *room = (FsRoom *)rooms->data; room < (FsRoom *)rooms->data + rooms->len;
         room++) {
        g_autofree char *cpu = fs_limit_text(FS_CPU, fmax(room->free[FS_CPU], 0)),
                        *memory = fs_limit_text(FS_MEMORY, fmax(room->free[FS_MEMORY], 0));
        fs_listing_add(&listing, (const char *[]){room->name, room->is_reachable ? cpu : "-",
                                                  room->is_reachable ? memory : "-"});
        g_autoptr(GError) error = NULL;
        if (room->pool == FS_VMS &&
            !fs_libvirt_hosts_check_host(check->backends->of[FS_VMS], room->name, &error))
            remark(check, true, room->name, error->message);
        else if (room->free[FS_CPU] <= 0)
            remark(check, false, room->name,
                   "all its CPU is promised; see cpu_overcommit and cpu_reserve in its [host] "
                   "section");
    }
    fs_listing_print(&listing, out);
}

static void check_state(Check *check)
{
    g_autofree char *path = g_strdup(check->config->state);
    while (access(path, F_OK) != 0 && errno == ENOENT) {
        g_autofree char *child = path;
        path = g_path_get_dirname(child);
    }
    if (access(path, W_OK) != 0)
        remark(check, true, check->config->state,
               "this user cannot write it; choose another place with \"state\" in [agent]");
    g_autoptr(GError) error = NULL;
    struct stat file;
    if (stat(check->config->state, &file) == 0 && file.st_size > 0)
        fs_journal_close(fs_journal_open(check->config->state, FS_JOURNAL_READ, &error));
    if (error)
        remark(check, true, "state", error->message);
}

size_t fs_agent_check(const FsAgentConfig *config, const FsBackends *backends, FILE *out)
{
    g_autoptr(GString) remarks = g_string_new(NULL);
    Check check = {config, backends, remarks, 0};
    check_state(&check);
    g_autoptr(GError) error = NULL;
    if (config->server.url && !fs_uplink_check(&config->server, &error))
        remark(&check, true, "[server]", error->message);
    check_slos(&check, out);
    fputc('\n', out);
    check_targets(&check, out);
    fputc('\n', out);
    check_hosts(&check, out);
    fprintf(out, "%s%s", remarks->len ? "\n" : "", remarks->str);
    return check.faults;
}
