/* PREPARE's loop: measure, predict, act, check. It reads no clock, so it also runs on a simulation
 * as fast as that can go. */
#pragma once

#include "agent/backends.h"
#include "agent/gauge.h"
#include "agent/uplink.h"
#include "journal/journal.h"

/* The operator's word, kept in the journal. */
#define FS_KEY_PAUSED "paused" /* "yes" or "no" */
#define FS_KEY_REVERT "revert" /* a text that differs for each wish, or "" */

typedef struct {
    const FsAgentConfig *config;
    const FsBackends *backends;
    FsJournal *journal;
    bool acts;
    void (*tell)(const char *line); /* gets each entry as it is made; or NULL */
    FsNotifier *notifier;           /* or NULL, like the next */
    FsUplink *uplink;
} FsAgentOptions;

typedef struct FsAgent FsAgent;

/* Goes on from what the journal holds. What the options point to outlives the agent. */
FsAgent *fs_agent_new(const FsAgentOptions *options, double now, GError **error);

/* Saves what it has learnt. Limits stay as they are. */
void fs_agent_free(FsAgent *agent);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsAgent, fs_agent_free)

/* Call it once in each interval, with a reading of each SLO. Both times are seconds since the
 * epoch: `now` never jumps, and `wall` is for the journal. */
void fs_agent_step(FsAgent *agent, double now, double wall, const FsSloReading *readings);
