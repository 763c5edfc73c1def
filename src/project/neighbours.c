/* Compares every pair once, a panel against a panel. Each vector keeps its nearest in a heap with
 * the furthest on top. */
#include "project/neighbours.h"

#include <glib.h>
#include <stdbool.h>

#include "base/random.h"
#include "project/panels_kernel.h"

/* Ties fall differently for each owner. Otherwise a crowd of duplicates would all choose the same
 * few, which t-SNE would then draw as a cluster of their own. */
static uint64_t lot(size_t owner, FsNeighbour neighbour)
{
    return fs_random_new((uint64_t)owner << 32 | neighbour.index).state;
}

static inline bool nearer(size_t owner, FsNeighbour a, FsNeighbour b)
{
    if (G_UNLIKELY(a.square == b.square))
        return lot(owner, a) < lot(owner, b);
    return a.square < b.square;
}

static void replace_top(FsNeighbour *heap, size_t size, size_t owner, FsNeighbour item)
{
    size_t at = 0;
    for (size_t child = 1; child < size; at = child, child = 2 * at + 1) {
        child += child + 1 < size && nearer(owner, heap[child], heap[child + 1]);
        if (!nearer(owner, item, heap[child]))
            break;
        heap[at] = heap[child];
    }
    heap[at] = item;
}

static inline void offer(FsNeighbours *near, size_t owner, size_t other, float square)
{
    FsNeighbour *heap = near->items + owner * near->each, item = {square, (uint32_t)other};
    if (nearer(owner, item, heap[0]))
        replace_top(heap, near->each, owner, item);
}

static void offer_tile(FsNeighbours *near, size_t top, size_t left, const float *squares)
{
    for (size_t row = top; row < MIN(top + FS_PANEL, near->count); row++) {
        for (size_t column = left; column < MIN(left + FS_PANEL, row); column++) {
            float square = squares[(row - top) * FS_PANEL + column - left];
            offer(near, row, column, square);
            offer(near, column, row, square);
        }
    }
}

static void sort_heap(FsNeighbour *heap, size_t size, size_t owner)
{
    while (size-- > 1) {
        FsNeighbour furthest = heap[0];
        replace_top(heap, size, owner, heap[size]);
        heap[size] = furthest;
    }
}

FsNeighbours fs_neighbours_find(const FsPanels *panels, size_t each)
{
    const FsPanelsKernel *kernel = FS_KERNEL_PICK(fs_panels_kernel, fs_cpu_lanes());
    FsNeighbours near = {panels->count, each, g_new0(FsNeighbour, panels->count * each)};
    for (size_t i = 0; i < near.count * each; i++)
        near.items[i].square = INFINITY;

    _Alignas(FS_MOST_LANES * sizeof(float)) float squares[FS_PANEL * FS_PANEL];
    for (size_t top = 0; top < near.count; top += FS_PANEL) {
        for (size_t left = 0; left <= top; left += FS_PANEL) {
            kernel->distances(fs_panel(panels, top), fs_panel(panels, left), panels->length,
                              squares);
            offer_tile(&near, top, left, squares);
        }
    }
    for (size_t i = 0; i < near.count; i++)
        sort_heap(near.items + i * each, each, i);
    return near;
}
