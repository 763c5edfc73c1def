/* Says 2.1 GiB for 2,202,009 KB. */
#pragma once

#include "fleet/record.h"

typedef struct {
    const char *label; /* with any space before it; NULL if the series' unit is not a known one */
    double factor;     /* how many of the series' own units make one */
} FsUnit;

/* The one that suits an amount of the series, by its stated unit or else how its name ends. */
FsUnit fs_unit_for(const FsSeriesRecord *series, double amount);
