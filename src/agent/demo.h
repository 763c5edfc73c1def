/* The real agent on the simulated application, for the workbench's demo. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

/* Fills a new state file with some hours of its work, which end at that second. */
bool fs_agent_demo(const char *path, int64_t end, GError **error);
