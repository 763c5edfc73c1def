#include "server/node_vectors.h"

#include <math.h>

#include "base/quantile.h"
#include "store/rollups.h"

enum { MOST_VALUES = 1680, SCALE_SAMPLES = 4096 };

/* Writes the means on the axis, from `base`, and fills their gaps. False if all are gaps. */
static bool resample(const FsNodeRecord *node, const FsSeriesRecord *series, double base,
                     FsBuckets axis, float *out)
{
    int64_t first = fs_bucket_start(node->buckets, 0),
            end = fs_bucket_start(node->buckets, node->buckets.count);
    double total = 0, filled = 0;
    for (size_t i = 0; i < axis.count; i++) {
        int64_t from = MAX(fs_bucket_start(axis, i), first),
                to = MIN(fs_bucket_start(axis, i + 1), end);
        float sum = 0, known = 0;
        size_t last = fs_bucket_at(node->buckets, to - 1);
        for (size_t at = fs_bucket_at(node->buckets, from); from < to && at <= last; at++) {
            sum += isnan(series->means[at]) ? 0 : series->means[at];
            known += (float)!isnan(series->means[at]);
        }
        double mean = series->origin - base + sum / known;
        out[i] = (float)CLAMP(mean, -FS_LARGEST_CELL, FS_LARGEST_CELL);
        total += known > 0 ? out[i] : 0;
        filled += known > 0;
    }
    for (size_t i = 0; i < axis.count; i++)
        out[i] = isnan(out[i]) ? (float)(total / filled) : out[i];
    return filled > 0;
}

/* Loads span orders of magnitude, and on a plain scale all but the busiest nodes would coincide. So
 * the scale is linear up to the metric's typical height, and logarithmic above. */
static void rescale(FsNodeVectors *vectors, size_t metric)
{
    size_t points = MAX(vectors->points, 1), stride = vectors->metrics * points, count = 0;
    size_t every = (vectors->nodes * points / SCALE_SAMPLES + 1) | 1;
    float *first = vectors->values + metric * points, low = INFINITY, high = -INFINITY,
          sample[SCALE_SAMPLES + 1];
    for (size_t node = 0; node < vectors->nodes; node++) {
        for (size_t i = 0; i < points && vectors->present[node * vectors->metrics + metric]; i++) {
            low = MIN(low, first[node * stride + i]);
            high = MAX(high, first[node * stride + i]);
        }
    }
    for (size_t i = 0; i < vectors->nodes * points; i += every)
        if (vectors->present[i / points * vectors->metrics + metric])
            sample[count++] = first[i / points * stride + i % points];
    float knee = fmaxf(count ? fs_quantile(sample, count, 0.75) - low : 0, (high - low) / 1000);
    float per_top = 1 / log1pf((high - low) / knee);
    for (size_t node = 0; node < vectors->nodes; node++) {
        bool varies = high > low && vectors->present[node * vectors->metrics + metric];
        for (float *value = first + node * stride; value < first + node * stride + points; value++)
            *value = varies ? logf(1 + (*value - low) / knee) * per_top : 0;
    }
}

static bool read_node(FsNodeVectors *vectors, FsShelf *shelf, const FsNodeRecord *stored,
                      size_t place, GHashTable *columns, double *bases, FsBuckets axis,
                      GError **error)
{
    g_autofree uint32_t *wanted = g_new(uint32_t, vectors->metrics + 1);
    size_t count = 0;
    for (uint32_t i = 0; i < stored->series_count; i++)
        if (g_hash_table_contains(columns, stored->series[i].metric))
            wanted[count++] = i;
    g_autoptr(FsNodeRecord) node = fs_record_like(stored, wanted, count);
    if (!fs_profile_read(shelf, stored, wanted, false, node, error))
        return false;
    for (const FsSeriesRecord *series = node->series; series < node->series + count; series++) {
        size_t column = GPOINTER_TO_SIZE(g_hash_table_lookup(columns, series->metric));
        size_t at = place * vectors->metrics + column;
        bases[column] = isnan(bases[column]) ? series->origin : bases[column];
        vectors->present[at] =
            resample(node, series, bases[column], axis, vectors->values + at * vectors->points);
    }
    return true;
}

bool fs_node_vectors_read(FsNodeVectors *vectors, FsShelf *shelf, const FsSelection *selection,
                          const GArray *nodes, const GArray *metrics, GError **error)
{
    FsFrame frame = selection->frame;
    frame.points = MOST_VALUES / MAX(metrics->len, 1);
    FsBuckets axis = fs_frame_axis(
        frame, nodes->len ? g_array_index(nodes, FsStanding, 0).node->record->buckets.width : 1);
    size_t series = (size_t)nodes->len * metrics->len;
    *vectors = (FsNodeVectors){nodes->len, metrics->len, axis.count,
                               g_new0(float, axis.count *series + 1), g_new0(bool, series + 1)};
    g_autoptr(GHashTable) columns = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree double *bases = g_new(double, metrics->len + 1);
    for (size_t i = 0; i < metrics->len; i++) {
        const char *name =
            fs_snapshot_metric(selection->snapshot, g_array_index(metrics, FsScored, i).index)
                ->name;
        g_hash_table_insert(columns, (char *)name, GSIZE_TO_POINTER(i));
        bases[i] = NAN;
    }
    for (size_t i = 0; i < nodes->len; i++)
        if (!read_node(vectors, shelf, g_array_index(nodes, FsStanding, i).node->record, i, columns,
                       bases, axis, error))
            return false;
    for (size_t i = 0; i < metrics->len; i++)
        rescale(vectors, i);
    return true;
}

void fs_node_vectors_clear(FsNodeVectors *vectors)
{
    g_free(vectors->values);
    g_free(vectors->present);
}
