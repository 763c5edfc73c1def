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

enum { FS_MOST_SERIES = 250000 }; /* of one node */

/* Sets the error for a node with more. */
bool fs_fail_for_series(GError **error, const char *file);

/* Pointers that are set to NULL have been taken. */
void fs_track_free(void *data);

/* Takes a sheet of times and values, none of them NaN. */
FsTrack *fs_track_of_series(FsSheet *sheet, const char *metric, const char *unit, const char *file);

/* Appends the tracks in one node's rows, with the wanted series only, and counts their samples.
 * Takes columns from the sheet, which has the table's values or those of an FsOwner. `file`
 * outlives the tracks. */
bool fs_tracks_from_sheet(FsTable *table, FsSheet *sheet, const GArray *values, const char *file,
                          GPtrArray *tracks, GError **error);
