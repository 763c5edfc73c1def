/* What `serve` is told, checked, and with its files read. */
#pragma once

#include "cli/scoring_options.h"
#include "notify/notifier.h"

typedef struct {
    FsScoringSetup setup;
    char *db, *listen, *web, *public_url;
    GStrv hosts, journals;
    gboolean demo;
    char *token, *certificate, *key;
    int64_t most_series, retention, round_interval;
    FsNotifyOptions notify;
    bool alerts_on_warnings;
} FsServeOptions;

bool fs_serve_options_parse(FsServeOptions *options, int argc, char **argv, GError **error);
void fs_serve_options_clear(FsServeOptions *options);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsServeOptions, fs_serve_options_clear)
