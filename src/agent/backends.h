/* The back ends that a configuration needs, and the room that their hosts have. */
#pragma once

#include "agent/config.h"
#include "hosts/hosts.h"

typedef struct {
    FsHosts *of[FS_POOLS]; /* NULL for a pool with no target */
} FsBackends;

bool fs_backends_open(FsBackends *backends, const FsAgentConfig *config, GError **error);
void fs_backends_close(FsBackends *backends);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsBackends, fs_backends_close)

/* Appends an FsRoom for each host. */
void fs_backends_rooms(const FsBackends *backends, const FsAgentConfig *config, GArray *rooms);
