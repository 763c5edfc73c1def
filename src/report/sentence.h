#pragma once

#include "base/number.h"
#include "fleet/incident.h"

/* "cpu jumped to 96 (usually 12) for 35 min; its peers did not". Release it with g_free. */
char *fs_incident_sentence(const FsIncident *incident);

/* A finding's value or expected value, as exactly as it is known. Returns `text`. */
char *fs_finding_number(const FsFinding *finding, double number,
                        char text[FS_NUMBER_TEXT_SIZE + 1]);
