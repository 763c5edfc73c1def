/* Sends an agent's samples and journal to a server, on a thread, so the agent never waits for it.
 */
#pragma once

#include "agent/config.h"

typedef struct FsUplink FsUplink;

/* NULL if the configuration names no server. It outlives the uplink. */
FsUplink *fs_uplink_new(const FsAgentConfig *config, void (*tell)(const char *line));

/* Tries once more to send what is left. */
void fs_uplink_free(FsUplink *uplink);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsUplink, fs_uplink_free)

/* One thread calls these. NaN is passed over. */
void fs_uplink_add(FsUplink *uplink, const char *node, const char *metric, int64_t milliseconds,
                   double value);
void fs_uplink_end_step(FsUplink *uplink);

/* Fails with the reason if the server would not take what the agent sends. */
bool fs_uplink_check(const FsServerConfig *server, GError **error);
