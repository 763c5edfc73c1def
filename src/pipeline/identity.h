#pragma once

#include "store/incidents.h"
#include "store/stored.h"

/* Makes an FsStoredIncident of each FsIncident, sharing its findings. One that overlaps a stored
 * incident of its node and kind takes over that one's id, and so its mark; others get new ids,
 * which raise the list's `last_id`. `marks` holds FsMark. */
GArray *fs_identify_incidents(FsIncidentList *stored, const GArray *marks, const GArray *incidents);
