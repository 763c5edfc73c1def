/* What `agent --check` and `agent --discover` print. Neither changes anything. */
#pragma once

#include <stdio.h>

#include "agent/backends.h"

/* Tries each SLO, host and target, and lists the headroom. Returns the number of faults. */
size_t fs_agent_check(const FsAgentConfig *config, const FsBackends *backends, FILE *out);

/* Each place is a libvirt URI, or a cgroup. */
bool fs_agent_discover(char *const *places, FILE *out, GError **error);
