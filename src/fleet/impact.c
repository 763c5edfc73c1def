/* The detector measures surprise, and an idle machine's twitch is as surprising as an outage. So a
 * change is also held against the range that its metric has on the fleet's busier nodes. Ranges
 * depend on neither the metric's unit nor its zero. */
#include "fleet/impact.h"

#include <math.h>

#include "base/quantile.h"
#include "fleet/precedent.h"

/* Each gives half of its full weight. */
#define HALF_SIZE 0.35
#define HALF_SECONDS (15. * FS_MINUTE)
#define HALF_CELLS 1.5
#define HALF_PRECEDENTS 1.5

#define BUSY_SHARE 0.9

typedef struct {
    double low, width;
    GArray *highs; /* of float, from `origin` */
    double origin;
} Range;

static void range_free(void *data)
{
    g_array_unref(((Range *)data)->highs);
    g_free(data);
}

/* From a metric to its Range. */
static GHashTable *ranges_of(FsNodeRecord *const *nodes, size_t count)
{
    GHashTable *ranges = g_hash_table_new_full(g_str_hash, g_str_equal, NULL, range_free);
    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; j < nodes[i]->series_count; j++) {
            const FsSeriesRecord *series = &nodes[i]->series[j];
            if (isnan(series->low))
                continue;
            Range *range = g_hash_table_lookup(ranges, series->metric);
            if (!range) {
                range = g_new(Range, 1);
                *range = (Range){series->low, NAN, g_array_new(false, false, sizeof(float)),
                                 series->low};
                g_hash_table_insert(ranges, series->metric, range);
            }
            range->low = fmin(range->low, series->low);
            float high = (float)CLAMP(series->high - range->origin, -FLT_MAX, FLT_MAX);
            g_array_append_val(range->highs, high);
        }
    }
    return ranges;
}

static double width_of(GHashTable *ranges, const char *metric)
{
    Range *range = g_hash_table_lookup(ranges, metric);
    if (isnan(range->width))
        range->width =
            fmax(range->origin - range->low +
                     fs_quantile((float *)range->highs->data, range->highs->len, BUSY_SHARE),
                 0);
    return range->width;
}

static double saturate(double value, double half)
{
    return value > 0 ? 1 / (1 + half / value) : 0;
}

static float size_of(const FsFinding *finding, const char *metric, GHashTable *cluster,
                     GHashTable *fleet)
{
    /* A cluster of small machines has its own scale, but an idle one gets no say. */
    double wide = width_of(fleet, metric);
    double width = fmax(sqrt(width_of(cluster, metric)) * sqrt(wide), wide / 4);
    /* Most of the weight of a change is in what lasts of it, and not in its peak. */
    double change = fmin(fabs(finding->value - finding->expected), 1.5 * finding->distance);
    return change > 0 ? (float)fmin(change / width, 1000) : 0;
}

static double impact_of(const FsFinding *finding)
{
    double cells = finding->cells_away;
    double lasting =
        fmin(saturate(cells * (double)finding->step, HALF_SECONDS), saturate(cells, HALF_CELLS));
    double rarity =
        1 - saturate(finding->precedents * finding->precedents, HALF_PRECEDENTS * HALF_PRECEDENTS);
    double importance = finding->form == FS_STOP     ? 0.75
                        : finding->form == FS_FREEZE ? 0.5
                                                     : saturate(finding->size, HALF_SIZE);
    /* When most of the fleet falls silent, suspect the collector. */
    if (fs_form_is_silence(finding->form) && 2 * finding->peers_alike > finding->peers)
        importance *= 0.75;
    /* Two metrics can part for harmless reasons, such as a new mix of work. */
    if (finding->form == FS_LEFT_PARTNER)
        importance /= 2;
    return sqrt((double)finding->alarm) * importance * (0.2 + 0.8 * lasting) * (0.1 + 0.9 * rarity);
}

void fs_weigh_findings(FsNodeRecord *const *nodes, size_t count)
{
    g_autoptr(GHashTable) fleet = ranges_of(nodes, count);
    for (size_t first = 0, size; first < count; first += size) {
        size = fs_cluster_size(nodes + first, count - first);
        g_autoptr(GHashTable) cluster =
            size == count ? g_hash_table_ref(fleet) : ranges_of(nodes + first, size);
        for (size_t i = first; i < first + size; i++) {
            fs_count_like_findings(nodes[i]);
            for (size_t j = 0; j < nodes[i]->findings->len; j++) {
                FsFinding *finding = fs_record_finding(nodes[i], j);
                if (!fs_form_is_silence(finding->form))
                    finding->size =
                        size_of(finding, nodes[i]->series[finding->series].metric, cluster, fleet);
                finding->impact = (float)impact_of(finding);
            }
        }
    }
}
