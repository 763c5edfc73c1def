/* Scales the resource behind the top attribute, then the next, and migrates if the host lacks room
 * or scaling fails. */
#include <math.h>

#include "prevent/round.h"

enum {
    VIOLATED_TO_BE_SURE = 2,
    VIOLATED_TO_GIVE_UP = 3,
    READINGS_TO_BE_NEAR = 4,
    LOOKAHEADS_TO_PROVIDE_FOR = 2
};

#define COMFORTABLE 0.7 /* of the limit */
#define LEAST_GROWTH 1.5
#define MOST_GROWTH 4.0
#define WORTH_HAVING 1.1
#define FULL 0.9
#define NEAR_DANGER 0.85
#define FORESEEABLE 0.5 /* of the limit; a warning below it is not about that limit */

static bool is_rehearsed(const FsWard *ward, FsResource resource)
{
    return !ward->may_act && ward->rehearsed & 1U << resource;
}

static bool is_open_to_try(const FsWard *ward, FsResource resource)
{
    return !is_rehearsed(ward, resource) &&
           (!(ward->tried & 1U << resource) || fs_ward_is_saturated(ward, resource));
}

/* What is only spoken of changes nothing, and would otherwise be proposed at each round. */
static bool propose(const FsRound *round, FsDecision action)
{
    if (!fs_round_act(round, action, 0))
        return false;
    if (!action.ward->may_act)
        action.ward->rehearsed |= 1U << action.resource;
    return true;
}

static bool is_plainly_short(const FsWard *ward, FsResource resource)
{
    return ward->alarm.violated >= VIOLATED_TO_BE_SURE
               ? fs_ward_is_saturated(ward, resource)
               : ward->alarm.violated > 0 && resource == FS_CPU && fs_ward_is_newly_stifled(ward);
}

/* Appends each resource that there is evidence for, the likeliest first. */
static size_t shortages_of(const FsWard *ward, FsResource found[FS_RESOURCES])
{
    const FsAlarm *alarm = &ward->alarm;
    unsigned seen = 0;
    size_t count = 0;
    /* Reading files again takes CPU too, and more of that would not help. */
    if (alarm->is_pressing && fs_ward_is_squeezed(ward)) {
        seen |= 1U << FS_MEMORY;
        found[count++] = FS_MEMORY;
    }
    /* A hog takes whatever it gets. If the SLO has borne that, one bad reading may be chance. */
    if (alarm->violated > 0 && alarm->violated < VIOLATED_TO_BE_SURE &&
        fs_ward_has_swallowed_grant(ward))
        seen |= 1U << FS_CPU;
    for (size_t rank = 0; rank < alarm->count + FS_RESOURCES; rank++) {
        bool is_diagnosed = rank < alarm->count;
        FsResource resource = is_diagnosed ? fs_measure_kinds[alarm->causes[rank]].resource
                                           : (FsResource)(rank - alarm->count);
        if (resource == FS_NO_RESOURCE || seen & 1U << resource)
            continue;
        bool is_short = !is_diagnosed ? is_plainly_short(ward, resource)
                        : rank == 0 && alarm->violated == 0
                            ? fs_ward_use(ward, resource) >= FORESEEABLE * ward->limit[resource]
                            : fs_ward_is_short(ward, resource);
        if (is_short) {
            seen |= 1U << resource;
            found[count++] = resource;
        }
    }
    return count;
}

static double wanted_limit(const FsRound *round, const FsWard *ward, FsResource resource)
{
    const FsPolicyOptions *options = &round->policy->options;
    double limit = ward->limit[resource], need = fs_ward_use(ward, resource);
    need += fs_ward_growth(ward, resource) * LOOKAHEADS_TO_PROVIDE_FOR * options->lookahead /
            options->interval;
    /* At its quota, the time that it was held back shows how much more it would take. */
    if (resource == FS_CPU && ward->alarm.violated > 0 && fs_ward_is_saturated(ward, resource))
        need = fmax(need + fmax(ward->rates[FS_CPU_THROTTLED], 0), 2 * COMFORTABLE * limit);
    double cache =
        resource == FS_MEMORY && fs_ward_is_squeezed(ward) ? ward->rates[FS_MEMORY_CACHE] : 0;
    double wanted = CLAMP(need / COMFORTABLE + cache, LEAST_GROWTH * limit, MOST_GROWTH * limit);
    /* A step too small to be worth having would otherwise be left at the top. */
    return wanted * WORTH_HAVING >= fs_ward_ceiling(ward, resource)
               ? fs_ward_ceiling(ward, resource)
               : wanted;
}

static void grant(const FsRound *round, FsWard *ward, FsResource resource, double limit,
                  FsRoom *room)
{
    FsDecision action = {.kind = FS_GRANT,
                         .ward = ward,
                         .resource = resource,
                         .before = ward->limit[resource],
                         .after = limit};
    if (!propose(round, action))
        return;
    room->free[resource] -= limit - action.before;
    double growth = fs_ward_growth(ward, resource) / round->policy->options.interval;
    growth = ward->alarm.slope > 0 && ward->alarm.causes[0] == FS_MEMORY_USED ? ward->alarm.slope
                                                                              : growth;
    if (resource == FS_MEMORY && growth > 0)
        fs_round_tell(round, (FsDecision){.kind = FS_LEAKING,
                                          .ward = ward,
                                          .resource = resource,
                                          .after = fs_ward_ceiling(ward, resource),
                                          .seconds = MAX(fs_ward_ceiling(ward, resource) -
                                                             fs_ward_use(ward, resource),
                                                         0) /
                                                     growth});
}

/* True if it moves, or has to wait its turn. */
static bool migrate(const FsRound *round, FsWard *ward, FsResource resource, double limit,
                    double least_free)
{
    FsRoom *room = ward->bounds->may_migrate ? fs_place(round, ward, resource, limit) : NULL;
    if (!room || room->free[resource] - limit < least_free)
        return false;
    FsDecision action = {.kind = FS_MIGRATE,
                         .ward = ward,
                         .resource = resource,
                         .before = ward->limit[resource],
                         .after = limit,
                         .host = room->name};
    if (fs_moves_under_way(round) < round->policy->options.most_moves && propose(round, action)) {
        fs_room_take(room, ward, resource, limit);
        g_hash_table_insert(round->promised, ward, (char *)room->name);
    }
    return true;
}

static void try_last_resort(const FsRound *round, FsWard *ward, FsResource resource)
{
    bool is_near =
        ward->alarm.violated > 0 || ward->alarm.seconds <= round->policy->options.lookahead;
    if (ward->bounds->last_resort && is_near && fs_ward_is_short(ward, resource) &&
        round->now >= ward->record.commands_from)
        propose(round, (FsDecision){.kind = FS_LAST_RESORT, .ward = ward, .resource = resource});
}

/* A quota takes effect at once, so it can wait to see whether the climb goes on. A move cannot. */
static bool can_wait(const FsWard *ward, FsResource resource)
{
    return resource == FS_CPU && ward->alarm.violated == 0 &&
           !fs_ward_is_saturated(ward, resource) &&
           fs_trial_use(ward, resource, READINGS_TO_BE_NEAR) <
               NEAR_DANGER * MIN(ward->alarm.cpu_danger, FULL) * ward->limit[resource];
}

/* False if nothing can be done about this resource. */
static bool provide(const FsRound *round, FsWard *ward, FsResource resource, FsRoom *room)
{
    double limit = ward->limit[resource], wanted = wanted_limit(round, ward, resource);
    FsDecision notice = {.kind = FS_AT_CEILING,
                         .ward = ward,
                         .resource = resource,
                         .before = limit,
                         .after = wanted};
    if (wanted > 1.02 * limit) {
        double possible = MIN(wanted, limit + room->free[resource]);
        bool is_enough = possible >= MIN(wanted, LEAST_GROWTH * limit);
        if ((!is_enough || ward->record.refusals >= 2) &&
            (migrate(round, ward, resource, wanted, 0) ||
             migrate(round, ward, resource, MIN(wanted, LEAST_GROWTH * limit), 0)))
            return true;
        if (is_enough || possible >= WORTH_HAVING * limit) {
            if (!can_wait(ward, resource))
                grant(round, ward, resource, possible, room);
            return true;
        }
        notice.kind = FS_NO_ROOM;
        notice.seconds = ward->record.moves_from - round->now;
    }
    fs_round_tell(round, notice);
    return false;
}

/* The move was made for the sake of this, so the two count as one action. */
static void finish_move(const FsRound *round, FsWard *ward, FsRoom *room)
{
    FsTrial trial = ward->record.trial;
    double limit = MIN(MIN(trial.after, fs_ward_ceiling(ward, trial.resource)),
                       ward->limit[trial.resource] + room->free[trial.resource]);
    if (limit <= 1.02 * ward->limit[trial.resource])
        return;
    fs_round_judge(round, ward, FS_WORKED);
    fs_round_add(round, (FsDecision){.kind = FS_GRANT,
                                     .ward = ward,
                                     .resource = trial.resource,
                                     .before = ward->limit[trial.resource],
                                     .after = limit});
    room->free[trial.resource] -= limit - ward->limit[trial.resource];
}

/* A shortage that comes well into a violation did not cause it, so it has to outlast a burst. */
static bool may_be_a_burst(const FsRound *round, FsWard *ward, bool is_short)
{
    const FsPolicyOptions *options = &round->policy->options;
    int burst = (int)MIN(ceil(options->burst / options->interval), INT_MAX / 2);
    if (!is_short) {
        ward->unexplained = MIN(ward->unexplained + (ward->alarm.violated > 0), burst + 1);
        ward->lately_short = 0;
        return false;
    }
    if (ward->unexplained > burst && ++ward->lately_short <= burst + 1)
        return true;
    ward->unexplained = 0;
    return false;
}

void fs_relieve(const FsRound *round, FsWard *ward)
{
    FsRoom *room = fs_room_of(round, ward, ward->host);
    FsTrialKind trial = ward->record.trial.kind;
    if (room && trial == FS_TRIAL_OF_MOVE && ward->may_act &&
        (ward->alarm.is_judged || fs_alarm_calls(&ward->alarm)))
        finish_move(round, ward, room);
    if (!room || trial != FS_NO_TRIAL || round->now < ward->record.rests_until)
        return;
    FsResource shortages[FS_RESOURCES], stuck = FS_NO_RESOURCE;
    size_t count = shortages_of(ward, shortages);
    if (may_be_a_burst(round, ward, count > 0))
        return;
    for (size_t i = 0; i < count; i++) {
        if (!is_open_to_try(ward, shortages[i]))
            continue;
        if (provide(round, ward, shortages[i], room))
            return;
        stuck = MIN(stuck, shortages[i]);
    }
    /* With the same limits, only a host with less to do is a gain. */
    bool is_crowded = ward->alarm.is_pressing && ward->alarm.violated >= VIOLATED_TO_GIVE_UP &&
                      fs_ward_is_crowded(ward);
    if (is_crowded && !is_rehearsed(ward, FS_CPU) &&
        migrate(round, ward, FS_CPU, ward->limit[FS_CPU],
                MAX(room->free[FS_CPU], 0) + ward->limit[FS_CPU]))
        return;
    if (stuck != FS_NO_RESOURCE)
        try_last_resort(round, ward, stuck);
    else if (count == 0 && ward->alarm.is_pressing && ward->alarm.violated >= VIOLATED_TO_GIVE_UP &&
             !ward->tried && !ward->rehearsed &&
             round->now >= ward->record.rests_until + round->policy->options.hold)
        fs_round_tell(round, (FsDecision){.kind = FS_NO_SHORTAGE, .ward = ward});
}
