/* Follows a predictor, and keeps what it said beside what happened. Times are seconds. */
#pragma once

#include "predict/predictor.h"

#define FS_NO_ALERT SIZE_MAX

typedef struct {
    int64_t time, end;
    size_t component;
    FsOutlook outlook; /* as it opened */
    bool is_true;      /* a violation came while it was open */
    bool is_pending;   /* it was still open at the end, and none had */
} FsAlert;

typedef struct {
    int64_t start, end; /* its first and last step */
    size_t alert;       /* the culprit's, or FS_NO_ALERT */
    bool is_foreseen;   /* by that */
} FsViolation;

typedef struct {
    int64_t time;
    bool is_warned;
} FsCalmStep;

typedef struct {
    size_t components;
    int64_t step, lookahead;
    GArray *alerts;     /* of FsAlert */
    GArray *violations; /* of FsViolation */
    int64_t first, last;
    int64_t steps, judged_steps;

    /* Steps outside violations: those with one within the look-ahead, those of them with an alert,
     * those that nothing led up to, and those of these with an alert. */
    int64_t positives, true_positives, negatives, false_positives;

    size_t *open;        /* each component's alert */
    bool *could_foresee; /* whether that was warning when the last violation began */
    GArray *calm;        /* of FsCalmStep, since the last violation */
} FsTally;

void fs_tally_init(FsTally *tally, size_t components, int64_t step, int lookahead);
void fs_tally_clear(FsTally *tally);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsTally, fs_tally_clear)

/* Gives the predictor the observation, and notes what comes of it. */
void fs_tally_observe(FsTally *tally, FsPredictor *predictor, const FsObservation *observation);
void fs_tally_finish(FsTally *tally);

static inline FsAlert *fs_tally_alert(const FsTally *tally, size_t index)
{
    return &g_array_index(tally->alerts, FsAlert, index);
}

static inline FsViolation *fs_tally_violation(const FsTally *tally, size_t index)
{
    return &g_array_index(tally->violations, FsViolation, index);
}

static inline bool fs_alert_is_false(const FsAlert *alert)
{
    return !alert->is_true && !alert->is_pending;
}
