/* The cluster map. One search for neighbours serves both the layout and the outlier factor. */
#include <glib.h>

#include "project/affinity.h"
#include "project/density.h"
#include "project/outlier.h"
#include "project/plane.h"
#include "project/project.h"
#include "project/tsne.h"

/* So many points lie in a plane already, with their true distances. */
enum { MOST_IN_A_PLANE = 3 };

static const double MARGIN = 0.06;

typedef struct {
    double middle, extent;
} Span;

static Span span_of(const float *values, size_t count)
{
    double low = values[0], high = values[0];
    for (size_t i = 1; i < count; i++) {
        low = MIN(low, values[i]);
        high = MAX(high, values[i]);
    }
    return (Span){(low + high) / 2, high - low};
}

static void fit_to_square(float *x, float *y, size_t count)
{
    Span across = span_of(x, count), up = span_of(y, count);
    double extent = MAX(across.extent, up.extent);
    double scale = extent > 0 ? (1 - 2 * MARGIN) / extent : 0;
    for (size_t i = 0; i < count; i++) {
        x[i] = (float)(0.5 + (x[i] - across.middle) * scale);
        y[i] = (float)(0.5 + (y[i] - up.middle) * scale);
    }
}

static void lay_out(FsMap *map, const float *vectors, size_t count, size_t length)
{
    FsPanels panels;
    fs_panels_make(&panels, vectors, count, length);
    fs_principal_plane(&panels, map->x, map->y);
    if (span_of(map->x, count).extent == 0) {
        fs_panels_clear(&panels);
        return;
    }
    FsNeighbours near = fs_neighbours_find(&panels, fs_affinity_neighbours(count));
    fs_panels_clear(&panels);
    fs_outlier_scores(&near, map->outlier);
    if (count > MOST_IN_A_PLANE)
        fs_tsne(&near, map->x, map->y);
    g_free(near.items);
}

void fs_map_make(FsMap *map, const float *vectors, size_t count, size_t length)
{
    map->x = g_new0(float, count);
    map->y = g_new0(float, count);
    map->outlier = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        map->outlier[i] = -1;
    if (count > 1 && length > 0)
        lay_out(map, vectors, count, length);
    if (count > 0)
        fit_to_square(map->x, map->y, count);
    fs_density_estimate(map->x, map->y, count, map->density);
}

void fs_map_clear(FsMap *map)
{
    g_clear_pointer(&map->x, g_free);
    g_clear_pointer(&map->y, g_free);
    g_clear_pointer(&map->outlier, g_free);
}
