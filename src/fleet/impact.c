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

static double width_of(const FsCensus *census, const char *metric)
{
    FsRange *range = g_hash_table_lookup(census->by_metric, metric);
    if (!isnan(range->width))
        return range->width;
    g_autofree float *highs = g_new(float, range->highs->len);
    for (size_t i = 0; i < range->highs->len; i++)
        highs[i] = (float)CLAMP(g_array_index(range->highs, double, i) - range->first_low, -FLT_MAX,
                                FLT_MAX);
    range->width =
        fmax(range->first_low - range->low + fs_quantile(highs, range->highs->len, BUSY_SHARE), 0);
    return range->width;
}

static double saturate(double value, double half)
{
    return value > 0 ? 1 / (1 + half / value) : 0;
}

static float size_of(const FsFinding *finding, const char *metric, const FsCensus *cluster,
                     const FsCensus *fleet)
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

void fs_weigh_findings(const FsCensus *fleet, const FsCensus *cluster)
{
    for (size_t i = 0; i < cluster->nodes->len; i++) {
        FsNodeRecord *node = cluster->nodes->pdata[i];
        if (!node)
            continue;
        fs_count_like_findings(node);
        for (size_t j = 0; j < node->findings->len; j++) {
            FsFinding *finding = fs_record_finding(node, j);
            if (!fs_form_is_silence(finding->form))
                finding->size =
                    size_of(finding, node->series[finding->series].metric, cluster, fleet);
            finding->impact = (float)impact_of(finding);
        }
    }
}
