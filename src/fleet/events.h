#pragma once

#include "fleet/incident.h"

/* Gives one `event` to incidents that hit many nodes at once, numbered in the order of the array.
 * Returns the number of events. */
uint32_t fs_link_events(GArray *incidents);
