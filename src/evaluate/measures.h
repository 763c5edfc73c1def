/* Accuracy against labels, cell by cell and incident by incident. */
#pragma once

#include "evaluate/trial.h"

enum { FS_CURVE_POINTS = 201 };

/* Sums over `nodes` nodes. A curve has its points evenly from 0 to 1. */
typedef struct {
    size_t nodes;
    double roc_auc, average_precision;
    double true_positive_rate[FS_CURVE_POINTS]; /* by false positive rate */
    double precision[FS_CURVE_POINTS];          /* by recall */
} FsCurves;

/* Adds a node, unless all of its cells have the same label. */
void fs_curves_add(FsCurves *curves, const float *scores, const bool *labels, size_t count);
void fs_curves_merge(FsCurves *curves, const FsCurves *more);

/* Labelled cells at most 10 apart are one range, and an incident within 3 cells of it finds it. An
 * incident that finds none is false. So that neither sprawl nor repetition pays, each 100
 * unlabelled cells inside an incident count as a false one, and each further find of a range as a
 * quarter. */
typedef struct {
    size_t ranges, found;
    double false_incidents;
} FsMatches;

void fs_matches_add(FsMatches *matches, const GArray *incidents, const bool *labels, size_t count);

/* Each is NaN if it has nothing to count. */
double fs_matches_precision(FsMatches matches);
double fs_matches_recall(FsMatches matches);
double fs_matches_f1(FsMatches matches);
