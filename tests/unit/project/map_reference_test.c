/* The cluster map against scikit-learn. */
#include <math.h>

#include "project/density.h"
#include "project/project.h"
#include "reference.h"

enum { TRUST_NEIGHBOURS = 10, DENSITY_STRIDE = 3 };

static size_t rank_of(const double *squares, size_t count, size_t item)
{
    size_t rank = 1;
    for (size_t i = 0; i < count; i++)
        rank += squares[i] < squares[item] || (squares[i] == squares[item] && i < item);
    return rank;
}

/* 1 if each point's nearest on the map are its nearest among the vectors, and 0.5 by chance. */
static double trustworthiness(const Table *vectors, const float *x, const float *y, size_t stride)
{
    size_t count = vectors->rows, length = vectors->columns;
    g_autofree double *squares = g_new(double, count);
    g_autofree double *drawn = g_new(double, count);
    double penalty = 0, n = (double)count, k = TRUST_NEIGHBOURS;
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < count; j++) {
            drawn[j] = hypotf(x[i * stride] - x[j * stride], y[i * stride] - y[j * stride]);
            squares[j] = 0;
            for (size_t at = 0; at < length; at++)
                squares[j] +=
                    pow(vectors->values[i * length + at] - vectors->values[j * length + at], 2);
        }
        squares[i] = drawn[i] = INFINITY;
        for (int turn = 0; turn < TRUST_NEIGHBOURS; turn++) {
            size_t nearest = i;
            for (size_t j = 0; j < count; j++)
                nearest = drawn[j] < drawn[nearest] ? j : nearest;
            drawn[nearest] = INFINITY;
            penalty += fmax((double)rank_of(squares, count, nearest) - k, 0);
        }
    }
    return 1 - 2 * penalty / (n * k * (2 * n - 3 * k - 1));
}

static void test_layout(const void *lanes)
{
    g_setenv("FORESTALL_LANES", lanes, TRUE);
    g_autoptr(GArray) tables = read_tables("tsne.txt", 9);
    for (size_t first = 0; first < tables->len; first += 3) {
        const Table *vectors = &g_array_index(tables, Table, first);
        const float *points = vectors[1].floats;
        double theirs = vectors[2].values[0];
        g_assert_cmpfloat_with_epsilon(trustworthiness(vectors, points, points + 1, 2), theirs,
                                       1e-4);

        FsMap map;
        fs_map_make(&map, vectors->floats, vectors->rows, vectors->columns);
        double ours = trustworthiness(vectors, map.x, map.y, 1);
        g_test_message("trustworthiness %.4f against %.4f", ours, theirs);
        g_assert_cmpfloat(ours, >, theirs - 0.02);
        fs_map_clear(&map);
    }
}

static void test_outliers(const void *lanes)
{
    g_setenv("FORESTALL_LANES", lanes, TRUE);
    g_autoptr(GArray) tables = read_tables("lof.txt", 4);
    for (size_t first = 0; first < tables->len; first += 2) {
        const Table *vectors = &g_array_index(tables, Table, first);
        FsMap map;
        fs_map_make(&map, vectors->floats, vectors->rows, vectors->columns);
        for (size_t i = 0; i < vectors->rows; i++)
            g_assert_cmpfloat_with_epsilon(map.outlier[i], fmax(1 - 2 / vectors[1].values[i], -1),
                                           1e-5);
        fs_map_clear(&map);
    }
}

static void test_density(void)
{
    g_autoptr(GArray) tables = read_tables("density.txt", 4);
    for (size_t first = 0; first < tables->len; first += 2) {
        const Table *points = &g_array_index(tables, Table, first), *cells = points + 1;
        float density[FS_DENSITY_SIZE * FS_DENSITY_SIZE];
        fs_density_estimate(points->floats, points->floats + points->columns, points->columns,
                            density);
        for (size_t row = 0; row < cells->rows; row++)
            for (size_t column = 0; column < cells->columns; column++)
                g_assert_cmpfloat_with_epsilon(
                    density[DENSITY_STRIDE * (row * FS_DENSITY_SIZE + column)],
                    cells->values[row * cells->columns + column], 1e-5);
    }
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    const char *widths[] = {"4", "8", "16"};
    for (size_t i = 0; i < G_N_ELEMENTS(widths); i++) {
        g_autofree char *layout = g_strconcat("/map/layout/x", widths[i], NULL);
        g_autofree char *outliers = g_strconcat("/map/outliers/x", widths[i], NULL);
        g_test_add_data_func(layout, widths[i], test_layout);
        g_test_add_data_func(outliers, widths[i], test_outliers);
    }
    g_test_add_func("/map/density", test_density);
    return g_test_run();
}
