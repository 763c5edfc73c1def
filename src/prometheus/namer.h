/* From a Prometheus series' labels to a node, its place, and a metric. Different series never get
 * the same name. */
#pragma once

#include "input/gathering.h"

typedef struct {
    const char *name, *value;
} FsLabel;

/* The label to use for each, or NULL for the usual ones. */
typedef struct {
    char *node, *cluster, *datacenter;
} FsLabelRules;

/* Sets the place that has the node's name already, if there is one. The caller frees both texts. */
typedef void (*FsPlaceFinder)(FsSeriesName wanted, char **datacenter, char **cluster,
                              void *context);

typedef struct FsNamer FsNamer;

/* `rules` outlives it, and `find` may be NULL. For one thread at a time. */
FsNamer *fs_namer_new(const FsLabelRules *rules, FsPlaceFinder find, void *context);
void fs_namer_free(FsNamer *namer);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsNamer, fs_namer_free)

/* `metric` stands in for __name__ unless it is NULL. Sorts the labels. The name lasts until the
 * next call. */
FsSeriesName fs_namer_name(FsNamer *namer, const char *metric, FsLabel *all, size_t count);

/* Forgets the nodes that it has not named since the last call. */
void fs_namer_age(FsNamer *namer);

void fs_namer_forget_all(FsNamer *namer);

/* Every label that may name or place a node, with commas between. Release it with g_free. */
char *fs_label_rules_placing(const FsLabelRules *rules);
