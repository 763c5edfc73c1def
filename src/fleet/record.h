/* What the first stage leaves of a node once its samples are gone. The second reads only this. */
#pragma once

#include "detect/finding.h"
#include "series/grid.h"

/* Equal buckets of time, aligned to the epoch. Each possible width is a multiple of the smaller. */
typedef struct {
    int64_t width, first;
    size_t count;
    int64_t shift; /* seconds after the epoch, for a view's days; 0 in a record */
} FsBuckets;

typedef enum { FS_CELL_SPIKE, FS_CELL_TREND, FS_CELL_PERIODIC } FsCellPattern;

/* What one bucket of a series holds beside its mean. Values are less the series' origin. */
typedef struct {
    uint32_t cells;
    float peak, trough;
    float miss;      /* the sum of the distances above the expected value */
    uint16_t spread; /* the last usual distance from that: the upper half of a float */
    uint8_t score;   /* the highest, out of 255 */
    uint8_t pattern; /* the FsCellPattern of that cell */
} FsDetail;

typedef struct {
    char *metric, *unit;
    bool is_counter, is_sparse;
    int64_t step;
    uint64_t cells;
    double mean_score; /* over the reported range */
    double low, high;  /* its ordinary range; NaN without a cell */

    /* The profile, for each of the node's buckets, until fs_record_drop_profiles. */
    double origin;
    float *means;   /* less `origin`; NaN where there is no cell */
    int8_t *alarms; /* the strongest, in hundredths; negative for a fall */
    FsDetail *detail;
} FsSeriesRecord;

typedef struct {
    char *name, *datacenter, *cluster;
    size_t series_count;
    FsSeriesRecord *series;
    GArray *findings; /* of FsFinding */

    int64_t step;        /* the finest */
    int64_t first, last; /* the starts of its first and last cell; `last` is less if it has none */
    int64_t unusual_gap; /* seconds without a cell that would be unlike it */
    FsBuckets buckets;
    FsSketch last_sketch; /* of how it ended */

    double score;
} FsNodeRecord;

/* A record with no cells yet. Its buckets hold all that the cursors do, and `earliest` too unless
 * that is INT64_MAX. */
FsNodeRecord *fs_record_new(const FsNode *node, const FsGridCursor *cursors, int64_t earliest);

/* A copy without findings or profiles, of some of the series or, with `wanted` NULL, of all. */
FsNodeRecord *fs_record_like(const FsNodeRecord *record, const uint32_t *wanted, size_t count);

/* Gives each series a profile of zeros. */
void fs_record_add_profiles(FsNodeRecord *record, bool with_detail);
void fs_record_drop_detail(FsNodeRecord *record);
void fs_record_drop_profiles(FsNodeRecord *record);
void fs_record_free(FsNodeRecord *record);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsNodeRecord, fs_record_free)

/* Over its series. */
double fs_record_mean_score(const FsNodeRecord *record);

static inline float fs_detail_spread(FsDetail detail)
{
    float spread;
    memcpy(&spread, &(uint32_t){(uint32_t)detail.spread << 16}, sizeof spread);
    return spread;
}

/* For g_ptr_array_sort: by data centre, cluster and name. */
int fs_record_by_place(const void *left, const void *right);

static inline FsFinding *fs_record_finding(const FsNodeRecord *record, size_t index)
{
    return &g_array_index(record->findings, FsFinding, index);
}

/* The number of records from `first` on that share its cluster. */
size_t fs_cluster_size(FsNodeRecord *const *first, size_t count);

/* The bucket of a time, or the nearest one. */
static inline size_t fs_bucket_at(FsBuckets buckets, int64_t time)
{
    int64_t index = fs_floor_div(time - buckets.shift, buckets.width) - buckets.first;
    return (size_t)CLAMP(index, 0, (int64_t)buckets.count - 1);
}

static inline int64_t fs_bucket_start(FsBuckets buckets, size_t index)
{
    return (buckets.first + (int64_t)index) * buckets.width + buckets.shift;
}
