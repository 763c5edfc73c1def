/* Units as they stand in cells: 12%, 1.5 GiB, 250 ms, 1.2K req/s. */
#pragma once

#include "input/cells.h"

/* An amount in this unit, multiplied by `times` and divided by `over`, is in the base unit. */
typedef struct {
    char base[24]; /* "B", "s", "%", "req/s"; "" for a bare multiple such as K */
    double times, over;
} FsMeasure;

/* Cuts a cell in two. The unit is empty if there is none, and keeps any space before it. */
FsCell fs_measure_cut(FsCell cell, FsCell *number);

/* A word that is no known unit passes for one only after a space. */
bool fs_measure_read(FsCell unit, FsMeasure *measure);

/* A known unit, as a name states it: in any letter case, and with no space needed. */
bool fs_measure_of_name(FsCell unit, FsMeasure *measure);
