/* Draws the few points that show a finding at a glance. */
#pragma once

#include "fleet/record.h"

void fs_sketch_from_samples(FsFinding *finding, const FsGridCursor *cursor);
void fs_sketch_from_profile(FsFinding *finding, const FsNodeRecord *record);
