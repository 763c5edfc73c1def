/* What to do about the alerts, and whether it worked (PREPARE's section II-D). Every safety rule of
 * docs/agent.md is kept here. No I/O and no clock. */
#pragma once

#include "prevent/ward.h"

typedef struct {
    double interval, lookahead;
    double burst;    /* the longest that is harmless */
    double cooldown; /* between two actions on one target */
    double hold;     /* of calm, before anything is given back */
    double move_deadline, move_cooldown;
    int budget; /* actions in `budget_window`, over all targets */
    double budget_window;
    int most_moves; /* at once */
} FsPolicyOptions;

typedef struct {
    const char *name;
    int pool;
    bool is_reachable;
    double free[FS_RESOURCES]; /* beyond its reserve */
} FsRoom;

typedef enum {
    /* Actions. Each is followed by fs_policy_intend, unless the ward may not be acted on. */
    FS_GRANT,
    FS_SHRINK,
    FS_RESTORE, /* after a shrink that hurt */
    FS_REVERT,  /* on the operator's word */
    FS_MIGRATE,
    FS_LAST_RESORT,

    FS_ABORT_MOVE,
    FS_VERDICT, /* on an earlier action */

    /* Notices. */
    FS_ADOPTED, /* the operator changed a limit */
    FS_RESET,   /* a limit is at its baseline again, as after a restart */
    FS_NO_SHORTAGE,
    FS_AT_CEILING,
    FS_NO_ROOM,
    FS_OVER_BUDGET,
    FS_LEAKING,
    FS_IN_USE, /* so it could not be reverted */
    FS_MOVE_OVERDUE,
    FS_MOVE_LOST, /* its hosts do not say how it ended */
} FsDecisionKind;

typedef enum {
    FS_WORKED,
    FS_TOO_LITTLE,
    FS_NO_EFFECT,
    FS_HURT,
    FS_OVERRULED,
    FS_NOT_APPLIED
} FsVerdict;

typedef struct {
    FsDecisionKind kind;
    FsWard *ward;
    FsResource resource;
    double before, after; /* limits */
    const char *host;     /* to move to */
    double seconds;       /* FS_LEAKING: until the ceiling. FS_NO_ROOM: until it may move */
    FsVerdict verdict;
    int64_t entry; /* FS_VERDICT: that of the action */
} FsDecision;

static inline bool fs_decision_is_action(const FsDecision *decision)
{
    return decision->kind <= FS_LAST_RESORT;
}

typedef struct {
    FsPolicyOptions options;
    FsWard *wards;
    size_t count;
    GArray *spent; /* of double: the times of the actions within the budget's window */
    bool is_over_budget;
} FsPolicy;

/* Whether the next decision needs the rooms, which take time to ask for. */
bool fs_policy_needs_rooms(const FsPolicy *policy);

/* Appends FsDecision, the most urgent first. Takes what it promises out of `rooms`, of FsRoom. */
void fs_policy_decide(FsPolicy *policy, double now, GArray *rooms, GArray *decisions);

/* Call this, and save the ward's record, before an action is carried out. */
void fs_policy_intend(const FsPolicy *policy, const FsDecision *action, int64_t entry, double now);

/* The intended action never reached the host. It may be tried again after the cooldown. */
void fs_policy_withdraw(const FsDecision *action);

/* The host did not take the action, or a move failed. */
void fs_policy_refused(const FsPolicy *policy, FsWard *ward, double now);

void fs_policy_moved(const FsPolicy *policy, FsWard *ward, double now);
