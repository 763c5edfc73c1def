/* The agents whose journals a server shows. Thread-safe. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

typedef struct {
    const char *name, *path; /* of its state file; both last as long as the list's owner */
} FsKnownAgent;

typedef struct FsAgents FsAgents;

/* The folder has the copies of the journals that agents send, and is made when one does. */
FsAgents *fs_agents_new(const char *folder);
void fs_agents_free(FsAgents *agents);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsAgents, fs_agents_free)

/* Names it after the file. Fails unless that is an agent's state file. */
bool fs_agents_add(FsAgents *agents, const char *path, GError **error);

/* Like fs_mirror_apply. */
bool fs_agents_receive(FsAgents *agents, GBytes *parcel, int64_t *reached, GError **error);

/* Of FsKnownAgent. `agents` may be NULL. */
GArray *fs_agents_list(FsAgents *agents);
