/* What the parts of the agent share. Only this folder looks inside. */
#pragma once

#include "agent/agent.h"

/* In place of the id of an entry that could not be written. */
enum { FS_NOT_KEPT = -1 };

/* Something that goes wrong for a while: it is told once, and again when it is over. */
typedef struct {
    int64_t entry;
    int steps;
} FsTrouble;

typedef struct {
    const FsTargetConfig *config;
    FsHosts *hosts;
    FsWard *ward;
    FsReading reading;
    double read_at;                   /* 0 if there was none */
    double kept_limits[FS_RESOURCES]; /* the expected ones of its record on disk */
    FsTrouble unmeasured, unclaimed;
    bool has_slo, is_ours;
    unsigned alerted; /* a bit for each kind of notice whose alert fires */
    GPid command;     /* the last resort, while it runs */
    int64_t command_entry;
} FsTarget;

typedef struct {
    int64_t entry, time;
    bool is_predicted, was_helped, was_violated;
} FsEpisode;

typedef struct {
    const FsSloConfig *config;
    int64_t id;
    FsPredictor *predictor;
    FsEpisode *episodes; /* for each of its targets */
    FsSloState state;
    int violated; /* readings in a row */
    int64_t violation, violated_at;
    FsTrouble unread;
    bool has_learnt; /* something that a kill must not lose */
} FsSlo;

typedef struct {
    int64_t slo, time;
    double value;
} FsKeptReading;

typedef struct {
    int64_t entry, time;
    const char *outcome; /* a literal */
    char *detail;
} FsSettlement;

struct FsAgent {
    FsAgentOptions options;
    FsPolicy policy;
    FsTarget *targets;
    FsSlo *slos;
    size_t slo_count;
    char *owner, *reverted;
    bool is_paused;

    double now, set_back; /* the second is added to the caller's clock, to give the first */
    int64_t time, steps;  /* the journal's */
    GArray *readings;     /* of FsKeptReading, not yet in the journal */
    GArray *settlements;  /* of FsSettlement, likewise */
    int64_t last_entry, last_kept_entry;
    bool is_writing, has_failed_to_write;
};

/* chronicle.c */

/* The journal, within a transaction. */
FsJournal *fs_agent_write(FsAgent *agent);
bool fs_agent_commit(FsAgent *agent);
int64_t fs_agent_record(FsAgent *agent, const FsEntry *entry);

/* Ends the entry, if there is one. */
void fs_agent_settle(FsAgent *agent, int64_t id, const char *subject, const char *outcome,
                     const char *detail);

/* `problem` is NULL if all is well. It is told once it has lasted that many steps. */
void fs_agent_follow_trouble(FsAgent *agent, FsTrouble *trouble, FsEntry subject,
                             const char *problem, int patience);

/* authority.c */
void fs_agent_claim(FsAgent *agent, FsTarget *target);

/* Sets which wards may be acted on, and which are to be reverted. */
void fs_agent_heed_operator(FsAgent *agent);

/* Why the target may not be acted on, as an outcome. */
const char *fs_agent_restraint(const FsAgent *agent, const FsTarget *target);

/* watching.c */
void fs_agent_measure(FsAgent *agent, FsTarget *target);
void fs_agent_predict(FsAgent *agent, FsSlo *slo, FsSloReading reading);

/* episodes.c */
void fs_agent_follow_violation(FsAgent *agent, FsSlo *slo, FsSloReading reading);
void fs_agent_follow_episode(FsAgent *agent, FsSlo *slo, const FsWard *ward,
                             const FsOutlook *outlook, FsEpisode *episode);
void fs_agent_note_help(FsAgent *agent, const FsTarget *target);

/* acting.c */
void fs_agent_follow_up(FsAgent *agent, FsTarget *target);
void fs_agent_carry_out(FsAgent *agent, const GArray *decisions);

/* telling.c */
void fs_agent_alert_of_violation(const FsAgent *agent, const FsEntry *entry, int64_t id);
void fs_agent_alert_of_prediction(const FsAgent *agent, const FsEntry *entry, int64_t id);
/* With no target, that of the violation. */
void fs_agent_end_alert(const FsAgent *agent, const char *slo, const char *target);
void fs_agent_alert_of_notice(const FsAgent *agent, FsTarget *target, FsDecisionKind kind,
                              const FsEntry *entry, int64_t id);
void fs_agent_tell_of_step(const FsAgent *agent, const FsSloReading *readings);

/* keeping.c */
bool fs_agent_restore(FsAgent *agent, GError **error);
void fs_agent_keep_ward(FsAgent *agent, FsTarget *target);
void fs_agent_keep_clocks(FsAgent *agent);
void fs_agent_keep_budget(FsAgent *agent);
void fs_agent_keep_model(FsAgent *agent, FsSlo *slo);
