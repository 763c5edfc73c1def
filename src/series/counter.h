#pragma once

#include "series/node.h"

/* Globs of metrics, each list NULL-terminated or NULL, that overrule the guess. */
typedef struct {
    const char *const *counters, *const *gauges;
} FsKindRules;

/* From each sample to the next. Those of two stretches that share a sample add up. */
typedef struct {
    int64_t rises, resets, dips;
} FsMoves;

bool fs_metric_is_named_like_counter(const char *metric);

/* Zeros unless it is named like a counter. */
FsMoves fs_series_moves(const FsSeries *series);

/* A counter is named like one (`*_total`, `*_count`, `*_sum`, `*_bucket`) and behaves like one. */
bool fs_metric_is_counter(const char *metric, FsMoves moves, const FsKindRules *rules);
bool fs_series_is_counter(const FsSeries *series, const FsKindRules *rules);
