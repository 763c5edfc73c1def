/* Holds detectors against the labels of a whole input. */
#pragma once

#include "evaluate/measures.h"
#include "pipeline/scan.h"

/* The one in use, and then 0.05, 0.1 and so on to 0.95. */
enum { FS_TRIED_THRESHOLDS = 20, FS_MOST_CONTENDERS = 2 };

typedef struct {
    const FsDetector *detector;
    float thresholds[FS_TRIED_THRESHOLDS];
    FsMatches matches[FS_TRIED_THRESHOLDS];
    FsCurves curves;
} FsContender;

typedef struct {
    size_t contender_count;
    FsContender contenders[FS_MOST_CONTENDERS];
    size_t nodes, cells, labelled_cells;
    double weeks; /* summed over the nodes */
} FsEvaluation;

void fs_evaluation_enter(FsEvaluation *evaluation, const FsDetector *detector, float threshold);

/* `label` names the series that is not 0 where a node is anomalous. */
bool fs_evaluate(FsEvaluation *evaluation, FsInput *input, const FsScanOptions *options,
                 const char *label, GError **error);

/* The place of the threshold to suggest: the one in use, unless another is clearly better. */
size_t fs_contender_suggestion(const FsContender *contender);
