#pragma once

#include "store/stored.h"

/* Makes an FsStoredIncident of each FsIncident, sharing its findings. One that overlaps a stored
 * incident of its node and kind takes over that one's id, and so its mark; others get new ids. */
GArray *fs_identify_incidents(FsStored *stored, const GArray *incidents);
