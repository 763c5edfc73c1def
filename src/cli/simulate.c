#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>

#include "base/error.h"
#include "base/progress.h"
#include "base/time.h"
#include "cli/command.h"
#include "simulate/csv.h"

#define LATEST_END INT64_C(7258118400) /* 2200-01-01, well within FsTime */

static const FsCommandHelp help = {
    .arguments = "",
    .summary = "Writes the metrics of a seeded synthetic fleet with known faults, as CSV.",
    .examples = "  forestall simulate | forestall scan -\n"
                "  forestall simulate --nodes 1000 --duration 14d --truth faults.csv > fleet.csv\n"
                "  forestall simulate --faults 0 --noise bursty | forestall scan -\n",
};

/* The options as typed; NULL where not given. */
typedef struct {
    char *nodes, *metrics, *duration, *step, *seed, *start;
    char *format, *order, *faults, *noise, *truth;
} Arguments;

static void arguments_clear(Arguments *given)
{
    char *texts[] = {given->nodes,  given->metrics, given->duration, given->step,
                     given->seed,   given->start,   given->format,   given->order,
                     given->faults, given->noise,   given->truth};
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
        {"noise", 0, 0, text, &given->noise, "Gaussian, or heavy-tailed (normal)", "normal|bursty"},
        {"format", 0, 0, text, &given->format, "A column or a row per metric (wide)", "wide|long"},
        {"order", 0, 0, text, &given->order, "Order of the rows (node)", "node|time"},
        {"truth", 0, 0, G_OPTION_ARG_FILENAME, &given->truth, "List the faults here", "FILE"},
        G_OPTION_ENTRY_NULL,
    };
    return fs_command_parse(&help, entries, argc, argv, error);
}

/* Like fs_command_duration(), these three leave the result alone if `text` is NULL. */

static bool read_count(const char *option, const char *text, int64_t least, int64_t most,
                       int64_t *count, GError **error)
{
    return !text || g_ascii_string_to_signed(text, 10, least, most, count, NULL) ||
           fs_fail(error, FS_ERROR_USAGE,
                   "%s takes a whole number from %" PRId64 " to %" PRId64 ", not \"%s\"", option,
                   least, most, text);
}

static bool read_choice(const char *option, const char *text, const char *usual, const char *other,
                        bool *is_other, GError **error)
{
    if (!text)
        return true;
    *is_other = g_str_equal(text, other);
    return *is_other || g_str_equal(text, usual) ||
           fs_fail(error, FS_ERROR_USAGE, "%s takes %s or %s, not \"%s\"", option, usual, other,
                   text);
}

static bool read_start(const char *text, int64_t *start, GError **error)
{
    if (!text)
        return true;
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_autofree char *midnight = g_strconcat(text, "T00:00:00", NULL);
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, utc);
    if (!time)
        time = g_date_time_new_from_iso8601(midnight, utc);
    if (!time || g_date_time_to_unix(time) < 0 || g_date_time_get_microsecond(time) != 0)
        return fs_fail(error, FS_ERROR_USAGE,
                       "--start takes a whole second since 1970, such as 2026-01-05 or "
                       "2026-01-05T08:00:00Z, not \"%s\"",
                       text);
    *start = g_date_time_to_unix(time);
    return true;
}

static bool read_fleet(const Arguments *given, FsSimOptions *fleet, GError **error)
{
    int64_t metrics = fleet->metrics, seed = (int64_t)fleet->seed;
    if (!read_count("--nodes", given->nodes, 1, FS_SIM_MOST_NODES, &fleet->nodes, error) ||
        !read_count("--metrics", given->metrics, 1, FS_SIM_MOST_METRICS, &metrics, error) ||
        !read_count("--seed", given->seed, 0, INT64_MAX, &seed, error) ||
        !fs_command_duration("--duration", given->duration, &fleet->duration, error) ||
        !fs_command_duration("--step", given->step, &fleet->step, error) ||
        !read_start(given->start, &fleet->start, error) ||
        !read_choice("--noise", given->noise, "normal", "bursty", &fleet->bursty, error))
        return false;
    fleet->metrics = (int)metrics;
    fleet->seed = (uint64_t)seed;
    if (fleet->duration < fleet->step)
        return fs_fail(error, FS_ERROR_USAGE, "--duration must be at least one --step");
    if (fleet->start + fleet->duration > LATEST_END)
        return fs_fail(error, FS_ERROR_USAGE, "--start and --duration must end before 2200");
    return true;
}

static FsSimulation *plan(const Arguments *given, GError **error)
{
    FsSimOptions fleet = fs_sim_default_options();
    if (!read_fleet(given, &fleet, error))
        return NULL;
    int64_t faults = fs_sim_default_faults(fleet.nodes);
    int64_t most_faults = MIN(fleet.nodes, FS_SIM_MOST_FAULTS);
    if (!read_count("--faults", given->faults, 0, most_faults, &faults, error))
        return NULL;
    g_autoptr(FsSimulation) simulation = fs_simulation_new(&fleet, faults);
    if (given->faults && fs_simulation_fault_count(simulation) < faults) {
        fs_fail(error, FS_ERROR_USAGE, "--faults needs a --duration of at least 8 steps");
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

static bool write_truth(const FsSimulation *simulation, const char *path, GError **error)
{
    Destination to = {.file = fopen(path, "we"), .name = path};
    if (!to.file)
        return fail_to_write(&to, error);
    bool written = fs_sim_csv_truth(simulation, (FsSimSink){write_piece, &to}, error);
    if (fclose(to.file) != 0 && written)
        return fail_to_write(&to, error);
    return written;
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
    FsSimCsvOptions table = {0};
    if (!parse_arguments(argc, argv, &given, error) ||
        !read_choice("--format", given.format, "wide", "long", &table.long_format, error) ||
        !read_choice("--order", given.order, "node", "time", &table.time_order, error))
        return false;
    g_autoptr(FsSimulation) simulation = plan(&given, error);
    return simulation && (!given.truth || write_truth(simulation, given.truth, error)) &&
           write_samples(simulation, table, error);
}
