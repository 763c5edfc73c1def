/* A track is some series of one node that share their rows in one table. Its times are final, but
 * still in the order of the rows. */
#pragma once

#include "input/table.h"

typedef struct {
    char *metric, *unit;
    double *values; /* at least one is not NaN */
} FsTrackSeries;

typedef struct {
    const char *file;
    const struct FsPart *part; /* for the one who loads it to set */
    size_t count;
    FsTime *times;
    size_t width;
    FsTrackSeries series[];
} FsTrack;

/* Pointers that are set to NULL have been taken. */
void fs_track_free(void *data);

/* Appends the tracks in one node's rows, with the wanted series only, and counts their samples.
 * Takes columns from the sheet. `file` outlives the tracks. */
bool fs_tracks_from_sheet(FsTable *table, FsSheet *sheet, const char *file, GPtrArray *tracks,
                          GError **error);
