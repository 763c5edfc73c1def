/* Combines a node's series into one alarm and one score for each moment. */
#pragma once

#include "detect/detector.h"

typedef struct FsNodeScorer FsNodeScorer;

FsNodeScorer *fs_node_scorer_new(const FsDetector *detector, const FsTuning *tuning, size_t series);
void fs_node_scorer_free(FsNodeScorer *scorer);

/* Its state, in the manner of a detector's. */
size_t fs_node_scorer_size(size_t series);
void fs_node_scorer_save(const FsNodeScorer *scorer, size_t series, void *state);
void fs_node_scorer_load(FsNodeScorer *scorer, size_t series, const void *state);

/* Fills `alarm` and `score`, with 0 where no series has a cell. Blocks come in time order. */
void fs_node_score(FsNodeScorer *scorer, FsNodeBlock *node);
