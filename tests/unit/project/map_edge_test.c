/* The cluster map of few, equal, idle and extreme vectors. */
#include <float.h>
#include <glib.h>

#include "base/random.h"
#include "project/project.h"

enum { LENGTH = 24 };

static float *noise(size_t count)
{
    FsRandom random = fs_random_new(count);
    float *vectors = g_new(float, (count * LENGTH));
    for (size_t i = 0; i < count * LENGTH; i++)
        vectors[i] = (float)fs_random_normal(&random);
    return vectors;
}

/* Also checks what holds for every map: its bounds, and that it comes out the same again. */
static FsMap checked_map(const float *vectors, size_t count, size_t length)
{
    FsMap map, again;
    fs_map_make(&map, vectors, count, length);
    fs_map_make(&again, vectors, count, length);
    for (size_t i = 0; i < count; i++) {
        g_assert_cmpfloat_with_epsilon(map.x[i], 0.5, 0.45);
        g_assert_cmpfloat_with_epsilon(map.y[i], 0.5, 0.45);
        g_assert_cmpfloat(fabsf(map.outlier[i]), <=, 1);
        g_assert_true(map.x[i] == again.x[i] && map.y[i] == again.y[i]);
        g_assert_cmpfloat(map.outlier[i], ==, again.outlier[i]);
    }
    float highest = 0;
    for (size_t cell = 0; cell < G_N_ELEMENTS(map.density); cell++) {
        g_assert_cmpfloat(map.density[cell], >=, 0);
        highest = MAX(highest, map.density[cell]);
    }
    g_assert_cmpfloat(highest, ==, count > 0);
    fs_map_clear(&again);
    return map;
}

static float apart(const FsMap *map, size_t a, size_t b)
{
    return hypotf(map->x[a] - map->x[b], map->y[a] - map->y[b]);
}

static size_t nearest(const FsMap *map, size_t count, size_t own)
{
    size_t best = own == 0;
    for (size_t i = 0; i < count; i++)
        best = i != own && apart(map, own, i) < apart(map, own, best) ? i : best;
    return best;
}

static void test_any_count(void)
{
    const size_t counts[] = {0, 1, 2, 3, 4, 5, 16, 17, 64, 65};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        g_autofree float *vectors = noise(counts[i]);
        for (size_t length = 0; length <= 3; length++) {
            FsMap map = checked_map(vectors, counts[i], length);
            fs_map_clear(&map);
        }
    }
}

static void test_three_keep_their_distances(void)
{
    const float vectors[] = {0, 0, 7, 3, 0, 7, 0, 4, 7};
    FsMap map = checked_map(vectors, 3, 3);
    g_assert_cmpfloat_with_epsilon(apart(&map, 0, 1) / apart(&map, 1, 2), 0.6, 1e-4);
    g_assert_cmpfloat_with_epsilon(apart(&map, 0, 2) / apart(&map, 1, 2), 0.8, 1e-4);
    fs_map_clear(&map);
}

static void test_all_equal(void)
{
    float vectors[100 * 3];
    for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++)
        vectors[i] = 0.1F * (float)(i % 3);
    FsMap map = checked_map(vectors, 100, 3);
    for (size_t i = 0; i < 100; i++)
        g_assert_true(map.x[i] == 0.5F && map.y[i] == 0.5F && map.outlier[i] == -1);
    fs_map_clear(&map);
}

static void test_two_kinds_of_duplicates(void)
{
    float vectors[220];
    for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++)
        vectors[i] = (float)(i % 2);
    for (size_t count = 4; count <= G_N_ELEMENTS(vectors); count = 3 * count - 2) {
        FsMap map = checked_map(vectors, count, 1);
        for (size_t i = 0; i < count; i++) {
            g_assert_cmpuint(nearest(&map, count, i) % 2, ==, i % 2);
            g_assert_cmpfloat(map.outlier[i], <, -0.99);
        }
        fs_map_clear(&map);
    }
}

static void test_idle_crowd(void)
{
    enum { EQUAL = 150, IDLE = 300, STRAY = 399, COUNT };
    g_autofree float *vectors = noise(COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        /* The last idle node is a hundred times further out than the rest, yet still idle. */
        float spread = i < EQUAL ? 0 : i < IDLE - 1 ? 1e-4F : i < IDLE ? 1e-2F : i < STRAY ? 1 : 6;
        for (size_t at = 0; at < LENGTH; at++)
            vectors[i * LENGTH + at] = spread * vectors[i * LENGTH + at] + (i < IDLE ? -3.0F : 1);
    }
    FsMap map = checked_map(vectors, COUNT, LENGTH);
    for (size_t i = 0; i < STRAY; i++) {
        g_assert_cmpfloat(map.outlier[i], <, i < IDLE ? -0.99 : -0.3);
        g_assert_true((nearest(&map, COUNT, i) < IDLE) == (i < IDLE));
    }
    g_assert_cmpfloat(map.outlier[STRAY], >, 0.3);
    fs_map_clear(&map);
}

/* With many values, a node's nearest are the idle ones in the middle, and not its own kind. */
static void test_active_nodes_around_an_idle_crowd(void)
{
    enum { ACTIVE = 40, COUNT = 120, LONG = 10 * LENGTH };
    g_autofree float *vectors = noise(10 * COUNT);
    memset(vectors + ACTIVE * LONG, 0, sizeof(float) * (COUNT - ACTIVE) * LONG);
    FsMap map = checked_map(vectors, COUNT, LONG);
    for (size_t i = 0; i < COUNT; i++)
        g_assert_cmpfloat(map.outlier[i], <, -0.2);
    fs_map_clear(&map);
}

static void test_far_outlier_hides_no_other(void)
{
    for (size_t count = 8; count < 200; count *= 10) {
        g_autofree float *vectors = noise(count);
        vectors[0] = 1e5F;
        vectors[LENGTH + 1] = 50;
        FsMap map = checked_map(vectors, count, LENGTH);
        for (size_t i = 0; i < count; i++)
            g_assert_true(i < 2 ? map.outlier[i] > 0.5 : map.outlier[i] < -0.3);
        fs_map_clear(&map);
    }
}

static void test_any_scale(void)
{
    enum { COUNT = 30 };
    g_autofree float *vectors = noise(COUNT);
    FsMap plain = checked_map(vectors, COUNT, LENGTH);
    const float scales[] = {FLT_MAX / 5, 1e-30F};
    for (size_t turn = 0; turn < G_N_ELEMENTS(scales); turn++) {
        float scaled[COUNT * LENGTH];
        for (size_t i = 0; i < G_N_ELEMENTS(scaled); i++)
            scaled[i] = vectors[i] * scales[turn];
        FsMap map = checked_map(scaled, COUNT, LENGTH);
        for (size_t i = 0; i < COUNT; i++)
            g_assert_cmpfloat_with_epsilon(map.outlier[i], plain.outlier[i], 1e-4);
        fs_map_clear(&map);
    }
    fs_map_clear(&plain);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/map/any-count", test_any_count);
    g_test_add_func("/map/three-keep-their-distances", test_three_keep_their_distances);
    g_test_add_func("/map/all-equal", test_all_equal);
    g_test_add_func("/map/two-kinds-of-duplicates", test_two_kinds_of_duplicates);
    g_test_add_func("/map/idle-crowd", test_idle_crowd);
    g_test_add_func("/map/active-around-idle", test_active_nodes_around_an_idle_crowd);
    g_test_add_func("/map/far-outlier-hides-no-other", test_far_outlier_hides_no_other);
    g_test_add_func("/map/any-scale", test_any_scale);
    return g_test_run();
}
