/* Repulsion follows Barnes and Hut, but a whole leaf walks the tree at once, a point in each lane.
 */
#include "project/force_kernel.h"

#include <glib.h>

#include "project/lanes.h"

enum { ACROSS = FS_LEAF / FS_LANES };

/* A cell counts as one point if its diagonal is under this share of its distance. */
static const float OPENING = 0.5F;

typedef struct {
    FsVec x[ACROSS], y[ACROSS];
    FsVec push_x[ACROSS], push_y[ACROSS], closeness[ACROSS];
} Leaf;

static void attract(const FsAffinities *links, const FsPoint *points, size_t count, FsPoint *pull)
{
    for (size_t i = 0; i < count; i++) {
        FsVec sum_x = {0}, sum_y = {0};
        for (size_t at = links->start[i]; at < links->start[i + 1]; at += FS_LANES) {
            FsVec x = {0}, y = {0};
#pragma GCC unroll 16
            for (int lane = 0; lane < FS_LANES; lane++) {
                x[lane] = points[links->other[at + lane]].x;
                y[lane] = points[links->other[at + lane]].y;
            }
            x = points[i].x - x;
            y = points[i].y - y;
            FsVec force = v_load(links->weight + at) / v_fma(x, x, v_fma(y, y, v_all(1)));
            sum_x = v_fma(force, x, sum_x);
            sum_y = v_fma(force, y, sum_y);
        }
        pull[i] = (FsPoint){v_sum(sum_x), v_sum(sum_y)};
    }
}

FS_INLINE void push_from(Leaf *leaf, float from_x, float from_y, float mass)
{
#pragma GCC unroll 4
    for (int i = 0; i < ACROSS; i++) {
        FsVec x = leaf->x[i] - from_x, y = leaf->y[i] - from_y;
        FsVec closeness = 1 / v_fma(x, x, v_fma(y, y, v_all(1)));
        FsVec force = closeness * closeness * mass;
        leaf->closeness[i] += closeness * mass;
        leaf->push_x[i] = v_fma(force, x, leaf->push_x[i]);
        leaf->push_y[i] = v_fma(force, y, leaf->push_y[i]);
    }
}

FS_INLINE bool is_far(const FsCell *cell, const FsCell *from)
{
    float width = cell->high.x - cell->low.x, height = cell->high.y - cell->low.y;
    float x = cell->centre.x - MIN(MAX(cell->centre.x, from->low.x), from->high.x);
    float y = cell->centre.y - MIN(MAX(cell->centre.y, from->low.y), from->high.y);
    return width * width + height * height < OPENING * OPENING * (x * x + y * y);
}

static double repel_leaf(const FsTree *tree, const FsCell *own, FsPoint *push)
{
    Leaf leaf = {0};
    memcpy(leaf.x, tree->x + own->first, sizeof leaf.x);
    memcpy(leaf.y, tree->y + own->first, sizeof leaf.y);
    for (size_t at = 0; at < tree->cell_count;) {
        const FsCell *cell = &tree->cells[at++];
        if (is_far(cell, own)) {
            push_from(&leaf, cell->centre.x, cell->centre.y, (float)cell->size);
            at = cell->after;
        } else if (cell->size <= FS_LEAF) {
            for (uint32_t i = cell->first; i < cell->first + cell->size; i++)
                push_from(&leaf, tree->x[i], tree->y[i], 1);
        }
    }

    float x[FS_LEAF], y[FS_LEAF], closeness[FS_LEAF];
    memcpy(x, leaf.push_x, sizeof x);
    memcpy(y, leaf.push_y, sizeof y);
    memcpy(closeness, leaf.closeness, sizeof closeness);
    double total = 0;
    for (uint32_t i = 0; i < own->size; i++) {
        push[tree->order[own->first + i]] = (FsPoint){x[i], y[i]};
        total += closeness[i] - 1; /* each point met itself */
    }
    return total;
}

static double repel(const FsTree *tree, FsPoint *push)
{
    double total = 0;
    for (size_t at = 0; at < tree->cell_count; at++)
        if (tree->cells[at].size <= FS_LEAF)
            total += repel_leaf(tree, &tree->cells[at], push);
    return total;
}

const FsForceKernel FS_KERNEL(fs_force_kernel) = {attract, repel};
