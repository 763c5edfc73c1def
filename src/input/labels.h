/* Sorts one node's rows of a table into groups, one for each set of labels. */
#pragma once

#include "input/table.h"

typedef struct {
    size_t count;
    uint32_t *of_row;  /* numbered in order of appearance; NULL if all rows are one group */
    GPtrArray *labels; /* of FsColumn, by name */
} FsGroups;

/* The labels are the keys, and those notes and numbers that tell rows of one time apart. The other
 * notes are counted as skipped. */
FsGroups fs_groups_find(FsTable *table, const FsSheet *sheet);
void fs_groups_clear(FsGroups *groups);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsGroups, fs_groups_clear)

/* The row's labels that are not empty: `cpu="0",mode="idle"`. */
char *fs_groups_spell(const FsGroups *groups, const FsTable *table, const FsSheet *sheet,
                      size_t row);
