#include "cli/scoring_options.h"

#include <float.h>
#include <math.h>

#include "base/error.h"
#include "base/parallel.h"
#include "cli/input_options.h"
#include "detect/clouddet.h"

enum { MOST_THREADS = 1024, PATTERNS = 3, LONGEST_STEP = 366 * FS_DAY };

/* The options as typed; NULL where not given. */
typedef struct {
    char *from, *to, *step, *detector, *window, *aggregate, *threshold, *timezone, *threads;
} Arguments;

static void arguments_clear(Arguments *given)
{
    char *texts[] = {given->from,      given->to,       given->step,
                     given->detector,  given->window,   given->aggregate,
                     given->threshold, given->timezone, given->threads};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Arguments, arguments_clear)

static bool read_aggregate(const char *text, FsDetectorOptions *options, GError **error)
{
    int choice = FS_AGGREGATE_WEIGHTED;
    if (fs_option_choice("", text, "mean|max|min", &choice, NULL)) {
        options->aggregate = (FsAggregate)choice;
        return true;
    }
    g_auto(GStrv) parts = g_strsplit(text, ",", -1);
    double weights[PATTERNS], sum = 0;
    bool valid = g_strv_length(parts) == PATTERNS;
    for (int i = 0; i < PATTERNS && valid; i++) {
        valid = fs_text_to_number(parts[i], &weights[i]) && weights[i] >= 0;
        sum += weights[i];
    }
    if (!valid || sum <= 0 || !isfinite(sum))
        return fs_fail(error, FS_ERROR_USAGE,
                       "--aggregate takes max, min, mean, or weights for periodic, trend and spike "
                       "such as 1,1,2, not \"%s\"",
                       text);
    for (int i = 0; i < PATTERNS; i++)
        options->weights[i] = (float)(weights[i] / sum);
    return true;
}

static bool read_detector(const Arguments *given, FsScanOptions *scan, GError **error)
{
    FsScoringOptions *scoring = &scan->scoring;
    bool shapes_clouddet = given->window || given->aggregate;
    int clouddet = shapes_clouddet;
    int64_t window = FS_CLOUDDET_DEFAULT_WINDOW;
    scoring->detector_options =
        (FsDetectorOptions){.weights = {1.F / 3, 1.F / 3, 1.F / 3}, .tuning = &fs_default_tuning};
    if (!fs_option_choice("--detector", given->detector, "online|clouddet", &clouddet, error) ||
        !fs_option_count("--window", given->window, FS_CLOUDDET_LEAST_WINDOW,
                         FS_CLOUDDET_MOST_WINDOW, &window, error) ||
        !read_aggregate(given->aggregate, &scoring->detector_options, error))
        return false;
    if (shapes_clouddet && !clouddet)
        return fs_fail(error, FS_ERROR_USAGE,
                       "--window and --aggregate are for --detector clouddet");
    scoring->detector = clouddet ? &fs_clouddet_detector : &fs_online_detector;
    scoring->detector_options.window = (int)window;

    double threshold = scoring->detector->threshold(&scoring->detector_options);
    if (given->threshold && !(fs_text_to_number(given->threshold, &threshold) &&
                              threshold >= FLT_MIN && threshold <= 1))
        return fs_fail(error, FS_ERROR_USAGE,
                       "--threshold takes a number above 0 and up to 1, not \"%s\"",
                       given->threshold);
    scan->threshold = (float)threshold;
    return true;
}

static bool read_times(const Arguments *given, FsScoringSetup *setup, GError **error)
{
    FsScanOptions *scan = &setup->scan;
    FsScoringOptions *scoring = &scan->scoring;
    scoring->zone = g_time_zone_new_identifier(given->timezone ? given->timezone : "UTC");
    if (!scoring->zone)
        return fs_fail(error, FS_ERROR_USAGE,
                       "--timezone takes a zone such as Europe/Amsterdam or +02:00, not \"%s\"",
                       given->timezone);
    FsTime from = INT64_MIN, to = INT64_MAX - 1;
    if (!fs_command_time("--from", given->from, scoring->zone, &from, error) ||
        !fs_command_time("--to", given->to, scoring->zone, &to, error) ||
        !fs_option_duration("--step", given->step, &scoring->grid.step, error))
        return false;
    if (scoring->grid.step > LONGEST_STEP)
        return fs_fail(error, FS_ERROR_USAGE, "--step takes at most %dd, not \"%s\"",
                       LONGEST_STEP / FS_DAY, given->step);
    bool reports = !setup->stores && !setup->only_reads;
    if (!reports && (given->from || given->to) && !setup->urls)
        return fs_fail(error, FS_ERROR_USAGE,
                       "--from and --to are for a Prometheus URL here; files are read whole");
    if (setup->needs_no_source && given->to)
        return fs_fail(error, FS_ERROR_USAGE,
                       "serve follows a URL up to the present; for --to, import it first");
    setup->pull_to = MIN(fs_time_seconds(to), g_get_real_time() / G_USEC_PER_SEC);
    setup->pull_from =
        fs_pulling_start(given->from ? fs_time_seconds(from) : INT64_MIN, setup->pull_to, reports);
    scan->from = fs_time_seconds(reports ? from : INT64_MIN);
    scoring->grid.until = reports ? to + 1 : INT64_MAX;
    if (setup->urls && given->from && fs_time_seconds(from) > setup->pull_to && from <= to)
        return fs_fail(error, FS_ERROR_USAGE, "--from is in the future");
    return from <= to || fs_fail(error, FS_ERROR_USAGE, "--from is later than --to");
}

static bool set_urls_apart(FsScoringSetup *setup, GError **error)
{
    g_autoptr(GStrvBuilder) files = g_strv_builder_new(), urls = g_strv_builder_new();
    size_t file_count = 0, url_count = 0;
    for (char **source = setup->sources; source && *source; source++) {
        g_strv_builder_add(fs_url_is_http(*source) ? urls : files, *source);
        ++*(fs_url_is_http(*source) ? &url_count : &file_count);
    }
    g_strfreev(setup->sources);
    setup->sources = file_count ? g_strv_builder_end(files) : NULL;
    setup->urls = url_count ? g_strv_builder_end(urls) : NULL;
    setup->pull.metrics = (const char *const *)setup->metrics;
    if (file_count && url_count && !setup->needs_no_source)
        return fs_fail(error, FS_ERROR_USAGE,
                       "give either files or URLs; to join them, import each into one store");
    if (setup->pull.queries && !url_count)
        return fs_fail(error, FS_ERROR_USAGE,
                       "--query needs the URL of a Prometheus server as a source");
    return fs_pull_options_check(&setup->pull, error);
}

bool fs_setup_parse(FsScoringSetup *setup, const FsCommandHelp *help, const GOptionEntry *own,
                    int argc, char **argv, GError **error)
{
    g_auto(Arguments) given = {0};
    const GOptionArg text = G_OPTION_ARG_STRING, texts = G_OPTION_ARG_STRING_ARRAY;
    bool reports = !setup->stores && !setup->only_reads;
    g_auto(FsInputArguments) of_files = {0};
    GOptionEntry files[FS_INPUT_OPTION_COUNT], pulling[FS_PULL_OPTION_COUNT];
    fs_input_entries(&of_files, &setup->overrides, files);
    fs_pulling_entries(&setup->pull, pulling);
    const GOptionEntry entries[] = {
        {"from", 0, 0, text, &given.from,
         reports ? "Report from then, or that long ago; learn from before"
                 : "For a URL: read from then, or that long ago (7d)",
         "TIME|D"},
        {"to", 0, 0, text, &given.to, reports ? "Report up to then" : "For a URL: read up to then",
         "TIME|D"},
        {"timezone", 0, 0, text, &given.timezone, "Of local days, and times with no zone (UTC)",
         "ZONE"},
        {"step", 0, 0, text, &given.step, "Length of a grid cell (each series' own)", "D"},
        {"metric", 0, 0, texts, &setup->metrics, "Only these metrics; may repeat", "GLOB"},
        {"counter", 0, 0, texts, &setup->counters, "Score these as rates; may repeat", "GLOB"},
        {"gauge", 0, 0, texts, &setup->gauges, "Never score these as rates; may repeat", "GLOB"},
        {"threads", 0, 0, text, &given.threads, "Threads to use (one per processor)", "N"},
        {G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &setup->sources, NULL, NULL},
        G_OPTION_ENTRY_NULL,
    };
    const GOptionEntry detection[] = {
        {"detector", 0, 0, text, &given.detector, "Ours, or the paper's (online)",
         "online|clouddet"},
        {"window", 0, 0, text, &given.window, "For clouddet: points to look back (50)", "L"},
        {"aggregate", 0, 0, text, &given.aggregate, "For clouddet: joins its 3 scores (mean)",
         "max|min|mean|W,W,W"},
        {"threshold", 0, 0, text, &given.threshold, "Opens an incident; higher is quieter (0.5)",
         "SCORE"},
        G_OPTION_ENTRY_NULL,
    };
    int64_t threads = fs_processors();
    if (!fs_command_parse(help,
                          (const GOptionEntry *[]){own, entries, files, pulling,
                                                   setup->only_reads ? NULL : detection, NULL},
                          argc, argv, error) ||
        !read_detector(&given, &setup->scan, error) || !set_urls_apart(setup, error) ||
        !fs_overrides_read(&setup->overrides, &of_files, error) ||
        !read_times(&given, setup, error) ||
        !fs_option_count("--threads", given.threads, 1, MOST_THREADS, &threads, error))
        return false;
    setup->overrides.node_label = setup->pull.labels.node;
    setup->overrides.cluster_label = setup->pull.labels.cluster;
    setup->overrides.datacenter_label = setup->pull.labels.datacenter;
    setup->detector_given = given.detector;
    setup->threshold_given = given.threshold;
    setup->scoring_given = given.timezone || given.step || given.detector || given.window ||
                           given.aggregate || given.threshold || setup->counters || setup->gauges;
    setup->scan.threads = (int)threads;
    setup->scan.scoring.grid.kinds =
        (FsKindRules){(const char *const *)setup->counters, (const char *const *)setup->gauges};
    return setup->sources || setup->urls || setup->needs_no_source ||
           fs_fail(error, FS_ERROR_USAGE,
                   "name a file, a folder, an archive, a Prometheus URL, or - for standard input");
}

void fs_setup_clear(FsScoringSetup *setup)
{
    g_strfreev(setup->sources);
    g_strfreev(setup->urls);
    fs_overrides_clear(&setup->overrides);
    fs_pull_options_clear(&setup->pull);
    g_strfreev(setup->metrics);
    g_strfreev(setup->counters);
    g_strfreev(setup->gauges);
    fs_settings_clear(&setup->settings);
    g_clear_pointer(&setup->scan.scoring.zone, g_time_zone_unref);
}

FsInput *fs_setup_open_input(const FsScoringSetup *setup, const char *marks, FsProgress *progress,
                             GError **error)
{
    if (!setup->sources)
        return fs_pulling_open(setup->urls, &setup->pull, setup->pull_from, setup->pull_to,
                               setup->scan.scoring.grid.step, progress, error);
    FsInputOptions options = {.zone = setup->scan.scoring.zone,
                              .metrics = (const char *const *)setup->metrics,
                              .marks = marks,
                              .overrides = &setup->overrides,
                              .describes = setup->describes,
                              .threads = setup->scan.threads,
                              .progress = progress};
    return fs_input_open((const char *const *)setup->sources, &options, error);
}
