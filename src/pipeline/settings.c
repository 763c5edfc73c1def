#include "pipeline/settings.h"

#include <inttypes.h>

#include "base/error.h"

static void append_globs(GString *text, const char *option, char *const *globs)
{
    for (; globs && *globs; globs++)
        g_string_append_printf(text, " %s '%s'", option, *globs);
}

/* As the options that give them. */
static char *describe(const FsSettings *settings)
{
    const FsDetectorOptions *detector = &settings->detector_options;
    GString *text = g_string_new(NULL);
    g_string_printf(text, "--timezone %s --detector %s --threshold %g", settings->zone,
                    settings->detector, settings->threshold);
    if (g_str_equal(settings->detector, fs_clouddet_detector.name)) {
        g_string_append_printf(text, " --window %d --aggregate ", detector->window);
        if (detector->aggregate == FS_AGGREGATE_WEIGHTED)
            g_string_append_printf(text, "%.3g,%.3g,%.3g", detector->weights[0],
                                   detector->weights[1], detector->weights[2]);
        else
            g_string_append(text, detector->aggregate == FS_AGGREGATE_MAX ? "max" : "min");
    }
    if (settings->step)
        g_string_append_printf(text, " --step %" PRId64 "s", settings->step);
    append_globs(text, "--counter", settings->counters);
    append_globs(text, "--gauge", settings->gauges);
    return g_string_free(text, false);
}

FsSettings fs_settings_of(const FsScanOptions *options)
{
    const FsScoringOptions *scoring = &options->scoring;
    return (FsSettings){g_strdup(g_time_zone_get_identifier(scoring->zone)),
                        g_strdup(scoring->detector->name),
                        scoring->detector_options,
                        options->threshold,
                        scoring->grid.step,
                        g_strdupv((char **)scoring->grid.kinds.counters),
                        g_strdupv((char **)scoring->grid.kinds.gauges)};
}

bool fs_settings_check(const FsSettings *settings, const FsScanOptions *options, const char *place,
                       GError **error)
{
    FsSettings given = fs_settings_of(options);
    g_autofree char *wanted = describe(&given), *kept = describe(settings);
    fs_settings_clear(&given);
    return g_str_equal(wanted, kept) || fs_fail(error, FS_ERROR_USAGE,
                                                "%s is scored with %s; leave such options out, or "
                                                "export it and import into a new file",
                                                place, kept);
}

bool fs_settings_apply(const FsSettings *settings, FsScanOptions *options, GError **error)
{
    GTimeZone *zone = g_time_zone_new_identifier(settings->zone);
    if (!zone)
        return fs_fail(error, FS_ERROR_SYSTEM,
                       "the store's time zone, %s, is not installed; install tzdata",
                       settings->zone);
    g_clear_pointer(&options->scoring.zone, g_time_zone_unref);
    options->threshold = settings->threshold;
    options->scoring = (FsScoringOptions){
        .detector = g_str_equal(settings->detector, fs_clouddet_detector.name)
                        ? &fs_clouddet_detector
                        : &fs_online_detector,
        .detector_options = settings->detector_options,
        .grid = {settings->step,
                 INT64_MAX,
                 {(const char *const *)settings->counters, (const char *const *)settings->gauges}},
        .zone = zone,
    };
    options->scoring.detector_options.tuning = &fs_default_tuning;
    return true;
}

bool fs_settings_agree(FsShelf *shelf, const FsScanOptions *options, GError **error)
{
    g_auto(FsSettings) stored = {0}, given = fs_settings_of(options);
    return fs_settings_read(shelf, &stored, error) &&
           (stored.zone ? fs_settings_check(&stored, options, shelf->place, error)
                        : fs_settings_write(shelf, &given, error));
}
