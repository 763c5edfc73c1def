#include "fleet/peers.h"

#include <math.h>

#include "base/parallel.h"
#include "base/quantile.h"
#include "fleet/follow.h"
#include "fleet/sketch.h"
#include "fleet/sort_kernel.h"

enum {
    MOST_BUCKETS = 4400,
    LEAST_PEERS = 2,
    ALIKE_ALARM = 39, /* hundredths: 0.8 of the way to the detector's bar */
    FIRST_BUCKETS = 3,
};

#define LEAST_FIT 0.6

typedef struct {
    FsNodeRecord *node;
    uint32_t series;
} Member;

/* A member on `count` of the cluster's buckets, so that a brief one costs little in a long span. */
typedef struct {
    size_t first, count;
    float *values, centre;
    int8_t *alarms;
} Profile;

/* All the cluster's series of one metric. */
typedef struct {
    GArray *members;
    GArray *departures; /* of FsFinding, with the member's place as `partner` */
    FsBand *band;       /* or NULL */
} Metric;

typedef struct {
    FsBuckets buckets;
    GArray *metrics;
} Cluster;

typedef struct {
    uint32_t known, rising, falling;
    float low, high; /* the two middle values */
} Consensus;

/* The middle node's width, and as much time around its start as is allowed. */
static FsBuckets common_buckets(FsNodeRecord *const *nodes, size_t count)
{
    g_autofree float *values = g_new(float, count);
    for (size_t i = 0; i < count; i++)
        values[i] = (float)nodes[i]->buckets.width;
    int64_t width = (int64_t)fs_quantile(values, count, 0.5), first = INT64_MAX, last = INT64_MIN;
    for (size_t i = 0; i < count; i++) {
        values[i] = (float)nodes[i]->first;
        first = MIN(first, fs_floor_div(nodes[i]->first, width));
        last = MAX(last, fs_floor_div(MAX(nodes[i]->last, nodes[i]->first), width));
    }
    first = MAX(first, (int64_t)fs_quantile(values, count, 0.5) / width - MOST_BUCKETS / 2);
    return (FsBuckets){width, first, (size_t)CLAMP(last - first + 1, 1, MOST_BUCKETS), 0};
}

/* The cluster's buckets that the member has a part in. A coarser profile says too little. */
static Profile place_profile(Member member, FsBuckets to)
{
    FsBuckets own = member.node->buckets;
    if (own.width > to.width)
        return (Profile){0};
    int64_t first = fs_floor_div(fs_bucket_start(own, 0), to.width) - to.first;
    int64_t end = fs_floor_div(fs_bucket_start(own, own.count - 1), to.width) + 1 - to.first;
    first = CLAMP(first, 0, (int64_t)to.count);
    return (Profile){.first = (size_t)first,
                     .count = (size_t)(CLAMP(end, first, (int64_t)to.count) - first)};
}

static float value_at(const Profile *profile, size_t bucket)
{
    return bucket - profile->first < profile->count ? profile->values[bucket - profile->first]
                                                    : NAN;
}

static void resample(Member member, FsBuckets to, const Profile *profile)
{
    FsBuckets own = member.node->buckets;
    const FsSeriesRecord *series = &member.node->series[member.series];
    int64_t ratio = to.width / own.width;
    if (ratio == 1 && profile->count > 0) {
        int64_t first = to.first + (int64_t)profile->first - own.first;
        memcpy(profile->values, series->means + first, profile->count * sizeof(float));
        memcpy(profile->alarms, series->alarms + first, profile->count);
        return;
    }
    for (size_t i = 0; i < profile->count; i++) {
        int64_t first = (to.first + (int64_t)(profile->first + i)) * ratio - own.first;
        float sum = 0, known = 0;
        int8_t alarm = 0;
        for (int64_t j = MAX(first, 0); j < MIN(first + ratio, (int64_t)own.count); j++) {
            sum += isnan(series->means[j]) ? 0 : series->means[j];
            known += (float)!isnan(series->means[j]);
            if (abs(series->alarms[j]) > abs(alarm))
                alarm = series->alarms[j];
        }
        profile->values[i] = known > 0 ? sum / known : NAN;
        profile->alarms[i] = alarm;
    }
}

/* Nodes sit at different levels, so each is measured from its own median, which this returns. */
static float centre(float *values, size_t count, float *scratch)
{
    size_t known = 0;
    for (size_t i = 0; i < count; i++) {
        scratch[known] = values[i];
        known += !isnan(values[i]);
    }
    float median = known ? fs_quantile(scratch, known, 0.5) : 0;
    for (size_t i = 0; i < count; i++)
        values[i] -= median;
    return median;
}

/* The members' values in FS_MOST_LANES buckets. Each column is sorted, with its gaps last. */
typedef struct {
    const FsSortKernel *kernel;
    FsSortRow *rows; /* with room for all members */
    uint32_t known[FS_MOST_LANES];
    double sums[FS_MOST_LANES];
} Slice;

/* From the bucket `first` on. Each member's values are raised by its level, unless that is NULL. */
static void cut_slice(Slice *slice, const Profile *profiles, const float *levels, size_t count,
                      size_t first)
{
    Slice cut = {.kernel = slice->kernel, .rows = slice->rows};
    size_t rows = 0;
    for (size_t i = 0; i < count; i++) {
        const Profile *profile = &profiles[i];
        if (first + FS_MOST_LANES <= profile->first || first >= profile->first + profile->count)
            continue;
        FsSortRow row;
        if (first >= profile->first && first + FS_MOST_LANES <= profile->first + profile->count)
            memcpy(&row, profile->values + (first - profile->first), sizeof row);
        else
            for (size_t lane = 0; lane < FS_MOST_LANES; lane++)
                row.at[lane] = value_at(profile, first + lane);
        float level = levels ? levels[i] : 0;
        for (size_t lane = 0; lane < FS_MOST_LANES; lane++) {
            float value = level + row.at[lane];
            bool is_known = fabsf(value) < INFINITY;
            cut.known[lane] += is_known;
            cut.sums[lane] += is_known ? value : 0;
            row.at[lane] = is_known ? value : INFINITY;
        }
        cut.rows[rows++] = row;
    }
    cut.kernel->sort(cut.rows, rows);
    *slice = cut;
}

static Consensus *find_consensus(const Profile *profiles, size_t count, size_t length, Slice slice)
{
    Consensus *consensus = g_new(Consensus, length);
    for (size_t at = 0; at < length; at++) {
        size_t lane = at % FS_MOST_LANES;
        if (lane == 0)
            cut_slice(&slice, profiles, NULL, count, at);
        uint32_t known = slice.known[lane];
        consensus[at] = (Consensus){.known = known, .low = NAN, .high = NAN};
        if (known > LEAST_PEERS) {
            consensus[at].low = slice.rows[known / 2 - 1].at[lane];
            consensus[at].high = slice.rows[known / 2].at[lane];
        }
    }
    for (const Profile *profile = profiles; profile < profiles + count; profile++) {
        for (size_t i = 0; i < profile->count; i++) {
            if (abs(profile->alarms[i]) < ALIKE_ALARM)
                continue;
            consensus[profile->first + i].rising += profile->alarms[i] > 0;
            consensus[profile->first + i].falling += profile->alarms[i] < 0;
        }
    }
    return consensus;
}

static void count_alike(Member member, FsBuckets buckets, const Consensus *consensus,
                        const Profile *profile)
{
    for (size_t i = 0; i < member.node->findings->len; i++) {
        FsFinding *finding = fs_record_finding(member.node, i);
        if (finding->series != member.series || fs_form_is_silence(finding->form))
            continue;
        bool rises = fs_finding_rises(finding);
        size_t first = fs_bucket_at(buckets, finding->start),
               last = fs_bucket_at(buckets, finding->end);
        for (size_t at = first;
             at <= MIN(last, first + FIRST_BUCKETS) && !isnan(value_at(profile, at)); at++) {
            int8_t alarm = profile->alarms[at - profile->first];
            uint32_t alike = rises ? consensus[at].rising - (alarm >= ALIKE_ALARM)
                                   : consensus[at].falling - (alarm <= -ALIKE_ALARM);
            finding->peers = MAX(finding->peers, consensus[at].known - 1);
            finding->peers_alike = MAX(finding->peers_alike, alike);
        }
    }
}

/* When many leave at once, it is the middle that moved or the cluster that split. */
static void keep_the_few(Metric *metric, FsBuckets buckets, const Consensus *consensus)
{
    g_autofree uint32_t *away = g_new0(uint32_t, buckets.count);
    FsFinding *found = (FsFinding *)metric->departures->data;
    for (size_t i = 0; i < metric->departures->len; i++)
        for (size_t at = fs_bucket_at(buckets, found[i].start);
             at <= fs_bucket_at(buckets, found[i].end + found[i].reach); at++)
            away[at]++;
    guint kept = 0;
    for (size_t i = 0; i < metric->departures->len; i++) {
        size_t middle =
            fs_bucket_at(buckets, found[i].start / 2 + (found[i].end + found[i].reach) / 2);
        found[i].peers = MAX(consensus[middle].known, 1) - 1;
        found[i].peers_alike = away[middle] - 1;
        if (4 * found[i].peers_alike < found[i].peers)
            found[kept++] = found[i];
    }
    g_array_set_size(metric->departures, kept);
}

static void fill_band(const Metric *metric, const Profile *profiles, size_t length, Slice slice)
{
    const Member *members = (const Member *)metric->members->data;
    size_t count = metric->members->len;
    g_autofree float *levels = g_new(float, count);
    metric->band->origin = members[0].node->series[members[0].series].origin;
    for (size_t i = 0; i < count; i++)
        levels[i] =
            (float)(members[i].node->series[members[i].series].origin - metric->band->origin) +
            profiles[i].centre;
    for (size_t at = 0; at < length; at++) {
        size_t lane = at % FS_MOST_LANES;
        if (lane == 0)
            cut_slice(&slice, profiles, levels, count, at);
        size_t known = slice.known[lane], tenth = (known + 4) / 10;
        FsBandPoint point = {known ? (float)(slice.sums[lane] / (double)known) : NAN, NAN, NAN,
                             NAN};
        if (known > LEAST_PEERS) {
            point.low = slice.rows[tenth].at[lane];
            point.median = slice.rows[known / 2].at[lane];
            point.high = slice.rows[known - 1 - tenth].at[lane];
        }
        metric->band->points[at] = point;
    }
}

static bool compare_metric(size_t index, void *context, GError **error G_GNUC_UNUSED)
{
    const Cluster *cluster = context;
    Metric *metric = &g_array_index(cluster->metrics, Metric, index);
    const Member *members = (const Member *)metric->members->data;
    size_t count = metric->members->len, length = cluster->buckets.count;
    if (count < 2)
        return true;
    g_autofree Profile *profiles = g_new(Profile, count);
    size_t total = 0;
    for (size_t i = 0; i < count; i++) {
        profiles[i] = place_profile(members[i], cluster->buckets);
        total += profiles[i].count;
    }
    g_autofree float *values = g_new(float, total + 1), *own = g_new(float, length);
    g_autofree float *scratch = g_new(float, length);
    g_autofree int8_t *alarms = g_new(int8_t, total + 1);
    g_autofree FsSortRow *rows = g_new(FsSortRow, count);
    int lanes = fs_cpu_lanes();
    Slice slice = {.kernel = FS_KERNEL_PICK(fs_sort_kernel, lanes), .rows = rows};
    for (size_t i = 0, used = 0; i < count; used += profiles[i++].count) {
        profiles[i].values = values + used;
        profiles[i].alarms = alarms + used;
        resample(members[i], cluster->buckets, &profiles[i]);
        profiles[i].centre = centre(profiles[i].values, profiles[i].count, scratch);
    }
    if (metric->band)
        fill_band(metric, profiles, length, slice);
    g_autofree Consensus *consensus = find_consensus(profiles, count, length, slice);

    for (uint32_t i = 0; i < count; i++) {
        count_alike(members[i], cluster->buckets, consensus, &profiles[i]);
        if (profiles[i].count < FS_LEAST_FOLLOWED)
            continue;
        for (size_t at = 0; at < length; at++) {
            own[at] = value_at(&profiles[i], at);
            /* The median of the others: a node may not be its own guide. A branch here would be
             * mispredicted half the time. */
            const float middles[] = {consensus[at].low, consensus[at].high};
            scratch[at] = middles[own[at] <= consensus[at].low];
        }
        fs_find_departures(
            &(FsFollowing){
                .buckets = cluster->buckets,
                .values = own,
                .guide = scratch,
                .origin = members[i].node->series[members[i].series].origin + profiles[i].centre,
                .least_fit = LEAST_FIT,
                .blank = {.form = FS_LEFT_PEERS, .series = members[i].series, .partner = i},
            },
            metric->departures);
    }
    keep_the_few(metric, cluster->buckets, consensus);
    return true;
}

static GArray *group_by_metric(FsNodeRecord *const *nodes, size_t count)
{
    GArray *metrics = g_array_new(false, false, sizeof(Metric));
    g_autoptr(GHashTable) members_of = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < count; i++) {
        for (uint32_t series = 0; series < nodes[i]->series_count; series++) {
            char *name = nodes[i]->series[series].metric;
            GArray *members = g_hash_table_lookup(members_of, name);
            if (!members) {
                members = g_array_new(false, false, sizeof(Member));
                g_hash_table_insert(members_of, name, members);
                g_array_append_val(
                    metrics,
                    ((Metric){members, g_array_new(false, false, sizeof(FsFinding)), NULL}));
            }
            g_array_append_val(members, ((Member){nodes[i], series}));
        }
    }
    return metrics;
}

static void forget_peers(FsNodeRecord *node)
{
    guint kept = 0;
    for (size_t i = 0; i < node->findings->len; i++) {
        FsFinding *finding = fs_record_finding(node, i);
        finding->peers = finding->peers_alike = 0;
        if (finding->form != FS_LEFT_PEERS)
            *fs_record_finding(node, kept++) = *finding;
    }
    g_array_set_size(node->findings, kept);
}

void fs_inherit_comparison(FsNodeRecord *node, const FsNodeRecord *earlier)
{
    forget_peers(node);
    size_t count = node->findings->len;
    for (size_t i = 0, next = 0; i < earlier->findings->len; i++) {
        const FsFinding *old = fs_record_finding(earlier, i);
        if (old->form == FS_LEFT_PEERS) {
            FsFinding departure = *old;
            if (old->unfinished && fs_finding_horizon(old) > earlier->last)
                departure.reach += node->last - earlier->last;
            g_array_append_val(node->findings, departure);
            continue;
        }
        /* Both have nearly the same findings, in nearly the same order. */
        for (size_t tries = 0; tries < count; tries++, next = (next + 1) % count) {
            FsFinding *finding = fs_record_finding(node, next);
            if (finding->series == old->series && finding->start == old->start) {
                finding->peers = old->peers;
                finding->peers_alike = old->peers_alike;
                break;
            }
        }
    }
}

void fs_compare_peers(FsNodeRecord *const *nodes, size_t count, int threads, FsBands *bands)
{
    for (size_t i = 0; i < count; i++)
        forget_peers(nodes[i]);
    if (count < 2)
        return;
    g_autoptr(GArray) metrics = group_by_metric(nodes, count);
    Cluster cluster = {common_buckets(nodes, count), metrics};
    for (size_t i = 0; i < metrics->len && bands; i++) {
        Metric *metric = &g_array_index(metrics, Metric, i);
        Member first = g_array_index(metric->members, Member, 0);
        bands->buckets = cluster.buckets;
        if (metric->members->len > 1)
            metric->band = fs_bands_add(bands, first.node->series[first.series].metric);
    }
    fs_parallel_for(metrics->len, threads, compare_metric, &cluster, NULL);
    for (size_t i = 0; i < metrics->len; i++) {
        Metric *metric = &g_array_index(metrics, Metric, i);
        for (size_t j = 0; j < metric->departures->len; j++) {
            FsFinding *finding = &g_array_index(metric->departures, FsFinding, j);
            FsNodeRecord *node = g_array_index(metric->members, Member, finding->partner).node;
            fs_sketch_from_profile(finding, node);
            g_array_append_val(node->findings, *finding);
        }
        g_array_unref(metric->members);
        g_array_unref(metric->departures);
    }
}
