/* The sources and options of every command that scores. */
#pragma once

#include "cli/command.h"
#include "cli/pulling.h"
#include "pipeline/scan.h"
#include "store/stored.h"

typedef struct {
    /* Set by the command. One that stores takes a range only for a URL, and one that only reads
     * takes no detector. */
    bool stores, only_reads, needs_no_source;
    bool describes; /* see FsInputOptions */

    GStrv sources, urls; /* files, and Prometheus servers; each NULL for none */
    GStrv metrics, counters, gauges;
    FsOverrides overrides;
    FsPullOptions pull;
    int64_t pull_from, pull_to; /* seconds */
    bool detector_given, threshold_given;
    bool scoring_given;  /* any option that a store keeps */
    FsSettings settings; /* of a store, once it is open */
    FsScanOptions scan;  /* without `progress` and `cells` */
} FsScoringSetup;

/* Reads these options and the command's `own`. */
bool fs_setup_parse(FsScoringSetup *setup, const FsCommandHelp *help, const GOptionEntry *own,
                    int argc, char **argv, GError **error);
void fs_setup_clear(FsScoringSetup *setup);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsScoringSetup, fs_setup_clear)

FsInput *fs_setup_open_input(const FsScoringSetup *setup, const char *marks, FsProgress *progress,
                             GError **error);
