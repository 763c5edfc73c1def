/* Batcher's merge exchange: a network of comparisons that does not depend on the values. */
#include "fleet/sort_kernel.h"

#include "base/simd.h"

FS_INLINE void order_pair(FsSortRow *upper, FsSortRow *lower)
{
    for (size_t lane = 0; lane < FS_MOST_LANES; lane += FS_LANES) {
        FsVec a = v_load(upper->at + lane), b = v_load(lower->at + lane);
        v_store(upper->at + lane, v_min(a, b));
        v_store(lower->at + lane, v_max(b, a));
    }
}

/* Pairs each row whose number has `bit` as in `side` with the one `distance` below. */
FS_INLINE void exchange(FsSortRow *rows, size_t count, size_t bit, size_t side, size_t distance)
{
    for (size_t i = side; i + distance < count; i = (((i | bit) + 1) & ~bit) | side)
        order_pair(&rows[i], &rows[i + distance]);
}

static void sort(FsSortRow *rows, size_t count)
{
    size_t top = 1;
    while (2 * top < count)
        top *= 2;
    for (size_t bit = top; bit > 0; bit /= 2) {
        exchange(rows, count, bit, 0, bit);
        for (size_t reach = top; reach > bit; reach /= 2)
            exchange(rows, count, bit, bit, reach - bit);
    }
}

const FsSortKernel FS_KERNEL(fs_sort_kernel) = {sort};
