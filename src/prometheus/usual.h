/* The queries that need no option: those for the usual exporters. */
#pragma once

#include <stddef.h>

typedef struct {
    const char *name;
    const char *selector;   /* of series that it needs */
    const char *expression; /* with $S for those, $W for a window, and $BY for the labels to keep */
    const char *node;       /* labels that tell its nodes apart */
} FsUsualQuery;

/* Up to one whose name is NULL. */
extern const FsUsualQuery fs_usual_queries[];
