#include "server/node_vectors.h"

#include <math.h>

#include "base/quantile.h"
#include "pipeline/recall.h"

enum { MOST_VALUES = 1680, SCALE_SAMPLES = 4096, BATCH_NODES = 64 };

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

typedef struct {
    FsNodeVectors *vectors;
    FsBuckets axis;
    GHashTable *columns; /* from a metric to its place in a vector */
    double *bases;       /* for each of those */
} Reading;

static FsRecall recall_for(const Reading *reading, const FsStoredNode *node)
{
    uint32_t *wanted = g_new(uint32_t, reading->vectors->metrics + 1);
    size_t count = 0;
    for (uint32_t i = 0; i < node->record->series_count; i++)
        if (g_hash_table_contains(reading->columns, node->record->series[i].metric))
            wanted[count++] = i;
    return (FsRecall){node, wanted, fs_record_like(node->record, wanted, count)};
}

static void fill_vector(const Reading *reading, size_t place, const FsNodeRecord *node)
{
    FsNodeVectors *vectors = reading->vectors;
    for (const FsSeriesRecord *series = node->series; series < node->series + node->series_count;
         series++) {
        size_t column = GPOINTER_TO_SIZE(g_hash_table_lookup(reading->columns, series->metric));
        size_t at = place * vectors->metrics + column;
        double *base = &reading->bases[column];
        *base = isnan(*base) ? series->origin : *base;
        vectors->present[at] =
            resample(node, series, *base, reading->axis, vectors->values + at * vectors->points);
    }
}

static bool read_batch(const Reading *reading, FsShelf *shelf, const FsScoringOptions *options,
                       const GArray *nodes, size_t first, GError **error)
{
    FsRecall recalls[BATCH_NODES] = {0};
    size_t count = MIN(nodes->len - first, BATCH_NODES);
    for (size_t i = 0; i < count; i++)
        recalls[i] = recall_for(reading, g_array_index(nodes, FsMapped, first + i).node);
    bool done = fs_recall_profiles(shelf, recalls, count, false, options, error);
    for (size_t i = 0; i < count; i++) {
        if (done)
            fill_vector(reading, first + i, recalls[i].record);
        g_free((uint32_t *)recalls[i].wanted);
        fs_record_free(recalls[i].record);
    }
    return done;
}

bool fs_node_vectors_read(FsNodeVectors *vectors, FsShelf *shelf, const FsSelection *selection,
                          const GArray *nodes, const GArray *metrics, GError **error)
{
    FsFrame frame = selection->frame;
    frame.points = MOST_VALUES / MAX(metrics->len, 1);
    FsBuckets axis = fs_frame_axis(
        frame, nodes->len ? g_array_index(nodes, FsMapped, 0).node->record->buckets.width : 1);
    size_t series = (size_t)nodes->len * metrics->len;
    *vectors = (FsNodeVectors){nodes->len, metrics->len, axis.count,
                               g_new0(float, axis.count *series + 1), g_new0(bool, series + 1)};
    g_autoptr(GHashTable) columns = g_hash_table_new(g_str_hash, g_str_equal);
    g_autofree double *bases = g_new(double, metrics->len + 1);
    for (size_t i = 0; i < metrics->len; i++) {
        const char *name =
            fs_catalogue_metric(selection->catalogue, g_array_index(metrics, FsScored, i).index)
                ->name;
        g_hash_table_insert(columns, (char *)name, GSIZE_TO_POINTER(i));
        bases[i] = NAN;
    }
    for (size_t first = 0; first < nodes->len; first += BATCH_NODES)
        if (!read_batch(&(Reading){vectors, axis, columns, bases}, shelf,
                        &selection->catalogue->options.scoring, nodes, first, error))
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
