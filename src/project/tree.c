#include "project/tree.h"

#include <glib.h>

#include "base/quantile.h"

FsTree fs_tree_make(size_t count)
{
    size_t leaves = (count + FS_LEAF - 1) / FS_LEAF;
    FsTree tree = {.count = count,
                   .order = g_new(uint32_t, count),
                   .x = g_new0(float, (leaves * FS_LEAF)),
                   .y = g_new0(float, (leaves * FS_LEAF)),
                   .cells = g_new(FsCell, 2 * leaves)};
    for (size_t i = 0; i < count; i++)
        tree.order[i] = (uint32_t)i;
    return tree;
}

void fs_tree_clear(FsTree *tree)
{
    g_free(tree->order);
    g_free(tree->x);
    g_free(tree->y);
    g_free(tree->cells);
    *tree = (FsTree){0};
}

static inline void enclose(FsCell *cell, FsPoint low, FsPoint high)
{
    cell->low = (FsPoint){MIN(cell->low.x, low.x), MIN(cell->low.y, low.y)};
    cell->high = (FsPoint){MAX(cell->high.x, high.x), MAX(cell->high.y, high.y)};
}

static void fit_to_points(FsTree *tree, FsCell *cell, const FsPoint *points)
{
    FsCell fit = *cell;
    FsPoint sum = {0};
    fit.low = fit.high = points[tree->order[fit.first]];
    for (uint32_t i = fit.first; i < fit.first + fit.size; i++) {
        FsPoint point = points[tree->order[i]];
        enclose(&fit, point, point);
        sum.x += tree->x[i] = point.x;
        sum.y += tree->y[i] = point.y;
    }
    fit.centre = (FsPoint){sum.x / (float)fit.size, sum.y / (float)fit.size};
    *cell = fit;
}

/* Moves the `lower` points that come first along the cell's longer side to its front. */
static void partition(FsTree *tree, const FsCell *cell, uint32_t lower)
{
    gboolean wide = cell->high.x - cell->low.x > cell->high.y - cell->low.y;
    const float *keys = (wide ? tree->x : tree->y) + cell->first;
    float *spare = (wide ? tree->y : tree->x) + cell->first;
    memcpy(spare, keys, cell->size * sizeof(float));
    float cut = fs_select(spare, cell->size, lower);

    uint32_t *order = tree->order + cell->first, front = 0, back = cell->size;
    g_autofree uint32_t *old = g_memdup2(order, cell->size * sizeof(uint32_t));
    for (uint32_t i = 0; i < cell->size; i++)
        if (keys[i] != cut)
            order[keys[i] < cut ? front++ : --back] = old[i];
    for (uint32_t i = 0; front < back; i++)
        if (keys[i] == cut)
            order[front++] = old[i];
}

static void divide(FsTree *tree, const FsPoint *points, uint32_t first, uint32_t size)
{
    FsCell *cell = &tree->cells[tree->cell_count++];
    *cell = (FsCell){.first = first, .size = size};
    if (size > FS_LEAF) {
        uint32_t lower = (size + FS_LEAF - 1) / FS_LEAF / 2 * FS_LEAF;
        fit_to_points(tree, cell, points);
        partition(tree, cell, lower);
        divide(tree, points, first, lower);
        divide(tree, points, first + lower, size - lower);
    }
    cell->after = (uint32_t)tree->cell_count;
}

void fs_tree_divide(FsTree *tree, const FsPoint *points)
{
    tree->cell_count = 0;
    divide(tree, points, 0, (uint32_t)tree->count);
}

void fs_tree_follow(FsTree *tree, const FsPoint *points)
{
    for (size_t i = tree->cell_count; i-- > 0;) {
        FsCell *cell = &tree->cells[i];
        if (cell->size <= FS_LEAF) {
            fit_to_points(tree, cell, points);
            continue;
        }
        const FsCell *a = cell + 1, *b = &tree->cells[a->after];
        float share = (float)b->size / (float)cell->size;
        cell->low = a->low;
        cell->high = a->high;
        enclose(cell, b->low, b->high);
        cell->centre = (FsPoint){a->centre.x + share * (b->centre.x - a->centre.x),
                                 a->centre.y + share * (b->centre.y - a->centre.y)};
    }
}
