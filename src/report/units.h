/* Recognises a metric's unit, so that 2,202,009 KB reads 2.1 GiB in sentences and on the page. */
#pragma once

#include <glib.h>
#include <stdbool.h>

enum { FS_MOST_RUNGS = 7 };

typedef struct {
    const char *label; /* with any space before it */
    double factor;     /* how many of the metric's own units make one */
} FsUnit;

/* The units that a metric's values can be shown in, from small to large. */
typedef struct {
    FsUnit rungs[FS_MOST_RUNGS];
    size_t count;
    /* NULL for a known unit. Otherwise the rungs are bare prefixes, and this follows each. */
    char *suffix;
} FsLadder;

/* By the stated unit, or else by how the name ends. */
FsLadder fs_ladder_of(const char *metric, const char *unit, bool is_counter);
void fs_ladder_clear(FsLadder *ladder);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsLadder, fs_ladder_clear)

/* The largest unit that the amount fills, and the metric's own for 0. */
FsUnit fs_ladder_rung(const FsLadder *ladder, double amount);
