#pragma once

#include "fleet/record.h"

/* Adds a finding wherever two of the node's series that moved together stop doing so. */
void fs_compare_partners(FsNodeRecord *record);
