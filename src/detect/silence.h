/* Finds the stretches in which a node sent nothing, or nothing new, for longer than its own habits
 * explain. Whether that is a fault depends on the other nodes: see fleet/absence.h. */
#pragma once

#include <glib.h>

#include "detect/finding.h"

/* All zeros, but for `step`, is a node not yet seen. Times are in cells. */
typedef struct {
    int64_t step;
    int64_t first, last, last_change;
    double seen, after_gap; /* cells, and those among them that followed a gap */
    double gap_cells;
    double still, stills; /* repeated cells in the runs that have ended, and those runs */
    int64_t long_gap, long_gaps, long_gap_end; /* the longest of those in a row that were unusual */
    double run;                                /* repeated cells since the last change */
} FsSilence;

/* Takes a cell in which the node reported, and appends any FsFinding that it ends. */
void fs_silence_see(FsSilence *silence, int64_t cell, bool changed, GArray *findings);
void fs_silence_finish(FsSilence *silence, GArray *findings);

/* The fewest missing cells in a row that would be unlike this node. */
int64_t fs_silence_unusual_gap(const FsSilence *silence);
