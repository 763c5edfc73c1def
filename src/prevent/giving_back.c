#include <math.h>

#include "prevent/round.h"

enum { LOOKAHEADS_TO_PROVIDE_FOR = 4 };

/* Shares of a limit. */
#define RELAXED 0.6
#define BEARABLE 0.75
#define FULLEST 0.9
#define LARGEST_STEP 0.5
#define SMALLEST_STEP 0.85

static FsDecision change(FsDecisionKind kind, FsWard *ward, FsResource resource, double limit)
{
    return (FsDecision){.kind = kind,
                        .ward = ward,
                        .resource = resource,
                        .before = ward->limit[resource],
                        .after = limit};
}

void fs_give_back(const FsRound *round, FsWard *ward)
{
    const FsPolicyOptions *options = &round->policy->options;
    const FsWardRecord *record = &ward->record;
    if (!ward->may_act || record->trial.kind != FS_NO_TRIAL ||
        round->now < MAX(record->rests_until, record->shrinks_from))
        return;
    for (int resource = 0; resource < FS_RESOURCES; resource++) {
        if (!fs_ward_has_extra(ward, resource))
            continue;
        double limit = ward->limit[resource], baseline = record->baseline[resource];
        double need = fs_ward_peak(ward, resource) + fs_ward_growth(ward, resource) *
                                                         LOOKAHEADS_TO_PROVIDE_FOR *
                                                         options->lookahead / options->interval;
        double enough = need <= BEARABLE * baseline ? baseline : need / RELAXED;
        double smaller = MAX(enough, LARGEST_STEP * limit);
        smaller = enough == baseline && SMALLEST_STEP * smaller <= baseline ? baseline : smaller;
        /* Half of the budget is kept for relief. */
        if (!isnan(need) && (smaller == baseline || smaller <= SMALLEST_STEP * limit) &&
            fs_round_act(round, change(FS_SHRINK, ward, resource, smaller), options->budget / 2))
            return;
    }
}

/* Too little CPU is only slow, but too little memory kills. */
void fs_revert(const FsRound *round, FsWard *ward)
{
    if (!ward->may_act || (ward->record.refusals > 0 && round->now < ward->record.rests_until))
        return;
    for (int resource = 0; resource < FS_RESOURCES; resource++) {
        double least = resource == FS_MEMORY ? fs_ward_use(ward, resource) / FULLEST : 0;
        double limit = MAX(ward->record.baseline[resource], least);
        if (!fs_ward_has_extra(ward, resource))
            continue;
        if (!isnan(least) && limit < ward->limit[resource]) {
            fs_round_judge(round, ward, FS_OVERRULED);
            fs_round_add(round, change(FS_REVERT, ward, resource, limit));
        }
        if (!(limit <= ward->record.baseline[resource]))
            fs_round_add(round, change(FS_IN_USE, ward, resource, ward->record.baseline[resource]));
    }
    ward->is_to_revert = false;
}
