/* PREPARE's classifier: tree-augmented naive Bayes, in which each attribute depends on the class
 * and on one other attribute. */
#pragma once

#include "predict/markov.h"

typedef struct {
    float impact[FS_BINS][FS_BINS]; /* equation 2, by the parent's bin and then its own */
    size_t parent; /* the first attribute is the root, and its rows are all alike */
} FsTanNode;

typedef struct {
    const FsChancesKernel *kernel;
    size_t count;
    FsTanNode *nodes;
    float prior; /* log P(abnormal) / P(normal) */
} FsTan;

/* Attribute i's bins start at bins[i * rows]. There are rows of both classes. */
void fs_tan_train(FsTan *tan, const uint8_t *bins, const bool *abnormal, size_t rows);

/* Equation 1, averaged over the chances of each attribute's bins. Above 0 is abnormal. */
float fs_tan_log_odds(const FsTan *tan, const FsChances *chances);

/* Equation 2, likewise. */
float fs_tan_impact(const FsTan *tan, const FsChances *chances, size_t attribute);
