#include <glib.h>

#include "base/quantile.h"
#include "base/random.h"
#include "fleet/sort_kernel.h"

enum { MOST_ROWS = 140 };

static void check(const FsSortKernel *kernel, size_t count)
{
    FsRandom random = fs_random_new(count);
    FsSortRow rows[MOST_ROWS];
    float columns[FS_MOST_LANES][MOST_ROWS];
    for (size_t lane = 0; lane < FS_MOST_LANES; lane++)
        for (size_t i = 0; i < count; i++)
            rows[i].at[lane] = columns[lane][i] =
                (float)fs_random_below(&random, UINT64_C(2) << lane);
    kernel->sort(rows, count);
    for (size_t lane = 0; lane < FS_MOST_LANES; lane++)
        for (size_t i = 0; i < count; i++)
            g_assert_cmpfloat(rows[i].at[lane], ==, fs_select(columns[lane], count, i));
}

static void test_every_count_and_width(void)
{
    for (int lanes = 4; lanes <= fs_cpu_lanes(); lanes *= 2)
        for (size_t count = 0; count <= MOST_ROWS; count++)
            check(FS_KERNEL_PICK(fs_sort_kernel, lanes), count);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/sort/columns", test_every_count_and_width);
    return g_test_run();
}
