#include "replay/tally.h"

void fs_tally_init(FsTally *tally, size_t components, int64_t step, int lookahead)
{
    *tally = (FsTally){.components = components,
                       .step = step,
                       .lookahead = lookahead * step,
                       .alerts = g_array_new(false, false, sizeof(FsAlert)),
                       .violations = g_array_new(false, false, sizeof(FsViolation)),
                       .open = g_new(size_t, components),
                       .could_foresee = g_new0(bool, components),
                       .calm = g_array_new(false, false, sizeof(FsCalmStep))};
    for (size_t i = 0; i < components; i++)
        tally->open[i] = FS_NO_ALERT;
}

void fs_tally_clear(FsTally *tally)
{
    g_clear_pointer(&tally->alerts, g_array_unref);
    g_clear_pointer(&tally->violations, g_array_unref);
    g_clear_pointer(&tally->calm, g_array_unref);
    g_free(tally->open);
    g_free(tally->could_foresee);
}

/* A true warning that comes earlier than the look-ahead is neither a hit nor a false alarm. */
static void judge_calm(FsTally *tally, int64_t violation, int64_t rightly_warned_from)
{
    for (size_t i = 0; i < tally->calm->len; i++) {
        FsCalmStep step = g_array_index(tally->calm, FsCalmStep, i);
        if (step.time >= violation - tally->lookahead) {
            tally->positives++;
            tally->true_positives += step.is_warned;
        } else if (step.time < rightly_warned_from) {
            tally->negatives++;
            tally->false_positives += step.is_warned;
        }
    }
    g_array_set_size(tally->calm, 0);
}

static void begin_violation(FsTally *tally, int64_t time)
{
    FsViolation violation = {time, time, FS_NO_ALERT, false};
    for (size_t i = 0; i < tally->components; i++)
        if (tally->could_foresee[i])
            violation.alert = MIN(violation.alert, tally->open[i]);
    violation.is_foreseen = violation.alert != FS_NO_ALERT;
    judge_calm(tally, time,
               violation.is_foreseen ? fs_tally_alert(tally, violation.alert)->time : time);
    g_array_append_val(tally->violations, violation);
}

static void follow_alert(FsTally *tally, size_t component, const FsOutlook *outlook, int64_t time,
                         bool is_violated)
{
    if (outlook->is_new) {
        tally->open[component] = tally->alerts->len;
        tally->could_foresee[component] = false;
        g_array_append_val(tally->alerts,
                           ((FsAlert){.time = time, .component = component, .outlook = *outlook}));
    }
    if (!outlook->is_open) {
        tally->open[component] = FS_NO_ALERT;
        return;
    }
    FsAlert *alert = fs_tally_alert(tally, tally->open[component]);
    alert->end = time;
    alert->is_true |= is_violated || outlook->basis == FS_BY_VIOLATION;
    /* A warning about another node did not foresee this. */
    if (outlook->is_blamed) {
        FsViolation *violation = fs_tally_violation(tally, tally->violations->len - 1);
        violation->alert = tally->open[component];
        violation->is_foreseen = tally->could_foresee[component];
    }
}

void fs_tally_observe(FsTally *tally, FsPredictor *predictor, const FsObservation *observation)
{
    int64_t time = tally->last = observation->number * tally->step;
    tally->first = tally->steps++ ? tally->first : time;
    tally->judged_steps += observation->slo != FS_SLO_UNKNOWN;
    fs_predictor_observe(predictor, observation);
    bool is_violated = observation->slo == FS_SLO_VIOLATED;
    int64_t violated_steps = fs_predictor_violated_steps(predictor);
    if (is_violated && violated_steps == 1) {
        for (size_t i = 0; i < tally->components; i++) {
            const FsOutlook *outlook = fs_predictor_outlook(predictor, i);
            tally->could_foresee[i] &= outlook->is_open && !outlook->is_new;
        }
        begin_violation(tally, time);
    }
    if (is_violated)
        fs_tally_violation(tally, tally->violations->len - 1)->end = time;

    FsCalmStep step = {time, false};
    for (size_t i = 0; i < tally->components; i++) {
        const FsOutlook *outlook = fs_predictor_outlook(predictor, i);
        follow_alert(tally, i, outlook, time, is_violated);
        if (violated_steps > 0)
            continue;
        tally->could_foresee[i] =
            outlook->is_open &&
            (outlook->is_pressing || !fs_tally_alert(tally, tally->open[i])->is_true);
        step.is_warned |= tally->could_foresee[i];
    }
    if (violated_steps == 0 && observation->slo == FS_SLO_MET)
        g_array_append_val(tally->calm, step);
}

void fs_tally_finish(FsTally *tally)
{
    int64_t undecided_from = INT64_MAX;
    for (size_t i = 0; i < tally->components; i++) {
        FsAlert *alert =
            tally->open[i] == FS_NO_ALERT ? NULL : fs_tally_alert(tally, tally->open[i]);
        if (alert && (alert->is_pending = !alert->is_true))
            undecided_from = MIN(undecided_from, alert->time);
    }
    judge_calm(tally, INT64_MAX, undecided_from);
}
