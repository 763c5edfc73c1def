/* What the first stage leaves of a node once its samples are gone. The second reads only this. */
#pragma once

#include "detect/finding.h"
#include "series/grid.h"

/* Equal buckets of time, aligned to the epoch. Each possible width is a multiple of the smaller. */
typedef struct {
    int64_t width, first;
    size_t count;
} FsBuckets;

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

/* A record with no cells yet, and room for the profiles of all that the fresh cursors hold. */
FsNodeRecord *fs_record_new(const FsNode *node, const FsGridCursor *cursors);
void fs_record_drop_profiles(FsNodeRecord *record);
void fs_record_free(FsNodeRecord *record);

static inline bool fs_record_has_cells(const FsNodeRecord *record)
{
    return record->last >= record->first;
}

static inline FsFinding *fs_record_finding(const FsNodeRecord *record, size_t index)
{
    return &g_array_index(record->findings, FsFinding, index);
}

/* The number of records from `first` on that share its cluster. */
size_t fs_cluster_size(FsNodeRecord *const *first, size_t count);

/* The bucket of a time, or the nearest one. */
static inline size_t fs_bucket_at(FsBuckets buckets, int64_t time)
{
    int64_t index = fs_floor_div(time, buckets.width) - buckets.first;
    return (size_t)CLAMP(index, 0, (int64_t)buckets.count - 1);
}

static inline int64_t fs_bucket_start(FsBuckets buckets, size_t index)
{
    return (buckets.first + (int64_t)index) * buckets.width;
}
