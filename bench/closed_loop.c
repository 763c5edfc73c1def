/* The agent on the simulated applications, in the paper's three schemes. Prints a Markdown table.
 */
#include <glib/gstdio.h>
#include <stdio.h>

#include "agent/agent.h"
#include "hosts/simulated.h"

enum { NONE, REACTIVE, PREDICT, SCHEMES };
enum { FIRST_SEED = 1001, SEEDS = 25, FAULTS = 2, GROWTH = 3 };

typedef struct {
    double violated[FAULTS];  /* seconds */
    double granted, possible; /* shares of the first limit, summed over the seconds */
    double changes, days;
} Sums;

static FsAgentConfig *configure(const FsApplication *application, int scheme)
{
    g_autoptr(GString) text = g_string_new(NULL), names = g_string_new(NULL);
    for (const FsAppPart *part = application->parts; part < application->parts + application->count;
         part++) {
        g_string_append_printf(text, "[target %s]\nvm = %s\ncpu_max = %d\nmemory_max = %.0fMiB\n",
                               part->name, part->name, GROWTH,
                               GROWTH * part->first_limit[FS_MEMORY] / 0x1p20);
        g_string_append_printf(names, "%s%s", names->len ? "," : "", part->name);
    }
    g_string_append_printf(text,
                           "[agent]\npredict = %s\n[host a]\nuri = a\n[slo s]\nprogram = s\nabove "
                           "= %f\ntargets = %s\n",
                           scheme == PREDICT ? "yes" : "no", application->slo_ms, names->str);
    g_autoptr(GPtrArray) sections = fs_sections_parse("bench", text->str, NULL);
    return fs_agent_config_read(sections, NULL);
}

static void add_second(const FsApplication *application, double *limits, Sums *sums)
{
    const FsAppFault *faults = (FsAppFault *)application->faults->data;
    bool is_second = application->faults->len > 1 && application->time >= faults[1].start;
    sums->violated[is_second] += application->latency_ms > application->slo_ms;
    sums->days += 1.0 / 86400;
    for (size_t i = 0; i < application->count; i++) {
        for (int resource = 0; resource < FS_RESOURCES; resource++, limits++) {
            double share =
                application->parts[i].limit[resource] / application->parts[i].first_limit[resource];
            bool is_at_fault = application->faults->len && i == faults[0].part &&
                               (resource == FS_MEMORY) == (faults[0].kind == FS_LEAK);
            sums->granted += share - 1;
            sums->possible += is_at_fault * (GROWTH - 1);
            sums->changes += *limits > 0 && *limits != share;
            *limits = share;
        }
    }
}

static void run(const char *path, FsApplication *application, int scheme, Sums *sums)
{
    FsSimulatedHosts *simulated = fs_simulated_hosts_open(application);
    g_auto(FsBackends) backends = {.of[FS_VMS] = &simulated->hosts};
    g_autoptr(FsAgentConfig) config = configure(application, scheme);
    g_autoptr(FsJournal) journal = fs_journal_open(path, FS_JOURNAL_SCRATCH, NULL);
    g_autoptr(FsAgent) agent =
        fs_agent_new(&(FsAgentOptions){config, &backends, journal, .acts = true}, 0, NULL);
    double limits[FS_MOST_PARTS * FS_RESOURCES] = {0}, step = config->policy.interval;
    while (application->time < MIN(fs_application_duration(application), 4 * 3600)) {
        FsSloReading reading = {0, NULL};
        for (int second = 0; second < step; second++) {
            reading.value += fs_simulated_hosts_run(simulated, 1) / step;
            add_second(application, limits, sums);
        }
        if (scheme != NONE)
            fs_agent_step(agent, (double)application->time, (double)application->time, &reading);
    }
}

static Sums sum_runs(const char *folder, FsFaultKind kind, size_t faults, int scheme)
{
    Sums sums = {0};
    for (uint64_t seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
        for (FsTopology topology = FS_THREE_TIER; topology <= FS_STREAM; topology++) {
            g_autofree char *path = g_build_filename(folder, "agent.db", NULL),
                            *log = g_strconcat(path, "-wal", NULL);
            run(path, fs_application_new(topology, seed, kind, faults), scheme, &sums);
            g_remove(path);
            g_remove(log);
        }
    }
    return sums;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        fputs("Usage: closed_loop SCRATCH_FOLDER\n", stderr);
        return 2;
    }
    printf("\n## The agent on the simulated applications: mean seconds of violation in %d runs\n\n"
           "| Fault | None: first, second | Reactive | Predicting | Extra resource-time, of the "
           "most |\n|---|---|---|---|---|\n",
           2 * SEEDS);
    for (FsFaultKind kind = FS_LEAK; kind < FS_MIXED_FAULTS; kind++) {
        printf("| %s |", fs_fault_kind_name(kind));
        for (int scheme = NONE; scheme < SCHEMES; scheme++) {
            Sums sums = sum_runs(argv[1], kind, FAULTS, scheme);
            printf(" %.1f, %.1f |", sums.violated[0] / SEEDS / 2, sums.violated[1] / SEEDS / 2);
            if (scheme == PREDICT)
                printf(" %.0f%% |\n", 100 * sums.granted / sums.possible);
        }
    }
    Sums healthy = sum_runs(argv[1], FS_LEAK, 0, PREDICT);
    printf("\n%.0f actions in %.1f days of healthy load.\n", healthy.changes, healthy.days);
    return 0;
}
