/* Samples that come by series, from a server and not from tables. Past a budget they are kept in an
 * unlinked temporary file. */
#pragma once

#include "input/input.h"

typedef struct {
    const char *node, *datacenter, *cluster, *metric;
} FsSeriesName;

FsGathering *fs_gathering_new(void);
void fs_gathering_free(FsGathering *gathering);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsGathering, fs_gathering_free)

/* Takes both arrays, which are from g_malloc and have only finite values. Samples may come in any
 * order, and at an equal time the last wins. A node stays in the first place that it is given. */
bool fs_gathering_add(FsGathering *gathering, FsSeriesName name, FsTime *times, double *values,
                      size_t count, GError **error);

/* For a caller who has bounded the samples already. */
void fs_gathering_keep_in_memory(FsGathering *gathering);

FsInputTotals fs_gathering_totals(const FsGathering *gathering);

/* Ends the adding. Appends an FsInputEntry for each node, in no order. */
void fs_gathering_list(const FsGathering *gathering, GArray *entries);

/* Like fs_input_load. */
bool fs_gathering_load(FsGathering *gathering, const char *node, GPtrArray *nodes, GError **error);
