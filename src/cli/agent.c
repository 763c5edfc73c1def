#include <math.h>
#include <signal.h>
#include <string.h>

#include "agent/agent.h"
#include "agent/survey.h"
#include "base/error.h"
#include "cli/command.h"

enum { RUN, CHECK, PAUSE, RESUME, REVERT, MODES };

static const FsCommandHelp help = {
    .arguments = "--config FILE [--act]",
    .summary =
        "Measures VMs and containers from outside, follows their SLOs, and foresees violations.\n"
        "With --act it scales or migrates in time, and later gives the resources back.",
    .examples = "  forestall agent --discover qemu:///system > agent.ini\n"
                "  forestall agent --discover system.slice > agent.ini\n"
                "  forestall agent --config agent.ini --check\n"
                "  forestall agent --config agent.ini\n"
                "  forestall agent --config agent.ini --act\n"
                "  forestall agent --config agent.ini --pause\n",
};

static void tell(const char *line)
{
    char time[FS_TIME_TEXT_SIZE];
    g_autofree char *prefix =
        g_strconcat(fs_time_format(g_get_real_time() / G_USEC_PER_SEC, time), " ", NULL);
    fs_command_tell(prefix, line);
}

/* Unlike the monotonic clock, this one runs on while the machine is suspended. */
static double seconds_since_boot(void)
{
    struct timespec time;
    clock_gettime(CLOCK_BOOTTIME, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / 1e9;
}

static double wall_seconds(void)
{
    return (double)g_get_real_time() / G_USEC_PER_SEC;
}

static bool is_stopped_within(const sigset_t *signals, double seconds)
{
    seconds = MAX(seconds, 0);
    return sigtimedwait(signals, NULL,
                        &(struct timespec){(time_t)seconds, (long)(fmod(seconds, 1) * 1e9)}) > 0;
}

static bool run(const FsAgentConfig *config, bool acts, GError **error)
{
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    sigprocmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    double offset = wall_seconds() - seconds_since_boot(), interval = config->policy.interval;
    g_autoptr(FsJournal) journal = fs_journal_open(config->state, FS_JOURNAL_OWN, error);
    g_auto(FsBackends) backends = {0};
    if (!journal || !fs_backends_open(&backends, config, error))
        return false;
    FsNotifyOptions alerts = config->alerts;
    alerts.tell = tell;
    g_autoptr(FsNotifier) notifier = fs_notifier_start(&alerts);
    g_autoptr(FsUplink) uplink = fs_uplink_new(config, tell);
    g_autoptr(FsAgent) agent =
        fs_agent_new(&(FsAgentOptions){config, &backends, journal, acts, tell, notifier, uplink},
                     wall_seconds(), error);
    if (!agent)
        return false;
    g_autofree char *greeting = g_strdup_printf(
        "watching %u target%s for %u SLO%s every %g s%s", config->targets->len,
        config->targets->len == 1 ? "" : "s", config->slos->len, config->slos->len == 1 ? "" : "s",
        interval, acts ? ", and acting" : "; without --act, nothing is changed");
    tell(greeting);
    g_autoptr(FsGauges) gauges = fs_gauges_start(config);
    for (double due = 0;;) {
        double now = offset + seconds_since_boot();
        due = due > now ? due : (floor(now / interval) + 1) * interval;
        if (is_stopped_within(&signals, due - now))
            return true;
        if (offset + seconds_since_boot() < due)
            continue;
        const FsSloReading *readings = fs_gauges_read(gauges, 0.4 * interval);
        fs_agent_step(agent, offset + seconds_since_boot(), wall_seconds(), readings);
    }
}

static bool check(const FsAgentConfig *config, GError **error)
{
    g_auto(FsBackends) backends = {0};
    if (!fs_backends_open(&backends, config, error))
        return false;
    size_t faults = fs_agent_check(config, &backends, stdout);
    fflush(stdout);
    return faults == 0 || fs_fail(error, FS_ERROR_INPUT, "the check found %zu fault%s", faults,
                                  faults == 1 ? "" : "s");
}

static bool leave_word(const FsAgentConfig *config, int mode, GError **error)
{
    static const char *const answers[] = {
        [PAUSE] = "Paused: the agent goes on watching, and changes nothing until --resume.",
        [RESUME] = "Resumed.",
        [REVERT] =
            ("Paused until --resume. If the agent runs with --act, or once it does, it puts "
             "back the limits that it raised; see \"forestall journal\". VMs stay where they are."),
    };
    g_autoptr(FsJournal) journal = fs_journal_open(config->state, FS_JOURNAL_CONTROL, error);
    if (!journal)
        return false;
    g_autofree char *wish = mode == REVERT ? g_uuid_string_random() : g_strdup("");
    const char *paused = mode == RESUME ? "no" : "yes";
    fs_journal_begin(journal);
    fs_journal_put(journal, FS_KEY_PAUSED, paused, strlen(paused));
    fs_journal_put(journal, FS_KEY_REVERT, wish, strlen(wish));
    return fs_journal_commit(journal, error) && puts(answers[mode]) >= 0;
}

bool fs_command_agent(int argc, char **argv, GError **error)
{
    g_autofree char *path = NULL;
    g_auto(GStrv) places = NULL;
    gboolean chosen[MODES] = {false};
    const GOptionArg flag = G_OPTION_ARG_NONE;
    const GOptionEntry entries[] = {
        {"config", 0, 0, G_OPTION_ARG_FILENAME, &path, "Its SLOs, targets and bounds", "FILE"},
        {"act", 0, 0, flag, &chosen[RUN], "Change limits and migrate; otherwise only say so", NULL},
        {"check", 0, 0, flag, &chosen[CHECK],
         "Test the file and the permissions, and list the headroom", NULL},
        {"discover", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &places,
         "Print a first file for a libvirt URI or a cgroup; may repeat", "PLACE"},
        {"pause", 0, 0, flag, &chosen[PAUSE], "Tell the running agent to change nothing", NULL},
        {"resume", 0, 0, flag, &chosen[RESUME], "Let it act again", NULL},
        {"revert", 0, 0, flag, &chosen[REVERT], "Pause it, and put back the limits that it raised",
         NULL},
        G_OPTION_ENTRY_NULL,
    };
    if (!fs_command_parse(&help, (const GOptionEntry *[]){entries, NULL}, argc, argv, error))
        return false;
    int mode = RUN, count = places != NULL;
    for (int i = 0; i < MODES; i++) {
        count += chosen[i] != 0;
        mode = chosen[i] ? i : mode;
    }
    if (count > 1)
        return fs_fail(error, FS_ERROR_USAGE,
                       "choose one of --act, --check, --discover, --pause, --resume and --revert");
    if (places)
        return fs_agent_discover(places, stdout, error);
    if (!path)
        return fs_fail(error, FS_ERROR_USAGE,
                       "name its file with --config; --discover prints a first one");
    g_autoptr(FsAgentConfig) config = fs_agent_config_load(path, error);
    return config && (mode == RUN     ? run(config, chosen[RUN], error)
                      : mode == CHECK ? check(config, error)
                                      : leave_word(config, mode, error));
}
