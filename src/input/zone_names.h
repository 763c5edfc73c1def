/* Zones as files name them. */
#pragma once

#include "input/cells.h"

/* The offset that an abbreviation such as CEST stands for: in `zone` if that has it in the year,
 * and otherwise only if it has a single usual meaning. */
bool fs_zone_abbreviation(GTimeZone *zone, FsCell name, int year, int *offset);

/* The zone that a time column's name states, or else `usual`. NULL if that is ambiguous. */
GTimeZone *fs_zone_of_column(const char *name, GTimeZone *usual);
