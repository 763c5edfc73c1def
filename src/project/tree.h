/* A k-d tree over the layout, so that a far group of points can push as one. */
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "base/cpu.h"

enum { FS_LEAF = FS_MOST_LANES };

typedef struct {
    float x, y;
} FsPoint;

typedef struct {
    FsPoint low, high, centre;
    uint32_t first, size; /* of its points in `order`. Only the last leaf has under FS_LEAF */
    uint32_t after;       /* the next cell that is not inside this one */
} FsCell;

typedef struct {
    size_t count, cell_count;
    uint32_t *order;
    float *x, *y;  /* the points in that order, padded to a whole leaf */
    FsCell *cells; /* each before its two halves */
} FsTree;

/* `count` is at least 1. */
FsTree fs_tree_make(size_t count);
void fs_tree_clear(FsTree *tree);

/* Shares the points out among the cells. Call fs_tree_follow next. */
void fs_tree_divide(FsTree *tree, const FsPoint *points);

/* Fits the cells to their points, which may have moved since they were shared out. */
void fs_tree_follow(FsTree *tree, const FsPoint *points);
