/* What `serve --demo` shows. */
#pragma once

#include "server/agents.h"

/* Writes both into the folder, adds the agent, and returns the path of the fleet's table. */
char *fs_demo_write(const char *folder, FsAgents *agents, GError **error);
