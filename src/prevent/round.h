/* One round of decisions. Only this folder looks inside. */
#pragma once

#include "prevent/policy.h"

typedef struct {
    FsPolicy *policy;
    double now;
    GArray *rooms, *decisions;
    GHashTable *promised; /* from a ward to the host that it was sent to in this round */
} FsRound;

static inline void fs_round_add(const FsRound *round, FsDecision decision)
{
    g_array_append_val(round->decisions, decision);
}

/* Adds the notice, unless it was given in this episode. */
void fs_round_tell(const FsRound *round, FsDecision notice);

/* Adds the action if the budget has more than `spare` left. */
bool fs_round_act(const FsRound *round, FsDecision action, int spare);

/* Ends the ward's trial. */
void fs_round_judge(const FsRound *round, FsWard *ward, FsVerdict verdict);

static inline bool fs_alarm_calls(const FsAlarm *alarm)
{
    return alarm->is_pressing || alarm->violated > 0;
}

/* Puts off the next shrink, for twice as long each time. */
void fs_put_off_shrinking(const FsPolicy *policy, FsWard *ward, double now);

/* trials.c: compares what is seen with what was meant. True if that took an action. */
bool fs_review(const FsRound *round, FsWard *ward);
double fs_trial_use(const FsWard *ward, FsResource resource, int readings);

/* relief.c: for a ward whose alarm presses, or that has just moved. */
void fs_relieve(const FsRound *round, FsWard *ward);

/* placement.c */
FsRoom *fs_room_of(const FsRound *round, const FsWard *ward, const char *host);
bool fs_move_is_lost(const FsRound *round, const FsWard *ward);
int fs_moves_under_way(const FsRound *round);
void fs_reserve_for_moves(const FsRound *round);
void fs_room_take(FsRoom *room, const FsWard *ward, FsResource resource, double limit);

/* The allowed host with the most room left once the ward is there with that limit, or NULL. */
FsRoom *fs_place(const FsRound *round, const FsWard *ward, FsResource resource, double limit);

/* giving_back.c */
void fs_give_back(const FsRound *round, FsWard *ward);
void fs_revert(const FsRound *round, FsWard *ward);
