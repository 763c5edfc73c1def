#pragma once

#include "series/node.h"

/* Globs of metrics, each list NULL-terminated or NULL, that overrule the guess. */
typedef struct {
    const char *const *counters, *const *gauges;
} FsKindRules;

/* A counter is named like one (`*_total`, `*_count`, `*_sum`, `*_bucket`) and behaves like one. */
bool fs_series_is_counter(const FsSeries *series, const FsKindRules *rules);
