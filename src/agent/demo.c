#include "agent/demo.h"

#include "agent/agent.h"
#include "hosts/simulated.h"

enum { SEED = 1, FAULTS = 2 * FS_MIXED_FAULTS };

/* Host a has memory to spare but no CPU, so the demo shows both scaling and a move. */
static const char settings[] =
    "[host a]\nuri = simulated\ncpu_reserve = 12\n"
    "[host b]\nuri = simulated\n"
    "[slo checkout]\nprogram = simulated\nunit = ms\nabove = 200\n"
    "targets = web, app-1, app-2, db\n"
    "[target web]\nvm = web\ncpu_max = 2\nmemory_max = 2GiB\n"
    "[target app-1]\nvm = app-1\ncpu_max = 2\nmemory_max = 4GiB\n"
    "[target app-2]\nvm = app-2\ncpu_max = 2\nmemory_max = 4GiB\n"
    "[target db]\nvm = db\ncpu_max = 4\nmemory_max = 12GiB\nmigrate = yes\n";

bool fs_agent_demo(const char *path, int64_t end, GError **error)
{
    g_autoptr(GPtrArray) sections = fs_sections_parse("demo", settings, error);
    g_autoptr(FsAgentConfig) config = sections ? fs_agent_config_read(sections, error) : NULL;
    g_autoptr(FsJournal) journal = config ? fs_journal_open(path, FS_JOURNAL_SCRATCH, error) : NULL;
    if (!journal)
        return false;
    FsApplication *application = fs_application_new(FS_THREE_TIER, SEED, FS_MIXED_FAULTS, FAULTS);
    FsSimulatedHosts *simulated = fs_simulated_hosts_open(application);
    g_auto(FsBackends) backends = {.of[FS_VMS] = &simulated->hosts};
    int64_t step = (int64_t)config->policy.interval,
            duration = fs_application_duration(application);
    double start = (double)(end - duration);
    g_autoptr(FsAgent) agent =
        fs_agent_new(&(FsAgentOptions){config, &backends, journal, .acts = true}, start, error);
    while (agent && application->time + step <= duration) {
        FsSloReading latency = {fs_simulated_hosts_run(simulated, step), NULL};
        double now = start + (double)application->time;
        fs_agent_step(agent, now, now, &latency);
    }
    return agent;
}
