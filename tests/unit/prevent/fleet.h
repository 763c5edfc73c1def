/* Machines with a demand and an alarm that the test sets, on three hosts that obey the policy. */
#pragma once

#include <math.h>
#include <string.h>

#include "prevent/policy.h"

enum { HOSTS = 3, INTERVAL = 5, COOLDOWN = 20, HOLD = 120, DEADLINE = 100, MOVE_COOLDOWN = 1800 };
enum { BUDGET = 20, WINDOW = 60, AN_HOUR = 3600 / INTERVAL };

static const char *const host_names[HOSTS] = {"a", "b", "c"};

/* Both resources start at a limit of 1, and may grow to 8. */
typedef struct {
    FsWardBounds bounds;
    double limit[FS_RESOURCES], demand[FS_RESOURCES];
    double waiting; /* for a processor */
    double throttled;
    double files; /* that it keeps reading, and that fill the memory that is left */
    int host;
    FsAlarm alarm;
    bool is_away, refuses, ignores, is_held;
} Machine;

typedef struct {
    FsDecision decision;
    double time;
    bool is_done;
} Event;

typedef struct {
    FsPolicy policy;
    Machine *machines;
    FsWard *wards;
    double now, capacity[HOSTS][FS_RESOURCES];
    double seconds_to_move;
    GArray *events;
} Fleet;

static const FsAlarm calm = {.is_judged = true};

static inline FsAlarm warning_of(FsMeasure cause)
{
    return (FsAlarm){.is_judged = true,
                     .is_open = true,
                     .is_pressing = true,
                     .seconds = 60,
                     .count = 1,
                     .causes = {cause}};
}

static inline FsAlarm violation_of(FsMeasure cause)
{
    FsAlarm alarm = warning_of(cause);
    alarm.violated = 10;
    alarm.seconds = 0;
    return alarm;
}

static inline void fleet_measure(Fleet *fleet, size_t index)
{
    const Machine *machine = &fleet->machines[index];
    FsWard *ward = &fleet->wards[index];
    FsReading reading = {.host = host_names[machine->host], .most = {16, 16}};
    double rates[FS_MEASURES] = {
        [FS_CPU_THROTTLED] = machine->throttled, [FS_CPU_PRESSURE] = machine->waiting};
    for (FsResource resource = 0; resource < FS_RESOURCES; resource++) {
        reading.limit[resource] = machine->limit[resource];
        rates[fs_use_of(resource)] = MIN(machine->demand[resource], machine->limit[resource]);
    }
    rates[FS_MEMORY_CACHE] = MIN(machine->files, machine->limit[FS_MEMORY] - rates[FS_MEMORY_USED]);
    rates[FS_PAGE_FAULTS] = 1e4 * (machine->files - rates[FS_MEMORY_CACHE]);
    fs_ward_measure(ward, machine->is_away ? NULL : &reading, rates);
    ward->alarm = machine->alarm;
    ward->may_act = !machine->is_held;
}

static inline double fleet_free(const Fleet *fleet, int host, FsResource resource)
{
    double left = fleet->capacity[host][resource];
    for (size_t i = 0; i < fleet->policy.count; i++)
        left -= fleet->machines[i].host == host ? fleet->machines[i].limit[resource] : 0;
    return left;
}

static inline void fleet_obey(Fleet *fleet, FsDecision decision)
{
    Machine *machine = &fleet->machines[decision.ward - fleet->wards];
    Event event = {decision, fleet->now,
                   fs_decision_is_action(&decision) && decision.ward->may_act};
    g_array_append_val(fleet->events, event);
    if (!event.is_done)
        return;
    fs_policy_intend(&fleet->policy, &decision, fleet->events->len, fleet->now);
    if (machine->refuses && decision.kind != FS_MIGRATE)
        fs_policy_refused(&fleet->policy, decision.ward, fleet->now);
    else if (decision.kind < FS_MIGRATE && !machine->ignores)
        machine->limit[decision.resource] = decision.after;
}

static inline void fleet_step(Fleet *fleet)
{
    fleet->now += INTERVAL;
    for (size_t i = 0; i < fleet->policy.count; i++) {
        const FsWardRecord *record = &fleet->wards[i].record;
        if (record->destination && fleet->now - record->trial.began >= fleet->seconds_to_move) {
            fleet->machines[i].host = *record->destination - 'a';
            fs_policy_moved(&fleet->policy, &fleet->wards[i], fleet->now);
        }
        fleet_measure(fleet, i);
    }
    g_autoptr(GArray) rooms = g_array_new(false, false, sizeof(FsRoom));
    g_autoptr(GArray) decisions = g_array_new(false, false, sizeof(FsDecision));
    for (int host = 0; host < HOSTS && fs_policy_needs_rooms(&fleet->policy); host++)
        g_array_append_val(rooms, ((FsRoom){host_names[host],
                                            0,
                                            true,
                                            {fleet_free(fleet, host, FS_CPU),
                                             fleet_free(fleet, host, FS_MEMORY)}}));
    fs_policy_decide(&fleet->policy, fleet->now, rooms, decisions);
    for (size_t i = 0; i < decisions->len; i++)
        fleet_obey(fleet, g_array_index(decisions, FsDecision, i));
}

static inline void fleet_run(Fleet *fleet, int steps)
{
    while (steps-- > 0)
        fleet_step(fleet);
}

/* It has run calmly for a while, with all machines on host a, which has ample room. */
static inline Fleet *fleet_new(size_t count)
{
    Fleet *fleet = g_new(Fleet, 1);
    *fleet = (Fleet){.machines = g_new(Machine, count),
                     .wards = g_new(FsWard, count),
                     .now = 1e6,
                     .capacity = {{1e5, 1e5}, {1e5, 1e5}, {1e5, 1e5}},
                     .seconds_to_move = 3 * INTERVAL,
                     .events = g_array_new(false, false, sizeof(Event))};
    fleet->policy = (FsPolicy){.options = {.interval = INTERVAL,
                                           .lookahead = 120,
                                           .burst = 30,
                                           .cooldown = COOLDOWN,
                                           .hold = HOLD,
                                           .move_deadline = DEADLINE,
                                           .move_cooldown = MOVE_COOLDOWN,
                                           .budget = BUDGET,
                                           .budget_window = WINDOW,
                                           .most_moves = 1},
                               .wards = fleet->wards,
                               .count = count,
                               .spent = g_array_new(false, false, sizeof(double))};
    for (size_t i = 0; i < count; i++) {
        fleet->machines[i] = (Machine){.bounds = {.most = {8, 8}, .last_resort_gap = 3600},
                                       .limit = {1, 1},
                                       .demand = {0.1, 0.1},
                                       .alarm = calm};
        fs_ward_init(&fleet->wards[i], &fleet->machines[i].bounds);
    }
    fleet_run(fleet, FS_WARD_HISTORY);
    return fleet;
}

static inline void fleet_close(Fleet *fleet)
{
    for (size_t i = 0; i < fleet->policy.count; i++)
        fs_ward_clear(&fleet->wards[i]);
    g_array_unref(fleet->policy.spent);
    g_array_unref(fleet->events);
    g_free(fleet->machines);
    g_free(fleet->wards);
    g_free(fleet);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Fleet, fleet_close)

static inline const Event *fleet_find(const Fleet *fleet, FsDecisionKind kind, int place)
{
    for (size_t i = 0; i < fleet->events->len; i++) {
        const Event *event = &g_array_index(fleet->events, Event, i);
        if (event->decision.kind == kind && place-- == 0)
            return event;
    }
    return NULL;
}

static inline int fleet_count(const Fleet *fleet, FsDecisionKind kind)
{
    int count = 0;
    for (size_t i = 0; i < fleet->events->len; i++)
        count += g_array_index(fleet->events, Event, i).decision.kind == kind;
    return count;
}

/* Runs until the next decision of that kind, which must come within an hour. */
static inline Event fleet_await(Fleet *fleet, FsDecisionKind kind)
{
    int place = fleet_count(fleet, kind);
    for (int step = 0; step < AN_HOUR && !fleet_find(fleet, kind, place); step++)
        fleet_step(fleet);
    const Event *event = fleet_find(fleet, kind, place);
    g_assert_nonnull(event);
    return *event;
}

/* It wants all that it can get, and its SLO is violated for it. */
static inline void starve(Machine *machine, FsResource resource)
{
    machine->demand[resource] = 100;
    machine->alarm = violation_of(fs_use_of(resource));
}

static inline void soothe(Machine *machine)
{
    machine->demand[FS_CPU] = machine->demand[FS_MEMORY] = 0.1;
    machine->alarm = calm;
}
