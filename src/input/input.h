/* Turns sources (files, folders, archives, "-") into nodes, in bounded memory.
 *
 * Opening finds out which node names there are. A file that holds one node and can be read again is
 * only looked at then, and is read when that node is loaded. Everything else is read at once and
 * kept, on disk if it outgrows the memory budget. */
#pragma once

#include "base/progress.h"
#include "input/overrides.h"
#include "series/node.h"

typedef struct {
    GTimeZone *zone;            /* for times that name none */
    const char *const *metrics; /* globs of the metrics to keep, NULL-terminated; NULL for all */
    /* The column that marks anomalies, or NULL. It is kept whatever `metrics` says, and is read as
     * 0 and 1. Where a node's rows have keys, it gives a series for each: see fs_metric_is_named.
     */
    const char *marks;
    const FsOverrides *overrides; /* or NULL; outlives the input */
    bool describes;               /* for fs_input_shapes */
    int threads;
    size_t memory_budget; /* bytes of samples kept in memory; 0 for the default */
    FsProgress *progress; /* or NULL; used while opening */
} FsInputOptions;

/* All that the sources hold under one node name. The sizes are estimates, for planning. */
typedef struct {
    const char *name;
    const char *datacenter, *cluster; /* of its first table */
    size_t series;
    uint64_t bytes; /* of its samples once loaded */
} FsInputEntry;

typedef struct {
    uint64_t files;   /* tables read */
    uint64_t samples; /* values read, before repeats are merged */
    uint64_t repeats; /* values that a later one at the same time replaced */
} FsInputTotals;

/* One kind of thing that was left out. */
typedef struct {
    const char *what; /* plural, to follow the count: "text columns" */
    uint64_t count;
    const char *first; /* the first in source order: `web-1.csv: "status"` */
    uint64_t order;    /* of that */
} FsSkipped;

typedef struct FsInput FsInput;

/* `sources` is NULL-terminated. Fails if they hold no table. */
FsInput *fs_input_open(const char *const *sources, const FsInputOptions *options, GError **error);
/* Takes the gathering: see input/gathering.h. */
typedef struct FsGathering FsGathering;
FsInput *fs_input_of(FsGathering *gathering);

void fs_input_free(FsInput *input);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsInput, fs_input_free)

/* Entries are sorted by data centre, cluster and name. */
size_t fs_input_count(const FsInput *input);
const FsInputEntry *fs_input_entry(const FsInput *input, size_t index);

/* Appends the entry's nodes to an array of FsNode: one as a rule, none if it has no sample, several
 * if the name stands in several places at the same time. Each entry is loaded once, and different
 * entries may load on different threads. */
bool fs_input_load(FsInput *input, size_t index, GPtrArray *nodes, GError **error);

/* Both are complete once every entry is loaded. The array, of FsSkipped, belongs to the input. */
FsInputTotals fs_input_totals(const FsInput *input);
const GArray *fs_input_skipped(FsInput *input);

/* Likewise what the user should know of how things were read. Each `first` is a sentence. */
const GArray *fs_input_remarks(FsInput *input);

/* Likewise each way in which tables were understood. `what` has lines of a heading, a tab and a
 * text. */
const GArray *fs_input_shapes(FsInput *input);
