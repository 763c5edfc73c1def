/* Scores one labelled node, alone, and keeps what is needed to compare with its labels. */
#pragma once

#include "pipeline/scoring.h"

/* Moves the node's series of that name to a new array of FsSeries, which may stay empty. */
GArray *fs_node_take_series(FsNode *node, const char *name);

/* Places in a trial's arrays. */
typedef struct {
    size_t first, last;
} FsSpan;

typedef struct {
    int64_t step;
    GArray *times;        /* of int64_t: the start of each cell in which the node has a value */
    GArray *scores;       /* of float: the node's score in each */
    GPtrArray *incidents; /* for each threshold, a GArray of FsSpan; silences are left out */
} FsTrial;

/* Cells and incidents that end before `from`, in seconds, are left out. */
FsTrial fs_trial_run(const FsNode *node, const FsScoringOptions *options, int64_t from,
                     const float *thresholds, size_t threshold_count);
void fs_trial_clear(FsTrial *trial);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsTrial, fs_trial_clear)

/* For each cell, whether a label within it is other than 0. Release it with g_free. */
bool *fs_trial_labels(const FsTrial *trial, const GArray *labels);
