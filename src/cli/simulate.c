#include <errno.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/progress.h"
#include "base/time.h"
#include "cli/command.h"
#include "simulate/fault.h"
#include "simulate/recording.h"

enum { APPLICATION_STEP = 5, MOST_APPLICATION_FAULTS = 1000 };

#define LATEST_END INT64_C(7258118400) /* 2200-01-01, well within FsTime */

static const FsCommandHelp help = {
    .arguments = "",
    .summary = "Writes the metrics of a seeded synthetic fleet with known faults, as CSV.\n"
               "With --application, it is one application and its latency, for replay.",
    .examples = "  forestall simulate | forestall scan -\n"
                "  forestall simulate --nodes 1000 --duration 14d --truth faults.csv > fleet.csv\n"
                "  forestall simulate --faults 0 --noise bursty | forestall scan -\n"
                "  forestall simulate --application three-tier --fault leak > trace.csv\n",
};

/* The options as typed; NULL where not given. */
typedef struct {
    char *nodes, *metrics, *duration, *step, *seed, *start;
    char *format, *order, *faults, *kinds, *noise, *truth;
    char *application, *fault;
} Arguments;

static void arguments_clear(Arguments *given)
{
    char *texts[] = {given->nodes, given->metrics,     given->duration, given->step,   given->seed,
                     given->start, given->format,      given->order,    given->faults, given->noise,
                     given->truth, given->application, given->fault,    given->kinds};
    for (size_t index = 0; index < G_N_ELEMENTS(texts); index++)
        g_free(texts[index]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

static bool parse_arguments(int argc, char **argv, Arguments *given, GError **error)
{
    const GOptionArg text = G_OPTION_ARG_STRING;
    const GOptionEntry entries[] = {
        {"nodes", 0, 0, text, &given->nodes, "Nodes in the fleet (120)", "N"},
        {"metrics", 0, 0, text, &given->metrics, "Metrics of each node (5)", "M"},
        {"duration", 0, 0, text, &given->duration, "Time to cover (21d)", "D"},
        {"step", 0, 0, text, &given->step, "Time between samples (5m)", "S"},
        {"start", 0, 0, text, &given->start, "First sample's time (2026-01-05)", "TIME"},
        {"seed", 0, 0, text, &given->seed, "The same seed gives the same bytes (1)", "N"},
        {"faults", 0, 0, text, &given->faults, "Faults to plant (scales with the fleet)", "N"},
        {"kinds", 0, 0, text, &given->kinds, "Plant only these kinds of fault (all)", "KIND,..."},
        {"noise", 0, 0, text, &given->noise, "Gaussian, or heavy-tailed (normal)", "normal|bursty"},
        {"format", 0, 0, text, &given->format, "A column or a row per metric (wide)", "wide|long"},
        {"order", 0, 0, text, &given->order, "Order of the rows (node)", "node|time"},
        {"application", 0, 0, text, &given->application, "An application in place of a fleet",
         FS_TOPOLOGY_NAMES},
        {"fault", 0, 0, text, &given->fault, "The application's faults (mixed)",
         FS_FAULT_KIND_NAMES},
        {"truth", 0, 0, G_OPTION_ARG_FILENAME, &given->truth, "List the faults here", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    return fs_command_parse(&help, (const GOptionEntry *[]){entries, NULL}, argc, argv, error);
}

static bool read_start(const char *text, int64_t *start, GError **error)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    FsTime time = *start * FS_NANOSECONDS;
    if (!fs_command_time("--start", text, utc, &time, error))
        return false;
    *start = fs_time_seconds(time);
    return (time >= 0 && time % FS_NANOSECONDS == 0) ||
           fs_fail(error, FS_ERROR_USAGE, "--start takes a whole second since 1970, not \"%s\"",
                   text);
}

static bool read_fleet(const Arguments *given, FsSimOptions *fleet, GError **error)
{
    int64_t metrics = fleet->metrics, seed = (int64_t)fleet->seed;
    int bursty = fleet->bursty;
    if (!fs_option_count("--nodes", given->nodes, 1, FS_SIM_MOST_NODES, &fleet->nodes, error) ||
        !fs_option_count("--metrics", given->metrics, 1, FS_SIM_MOST_METRICS, &metrics, error) ||
        !fs_option_count("--seed", given->seed, 0, INT64_MAX, &seed, error) ||
        !fs_option_duration("--duration", given->duration, &fleet->duration, error) ||
        !fs_option_duration("--step", given->step, &fleet->step, error) ||
        !read_start(given->start, &fleet->start, error) ||
        !fs_option_choice("--noise", given->noise, "normal|bursty", &bursty, error))
        return false;
    fleet->bursty = bursty;
    fleet->metrics = (int)metrics;
    fleet->seed = (uint64_t)seed;
    if (fleet->duration < fleet->step)
        return fs_fail(error, FS_ERROR_USAGE, "--duration must be at least one --step");
    if (fleet->start + fleet->duration > LATEST_END)
        return fs_fail(error, FS_ERROR_USAGE, "--start and --duration must end before 2200");
    return true;
}

static bool read_kinds(const char *text, unsigned *kinds, GError **error)
{
    g_autoptr(GString) choices = g_string_new(fs_sim_fault_name(0));
    for (FsSimFaultKind kind = 1; kind < FS_SIM_CLUSTER_EVENT; kind++)
        g_string_append_printf(choices, "|%s", fs_sim_fault_name(kind));
    g_auto(GStrv) names = g_strsplit(*text ? text : ",", ",", -1);
    for (char **name = names; *name; name++) {
        int kind = 0;
        if (!fs_option_choice("--kinds", g_strstrip(*name), choices->str, &kind, error))
            return false;
        *kinds |= 1U << kind;
    }
    return true;
}

static FsSimulation *plan(const Arguments *given, GError **error)
{
    FsSimOptions fleet = fs_sim_default_options();
    if (!read_fleet(given, &fleet, error) ||
        (given->kinds && !read_kinds(given->kinds, &fleet.fault_kinds, error)))
        return NULL;
    int64_t faults = fs_sim_default_faults(fleet.nodes);
    int64_t most_faults = MIN(fleet.nodes, FS_SIM_MOST_FAULTS);
    if (!fs_option_count("--faults", given->faults, 0, most_faults, &faults, error))
        return NULL;
    g_autoptr(FsSimulation) simulation = fs_simulation_new(&fleet, faults);
    if (given->faults && fs_simulation_fault_count(simulation) < faults) {
        fs_fail(error, FS_ERROR_USAGE, "%s",
                given->kinds ? "that many faults of these --kinds do not fit; give fewer --faults, "
                               "a longer --duration or a shorter --step"
                             : "--faults needs a --duration of at least 8 steps");
        return NULL;
    }
    return g_steal_pointer(&simulation);
}

typedef struct {
    FILE *file;
    const char *name;
    FsProgress *progress;
} Destination;

static bool fail_to_write(const Destination *to, GError **error)
{
    return fs_fail(error, FS_ERROR_SYSTEM, "cannot write %s: %s", to->name, g_strerror(errno));
}

static bool write_piece(const char *text, size_t size, void *context, GError **error)
{
    const Destination *to = context;
    fs_progress_add(to->progress, size);
    return (fwrite(text, 1, size, to->file) == size && fflush(to->file) == 0) ||
           fail_to_write(to, error);
}

static bool open_truth(Destination *to, const char *path, GError **error)
{
    *to = (Destination){.file = fopen(path, "we"), .name = path};
    return to->file || fail_to_write(to, error);
}

static bool close_truth(const Destination *to, bool written, GError **error)
{
    return fclose(to->file) != 0 && written ? fail_to_write(to, error) : written;
}

static bool simulate_application(const Arguments *given, GError **error)
{
    if (given->nodes || given->metrics || given->noise || given->format || given->order)
        return fs_fail(error, FS_ERROR_USAGE,
                       "--nodes, --metrics, --noise, --format and --order are for a fleet, not for "
                       "--application");
    if (given->kinds)
        return fs_fail(error, FS_ERROR_USAGE, "--kinds is for a fleet; did you mean --fault?");
    FsSimOptions run = fs_sim_default_options();
    run.step = APPLICATION_STEP;
    int topology = FS_THREE_TIER, kind = FS_MIXED_FAULTS;
    if (!read_fleet(given, &run, error) ||
        !fs_option_choice("--application", given->application, FS_TOPOLOGY_NAMES, &topology,
                          error) ||
        !fs_option_choice("--fault", given->fault, FS_FAULT_KIND_NAMES, &kind, error))
        return false;
    int64_t faults = kind == FS_MIXED_FAULTS ? 2 * FS_MIXED_FAULTS : 2;
    if (!fs_option_count("--faults", given->faults, 0, MOST_APPLICATION_FAULTS, &faults, error))
        return false;
    FsApplication *application = fs_application_new(topology, run.seed, kind, (size_t)faults);
    FsSimulatedHosts *simulated = fs_simulated_hosts_open(application);
    G_GNUC_UNUSED g_autoptr(FsHosts) hosts = &simulated->hosts;
    int64_t duration = given->duration ? run.duration : fs_application_duration(application);
    for (guint left = application->faults->len;
         left > 0 && g_array_index(application->faults, FsAppFault, left - 1).start >= duration;)
        g_array_set_size(application->faults, --left);

    Destination truth, out = {stdout, "standard output", NULL};
    if (given->truth && !(open_truth(&truth, given->truth, error) &&
                          close_truth(&truth,
                                      fs_recording_truth(application, run.start,
                                                         (FsSimSink){write_piece, &truth}, error),
                                      error)))
        return false;
    return fs_recording_write(simulated, run.start, duration, run.step,
                              (FsSimSink){write_piece, &out}, error);
}

static bool write_truth(const FsSimulation *simulation, const char *path, GError **error)
{
    Destination to;
    return open_truth(&to, path, error) &&
           close_truth(&to, fs_sim_csv_truth(simulation, (FsSimSink){write_piece, &to}, error),
                       error);
}

static bool write_samples(const FsSimulation *simulation, FsSimCsvOptions table, GError **error)
{
    /* In a pipe, the progress line belongs to the reader. */
    struct stat status;
    bool to_file = fstat(fileno(stdout), &status) == 0 && S_ISREG(status.st_mode);
    g_autoptr(FsProgress) progress = to_file ? fs_progress_new() : NULL;
    fs_progress_begin(progress, "Writing", 0);

    /* The pieces are large already; a buffer would only split each into two writes. */
    setvbuf(stdout, NULL, _IONBF, 0);
    Destination to = {stdout, "standard output", progress};
    return fs_sim_csv_samples(simulation, table, (FsSimSink){write_piece, &to}, error);
}

bool fs_command_simulate(int argc, char **argv, GError **error)
{
    g_auto(Arguments) given = {0};
    int long_format = false, time_order = false;
    if (!parse_arguments(argc, argv, &given, error) ||
        !fs_option_choice("--format", given.format, "wide|long", &long_format, error) ||
        !fs_option_choice("--order", given.order, "node|time", &time_order, error))
        return false;
    if (given.application)
        return simulate_application(&given, error);
    if (given.fault)
        return fs_fail(error, FS_ERROR_USAGE,
                       "--fault is for --application; did you mean --faults?");
    g_autoptr(FsSimulation) simulation = plan(&given, error);
    return simulation && (!given.truth || write_truth(simulation, given.truth, error)) &&
           write_samples(simulation,
                         (FsSimCsvOptions){.long_format = long_format, .time_order = time_order},
                         error);
}
