/* An action has worked once the alert and the violation cease. Only otherwise is the use before and
 * after it compared, to tell too little of the right resource from the wrong one. */
#include <math.h>

#include "prevent/round.h"

enum { CALM_TO_PASS = 3, READINGS_TO_WATCH_SHRINK = 6 };

#define SAME_LIMIT 0.015
#define CHANGED_USE 0.08

static bool is_same(double a, double b)
{
    return fabs(a - b) <= SAME_LIMIT * MAX(a, b);
}

double fs_trial_use(const FsWard *ward, FsResource resource, int readings)
{
    double sum = 0;
    int known = 0;
    for (; known < readings && !isnan(ward->uses[resource][known]); known++)
        sum += ward->uses[resource][known];
    if (known == 0)
        return NAN;
    /* More memory may all go to the cache. */
    return sum / known + (resource == FS_MEMORY ? fmax(ward->rates[FS_MEMORY_CACHE], 0) : 0);
}

static void adopt(const FsRound *round, FsWard *ward, FsResource resource)
{
    FsWardRecord *record = &ward->record;
    double limit = ward->limit[resource];
    bool was_away = isnan(ward->uses[FS_CPU][0]) || isnan(ward->uses[FS_CPU][1]);
    bool is_reset = was_away && is_same(limit, record->baseline[resource]);
    if (record->trial.resource == resource)
        fs_round_judge(round, ward, FS_OVERRULED);
    fs_round_add(round, (FsDecision){.kind = is_reset ? FS_RESET : FS_ADOPTED,
                                     .ward = ward,
                                     .resource = resource,
                                     .before = record->expected[resource],
                                     .after = limit});
    record->baseline[resource] = limit;
    record->intended[resource] = 0;
    /* The rest leaves the operator's choice to take effect. A restart is nobody's choice. */
    if (!is_reset)
        record->rests_until = MAX(record->rests_until, round->now + round->policy->options.hold);
}

/* A limit that is neither the last one nor the one asked for is the operator's, and wins. */
static void reconcile(const FsRound *round, FsWard *ward, FsResource resource)
{
    FsWardRecord *record = &ward->record;
    double limit = ward->limit[resource], expected = record->expected[resource];
    bool is_on_trial =
        record->trial.resource == resource &&
        (record->trial.kind == FS_TRIAL_OF_GRANT || record->trial.kind == FS_TRIAL_OF_SHRINK);
    if (record->baseline[resource] == 0) {
        record->baseline[resource] = limit;
    } else if (is_same(limit, record->intended[resource])) {
        record->intended[resource] = 0;
        record->refusals = 0;
    } else if (!is_same(limit, expected)) {
        adopt(round, ward, resource);
    } else if (is_on_trial && record->intended[resource] > 0) {
        fs_round_add(round, (FsDecision){.kind = FS_VERDICT,
                                         .ward = ward,
                                         .verdict = FS_NOT_APPLIED,
                                         .entry = record->trial.entry});
        fs_policy_refused(round->policy, ward, round->now);
    }
    record->expected[resource] = limit;
}

static bool review_shrink(const FsRound *round, FsWard *ward)
{
    FsWardRecord *record = &ward->record;
    FsTrial trial = record->trial;
    if (!fs_ward_is_saturated(ward, trial.resource) && !fs_alarm_calls(&ward->alarm)) {
        record->trial.calm += ward->alarm.is_judged;
        if (record->trial.calm >= READINGS_TO_WATCH_SHRINK) {
            record->restores = 0;
            fs_round_judge(round, ward, FS_WORKED);
        }
        return false;
    }
    FsDecision restore = {.kind = FS_RESTORE,
                          .ward = ward,
                          .resource = trial.resource,
                          .before = ward->limit[trial.resource],
                          .after = MIN(trial.before, fs_ward_ceiling(ward, trial.resource))};
    bool is_possible = restore.after > restore.before;
    if (is_possible && !ward->may_act) {
        if (!ward->is_owed_restore)
            fs_round_add(round, restore);
        ward->is_owed_restore = true;
        record->trial.calm = 0;
        return true;
    }
    fs_round_judge(round, ward, FS_HURT);
    fs_put_off_shrinking(round->policy, ward, round->now);
    /* Undoing our own harm waits for no cooldown and no budget. */
    if (is_possible)
        fs_round_add(round, restore);
    return is_possible;
}

static void review_relief(const FsRound *round, FsWard *ward)
{
    FsTrial *trial = &ward->record.trial;
    bool is_calm = !fs_alarm_calls(&ward->alarm);
    /* One SLO can show that the trouble goes on, but only all of them that it is over. */
    if (is_calm && !ward->alarm.is_judged)
        return;
    /* A cache takes a while to fill again. */
    double readings = trial->resource == FS_MEMORY ? 3.5 : 1.5;
    trial->calm = is_calm ? trial->calm + 1 : 0;
    if (trial->calm >= CALM_TO_PASS) {
        fs_round_judge(round, ward, FS_WORKED);
    } else if (!is_calm &&
               round->now - trial->began >= MAX(round->policy->options.cooldown,
                                                readings * round->policy->options.interval)) {
        double change = fs_trial_use(ward, trial->resource, 2) / trial->use_before - 1;
        bool had_effect =
            !(fabs(change) < CHANGED_USE) || fs_ward_is_saturated(ward, trial->resource);
        ward->tried |= had_effect ? 0 : 1U << trial->resource;
        fs_round_judge(round, ward, had_effect ? FS_TOO_LITTLE : FS_NO_EFFECT);
    }
}

static void review_move(const FsRound *round, FsWard *ward)
{
    if (round->now - ward->record.trial.began <= round->policy->options.move_deadline)
        return;
    fs_round_tell(
        round, (FsDecision){.kind = fs_move_is_lost(round, ward) ? FS_MOVE_LOST : FS_MOVE_OVERDUE,
                            .ward = ward});
    fs_round_add(round, (FsDecision){.kind = FS_ABORT_MOVE, .ward = ward});
}

bool fs_review(const FsRound *round, FsWard *ward)
{
    FsWardRecord *record = &ward->record;
    if (record->destination) {
        review_move(round, ward);
        return false;
    }
    if (!ward->is_measured)
        return false;
    for (int resource = 0; resource < FS_RESOURCES; resource++)
        reconcile(round, ward, resource);
    if (record->trial.kind == FS_TRIAL_OF_SHRINK)
        return !ward->is_to_revert && review_shrink(round, ward);
    if (record->trial.kind != FS_NO_TRIAL)
        review_relief(round, ward);
    return false;
}
