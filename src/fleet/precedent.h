/* How often a series has done the same at other times. What it does every few days is its work. */
#pragma once

#include "fleet/record.h"

/* What one bucket of a series holds beside its profile, while its samples are at hand. */
typedef struct {
    float cells;
    float peak; /* the highest */
    float miss; /* the sum of the distances above the expected value */
} FsDetail;

/* The other days on which it went about as far. */
uint32_t fs_days_like(const FsFinding *finding, const FsNodeRecord *record, const FsDetail *detail);

/* Raises each finding's `precedents` to the number of like findings in the weeks around it. */
void fs_count_like_findings(FsNodeRecord *record);
