#include "cli/pulling.h"

#include <string.h>

#include "base/error.h"
#include "cli/command.h"

static void tell(const char *sentence)
{
    fs_command_tell("", sentence);
}

void fs_pulling_entries(FsPullOptions *options, GOptionEntry entries[FS_PULL_OPTION_COUNT])
{
    const GOptionArg text = G_OPTION_ARG_STRING, file = G_OPTION_ARG_FILENAME;
    FsHttpAccess *access = &options->access;
    const GOptionEntry all[FS_PULL_OPTION_COUNT] = {
        {"query", 0, 0, G_OPTION_ARG_STRING_ARRAY, &options->queries,
         "For a URL: in place of the usual metrics; may repeat", "NAME=PROMQL"},
        {"node-label", 0, 0, text, &options->labels.node, "Names the node (domain, pod, instance)",
         "LABEL"},
        {"cluster-label", 0, 0, text, &options->labels.cluster,
         "Names its peers (cluster, pool, job)", "LABEL"},
        {"datacenter-label", 0, 0, text, &options->labels.datacenter,
         "Names their site (datacenter, dc, region)", "LABEL"},
        {"prometheus-token-file", 0, 0, file, &access->token_file, "Holds a bearer token", "FILE"},
        {"prometheus-user", 0, 0, text, &access->user, "For basic authentication", "NAME"},
        {"prometheus-password-file", 0, 0, file, &access->password_file,
         "Holds that user's password", "FILE"},
        {"prometheus-ca-file", 0, 0, file, &access->ca_file,
         "The authority that signed its certificate", "FILE"},
        {"prometheus-tenant", 0, 0, text, &access->tenant, "Mimir's X-Scope-OrgID", "NAME"},
        G_OPTION_ENTRY_NULL,
    };
    memcpy(entries, all, sizeof all);
    options->tell = tell;
}

int64_t fs_pulling_start(int64_t from, int64_t to, bool learns)
{
    if (from == INT64_MIN)
        return to - FS_WEEK;
    return learns ? from - CLAMP(to - from, FS_DAY, FS_WEEK) : from;
}

FsInput *fs_pulling_open(char *const *urls, const FsPullOptions *options, int64_t from, int64_t to,
                         int64_t step, FsProgress *progress, GError **error)
{
    g_autoptr(FsGathering) gathering = fs_gathering_new();
    g_autoptr(FsNamer) namer = fs_namer_new(&options->labels, NULL, NULL);
    for (; *urls; urls++) {
        g_autoptr(FsPull) pull = fs_pull_new(*urls, options, namer);
        FsPullPlan plan;
        if (!fs_pull_choose_queries(pull, from, to, error) ||
            !fs_pull_plan(pull, from, to, &plan, error))
            return NULL;
        plan.step = step ? step : plan.step;
        if (!fs_pull_announce(pull, plan, to, error) ||
            !fs_pull_fetch(pull, plan, to, gathering, progress, error))
            return NULL;
    }
    if (fs_gathering_totals(gathering).samples > 0)
        return fs_input_of(g_steal_pointer(&gathering));
    fs_fail(error, FS_ERROR_INPUT,
            "the queries gave no samples in that time; try them in Prometheus' own page");
    return NULL;
}
