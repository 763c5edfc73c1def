/* The agent's configuration file. packaging/agent.ini explains each setting. */
#pragma once

#include "config/sections.h"
#include "notify/notifier.h"
#include "predict/predictor.h"
#include "prevent/policy.h"
#include "remote/http.h"

#define FS_DEFAULT_STATE "/var/lib/forestall/agent.db"
#define FS_LOCAL_HOST "local"

typedef enum { FS_CGROUPS, FS_VMS, FS_POOLS } FsPool;

typedef struct {
    char *name, *uri;             /* no URI for this machine's cgroups */
    double reserve[FS_RESOURCES]; /* NaN for the default share */
    double cpu_overcommit;
} FsHostConfig;

typedef struct {
    FsWardBounds bounds;
    char *address; /* the cgroup or the VM */
} FsTargetConfig;

typedef struct {
    char *name;
    char *probe, *promql, *prometheus;
    GStrv program;
    FsHttpAccess access;
    double timeout;
    char *unit;
    bool is_upper; /* it is violated above the bound */
    double bound;
    GStrv target_names;
    size_t count, *targets;
} FsSloConfig;

typedef struct {
    char *url;  /* or NULL */
    char *name; /* of this agent */
    FsHttpAccess access;
} FsServerConfig;

typedef struct {
    char *state, *cgroup_root;
    FsServerConfig server;
    FsNotifyOptions alerts; /* but for `tell` */
    bool predicts;
    FsPredictorOptions predictor;
    FsPolicyOptions policy;
    GArray *hosts, *targets, *slos; /* of the above */
} FsAgentConfig;

FsAgentConfig *fs_agent_config_read(const GPtrArray *sections, GError **error);
FsAgentConfig *fs_agent_config_load(const char *path, GError **error);
void fs_agent_config_free(FsAgentConfig *config);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsAgentConfig, fs_agent_config_free)

static inline const FsTargetConfig *fs_config_target(const FsAgentConfig *config, size_t index)
{
    return &g_array_index(config->targets, FsTargetConfig, index);
}

static inline const FsSloConfig *fs_config_slo(const FsAgentConfig *config, size_t index)
{
    return &g_array_index(config->slos, FsSloConfig, index);
}

/* NULL if it has no section. */
const FsHostConfig *fs_config_host(const FsAgentConfig *config, const char *name);

static inline bool fs_slo_is_violated(const FsSloConfig *slo, double value)
{
    return slo->is_upper ? value > slo->bound : value < slo->bound;
}
