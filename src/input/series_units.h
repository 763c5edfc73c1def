/* Brings the cells of each series to one unit, since a chart writes 896 MiB and then 1 GiB. */
#pragma once

#include "input/measure.h"

/* Zero before its first cell. */
typedef struct {
    FsMeasure last;   /* of the last cell with a unit; `times` is 0 before there is one */
    FsMeasure target; /* the unit that the series' name states, or else the base unit */
    bool is_stated;
    bool has_bare, has_scaled; /* a number other than 0 without a unit; one that was converted */
    uint8_t length;
    char spelling[29]; /* of `last` */
} FsSeriesUnit;

/* The unit that a series has by its name, or by its cell in a column of units. */
FsCell fs_series_unit_stated(const char *name, const char *unit_cell);

static inline bool fs_series_unit_is_known(const FsSeriesUnit *unit)
{
    return unit->last.times > 0;
}

/* Converts the cell's number. `stated` matters only until the unit is known. Returns what is wrong
 * with the cell, or NULL. */
const char *fs_series_unit_convert(FsSeriesUnit *unit, FsCell stated, FsCell cell, double *value);
