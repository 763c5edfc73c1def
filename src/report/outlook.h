/* A predictor's alert in words, and as the fields that replay and the journal share. */
#pragma once

#include "predict/predictor.h"
#include "report/units.h"

/* "3.4 GiB". Release it with g_free. */
char *fs_amount_text(const FsLadder *ladder, double amount);

/* `metric` is the name of the first cause, and the ladder is its. Release it with g_free. */
char *fs_outlook_sentence(const FsOutlook *outlook, const char *metric, const FsLadder *ladder);

static inline const char *fs_outlook_kind(const FsOutlook *outlook)
{
    return outlook->basis == FS_BY_VIOLATION ? "reactive" : "predicted";
}

static inline const char *fs_outlook_cause(const FsOutlook *outlook)
{
    return outlook->is_workload ? "workload" : "fault";
}

static inline const char *fs_outlook_basis(const FsOutlook *outlook)
{
    return (const char *[]){"model", "exhaustion", "violation"}[outlook->basis];
}
