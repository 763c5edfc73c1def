#include "fleet/record.h"

#include <math.h>

enum { MOST_BUCKETS = 2200, CELLS_TO_AVERAGE = 4 };

static FsBuckets choose_buckets(int64_t first, int64_t last, int64_t step)
{
    static const int64_t widths[] = {60, 300, 900, 3600, 10800, 21600, 86400};
    int64_t least = MAX(MIN(CELLS_TO_AVERAGE * step, FS_HOUR), step), width = widths[0];
    least = MAX(least, (last - first) / MOST_BUCKETS);
    for (size_t i = 1; width < least; i++)
        width = i < G_N_ELEMENTS(widths) ? widths[i] : 2 * width;
    FsBuckets buckets = {width, fs_floor_div(first, width), 0};
    buckets.count = (size_t)(fs_floor_div(last, width) - buckets.first + 1);
    return buckets;
}

FsNodeRecord *fs_record_new(const FsNode *node, const FsGridCursor *cursors)
{
    FsNodeRecord *record = g_new(FsNodeRecord, 1);
    *record = (FsNodeRecord){
        .name = g_strdup(node->name),
        .datacenter = g_strdup(node->datacenter),
        .cluster = g_strdup(node->cluster),
        .series_count = node->series->len,
        .series = g_new(FsSeriesRecord, node->series->len),
        .findings = g_array_new(false, false, sizeof(FsFinding)),
        .step = INT64_MAX,
        .last = -1,
    };
    int64_t first = INT64_MAX, last = INT64_MIN;
    for (const FsGridCursor *cursor = cursors; cursor < cursors + node->series->len; cursor++) {
        record->step = MIN(record->step, cursor->step);
        if (fs_grid_next(cursor) == INT64_MAX)
            continue;
        first = MIN(first, fs_grid_next(cursor));
        last = MAX(last, fs_time_seconds(cursor->series->times[cursor->end - 1]));
    }
    record->buckets =
        first <= last ? choose_buckets(first, last, record->step) : (FsBuckets){FS_HOUR, 0, 1};
    for (size_t i = 0; i < record->series_count; i++) {
        record->series[i] = (FsSeriesRecord){
            .metric = g_strdup(cursors[i].series->metric),
            .unit = g_strdup(cursors[i].series->unit),
            .is_counter = cursors[i].is_counter,
            .is_sparse = cursors[i].is_sparse,
            .step = cursors[i].step,
            .origin = cursors[i].origin,
            .low = NAN,
            .high = NAN,
            .means = g_new0(float, record->buckets.count),
            .alarms = g_new0(int8_t, record->buckets.count),
        };
    }
    return record;
}

void fs_record_drop_profiles(FsNodeRecord *record)
{
    for (size_t i = 0; i < record->series_count; i++) {
        g_clear_pointer(&record->series[i].means, g_free);
        g_clear_pointer(&record->series[i].alarms, g_free);
    }
}

void fs_record_free(FsNodeRecord *record)
{
    if (!record)
        return;
    fs_record_drop_profiles(record);
    for (size_t i = 0; i < record->series_count; i++) {
        g_free(record->series[i].metric);
        g_free(record->series[i].unit);
    }
    g_free(record->name);
    g_free(record->datacenter);
    g_free(record->cluster);
    g_free(record->series);
    g_array_unref(record->findings);
    g_free(record);
}

size_t fs_cluster_size(FsNodeRecord *const *first, size_t count)
{
    size_t size = 1;
    while (size < count && g_str_equal(first[size]->cluster, first[0]->cluster) &&
           g_str_equal(first[size]->datacenter, first[0]->datacenter))
        size++;
    return size;
}
