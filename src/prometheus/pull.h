/* Reads a Prometheus server, or another with its API, one query at a time. Times are seconds. */
#pragma once

#include "prometheus/namer.h"
#include "remote/http.h"

typedef struct {
    FsHttpAccess access;
    GStrv queries; /* NAME=PROMQL; NULL for the usual ones */
    FsLabelRules labels;
    const char *const *metrics; /* globs of the names to keep, or NULL */
    void (*tell)(const char *sentence);
    const atomic_bool *stop; /* or NULL */
} FsPullOptions;

void fs_pull_options_clear(FsPullOptions *options);
bool fs_pull_options_check(const FsPullOptions *options, GError **error);

typedef struct FsPull FsPull;

/* The options and the namer outlive it. */
FsPull *fs_pull_new(const char *url, const FsPullOptions *options, FsNamer *namer);
void fs_pull_free(FsPull *pull);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsPull, fs_pull_free)

/* The server, with no credential or path. */
const char *fs_pull_origin(const FsPull *pull);

typedef struct {
    int64_t from;   /* about when its data begins */
    int64_t scrape; /* the interval of its samples */
    int64_t step;   /* one that suits so much data */
} FsPullPlan;

/* Finds the queries that have data in that range. It is an error if none has. */
bool fs_pull_choose_queries(FsPull *pull, int64_t from, int64_t to, GError **error);

/* After that. */
bool fs_pull_plan(FsPull *pull, int64_t from, int64_t to, FsPullPlan *plan, GError **error);

/* Tells how many series there are at that time. */
bool fs_pull_announce(FsPull *pull, FsPullPlan plan, int64_t time, GError **error);

/* The multiples of the plan's step from its `from` up to `to`. */
bool fs_pull_fetch(FsPull *pull, FsPullPlan plan, int64_t to, FsGathering *gathering,
                   FsProgress *progress, GError **error);
