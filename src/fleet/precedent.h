/* How often a series has done the same at other times. What it does every few days is its work. */
#pragma once

#include "fleet/record.h"

/* The other days on which it went about as far. The record has its detail. */
uint32_t fs_days_like(const FsFinding *finding, const FsNodeRecord *record);

/* Whether it only brings the series back to where it has been for most of its past. */
bool fs_is_homecoming(const FsFinding *finding, const FsNodeRecord *record);

/* An episode follows a step for half a day. If it came back within a week, this says when. */
void fs_find_end_of_step(FsFinding *finding, const FsNodeRecord *record);

/* Raises each finding's `precedents` to the number of like findings in the weeks around it. */
void fs_count_like_findings(FsNodeRecord *record);
