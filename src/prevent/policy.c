#include <math.h>

#include "prevent/round.h"

enum { MOST_DOUBLINGS = 6, READINGS_BEFORE = 2 };

void fs_round_tell(const FsRound *round, FsDecision notice)
{
    if (!(notice.ward->told & 1U << notice.kind))
        fs_round_add(round, notice);
    notice.ward->told |= 1U << notice.kind;
}

bool fs_round_act(const FsRound *round, FsDecision action, int spare)
{
    FsPolicy *policy = round->policy;
    if ((int)policy->spent->len + spare >= policy->options.budget) {
        if (spare == 0 && !policy->is_over_budget)
            fs_round_add(round, (FsDecision){.kind = FS_OVER_BUDGET, .ward = action.ward});
        policy->is_over_budget |= spare == 0;
        return false;
    }
    g_array_append_val(policy->spent, round->now);
    fs_round_add(round, action);
    return true;
}

void fs_round_judge(const FsRound *round, FsWard *ward, FsVerdict verdict)
{
    FsTrial *trial = &ward->record.trial;
    if (trial->kind != FS_NO_TRIAL)
        fs_round_add(round, (FsDecision){.kind = FS_VERDICT,
                                         .ward = ward,
                                         .verdict = verdict,
                                         .entry = trial->entry});
    *trial = (FsTrial){0};
    ward->is_owed_restore = false;
}

void fs_put_off_shrinking(const FsPolicy *policy, FsWard *ward, double now)
{
    FsWardRecord *record = &ward->record;
    record->restores = MIN(record->restores + 1, MOST_DOUBLINGS);
    record->shrinks_from = now + ldexp(policy->options.hold, record->restores);
}

static bool wants_relief(const FsWard *ward)
{
    return fs_alarm_calls(&ward->alarm) || ward->record.trial.kind == FS_TRIAL_OF_MOVE;
}

bool fs_policy_needs_rooms(const FsPolicy *policy)
{
    for (size_t i = 0; i < policy->count; i++)
        if (wants_relief(&policy->wards[i]))
            return true;
    return false;
}

static double urgency_of(const FsWard *ward)
{
    return ward->alarm.is_pressing ? ward->alarm.seconds : wants_relief(ward) ? DBL_MAX : INFINITY;
}

static int compare(double left, double right)
{
    return (left > right) - (left < right);
}

/* Among equals, the one that has waited longest is first, so that a few cannot take each budget. */
static int by_urgency(const void *a, const void *b)
{
    const FsWard *left = *(FsWard *const *)a, *right = *(FsWard *const *)b;
    int order = compare(urgency_of(left), urgency_of(right));
    return order ? order : compare(left->record.rests_until, right->record.rests_until);
}

static void renew_budget(FsPolicy *policy, double now)
{
    guint expired = 0;
    while (expired < policy->spent->len &&
           g_array_index(policy->spent, double, expired) <= now - policy->options.budget_window)
        expired++;
    g_array_remove_range(policy->spent, 0, expired);
    policy->is_over_budget &= policy->spent->len > 0;
}

static void decide_for(const FsRound *round, FsWard *ward)
{
    const FsAlarm *alarm = &ward->alarm;
    FsWardRecord *record = &ward->record;
    double hold = round->policy->options.hold;
    if (alarm->is_judged && alarm->violated == 0)
        ward->unexplained = ward->lately_short = 0;
    if (!alarm->is_judged || alarm->is_open || alarm->violated > 0) {
        /* An alert stays open for a while after it last pressed, and that is calm already. */
        bool is_calm = alarm->is_judged && !fs_alarm_calls(alarm);
        record->shrinks_from =
            MAX(record->shrinks_from,
                round->now + (is_calm ? round->policy->options.interval / 2 : hold));
    } else if (!record->destination) {
        ward->tried = ward->told = ward->rehearsed = 0;
        if (round->now >= record->rests_until + hold)
            record->refusals = 0;
    }
    if (fs_review(round, ward) || !ward->is_measured || record->destination)
        return;
    if (ward->is_to_revert)
        fs_revert(round, ward);
    else if (wants_relief(ward))
        fs_relieve(round, ward);
    else
        fs_give_back(round, ward);
}

void fs_policy_decide(FsPolicy *policy, double now, GArray *rooms, GArray *decisions)
{
    g_autoptr(GHashTable) promised = g_hash_table_new(NULL, NULL);
    FsRound round = {policy, now, rooms, decisions, promised};
    renew_budget(policy, now);
    fs_reserve_for_moves(&round);
    g_autoptr(GPtrArray) order = g_ptr_array_sized_new((guint)policy->count);
    for (size_t i = 0; i < policy->count; i++)
        g_ptr_array_add(order, &policy->wards[i]);
    g_ptr_array_sort(order, by_urgency);
    for (size_t i = 0; i < order->len; i++)
        decide_for(&round, order->pdata[i]);
}

void fs_policy_intend(const FsPolicy *policy, const FsDecision *action, int64_t entry, double now)
{
    FsWard *ward = action->ward;
    FsWardRecord *record = &ward->record;
    record->rests_until = now + policy->options.cooldown;
    if (action->kind == FS_LAST_RESORT) {
        record->commands_from = now + ward->bounds->last_resort_gap;
        return;
    }
    FsTrialKind kind = action->kind == FS_MIGRATE  ? FS_TRIAL_OF_MOVE
                       : action->kind == FS_SHRINK ? FS_TRIAL_OF_SHRINK
                       : action->kind == FS_REVERT ? FS_NO_TRIAL
                                                   : FS_TRIAL_OF_GRANT;
    record->trial = (FsTrial){.kind = kind,
                              .resource = action->resource,
                              .entry = entry,
                              .began = now,
                              .before = action->before,
                              .after = action->after,
                              .use_before = fs_trial_use(ward, action->resource, READINGS_BEFORE)};
    if (action->kind == FS_MIGRATE) {
        record->destination = g_strdup(action->host);
        ward->told &= ~(1U << FS_MOVE_OVERDUE | 1U << FS_MOVE_LOST);
    } else {
        record->intended[action->resource] = action->after;
    }
}

void fs_policy_withdraw(const FsDecision *action)
{
    FsWardRecord *record = &action->ward->record;
    if (action->kind == FS_LAST_RESORT)
        record->commands_from = 0;
    record->intended[action->resource] = 0;
    record->trial = (FsTrial){0};
    g_clear_pointer(&record->destination, g_free);
}

void fs_policy_refused(const FsPolicy *policy, FsWard *ward, double now)
{
    FsWardRecord *record = &ward->record;
    /* A host that will not take back must not delay relief. */
    if (record->trial.kind == FS_TRIAL_OF_SHRINK) {
        fs_put_off_shrinking(policy, ward, now);
    } else {
        record->refusals = MIN(record->refusals + 1, MOST_DOUBLINGS);
        record->rests_until = now + ldexp(policy->options.cooldown, record->refusals);
    }
    if (record->destination)
        record->moves_from = now + ldexp(policy->options.move_deadline, record->refusals - 2);
    g_clear_pointer(&record->destination, g_free);
    record->trial = (FsTrial){0};
}

void fs_policy_moved(const FsPolicy *policy, FsWard *ward, double now)
{
    FsWardRecord *record = &ward->record;
    g_clear_pointer(&record->destination, g_free);
    record->moves_from = now + policy->options.move_cooldown;
    record->rests_until = record->trial.began = now;
    record->refusals = 0;
    ward->tried = ward->told = ward->rehearsed = 0;
}
