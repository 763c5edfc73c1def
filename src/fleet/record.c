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
    FsBuckets buckets = {.width = width, .first = fs_floor_div(first, width)};
    buckets.count = (size_t)(fs_floor_div(last, width) - buckets.first + 1);
    return buckets;
}

FsNodeRecord *fs_record_new(const FsNode *node, const FsGridCursor *cursors, int64_t earliest)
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
    int64_t first = earliest, last = earliest == INT64_MAX ? INT64_MIN : earliest;
    for (const FsGridCursor *cursor = cursors; cursor < cursors + node->series->len; cursor++) {
        record->step = MIN(record->step, cursor->step);
        if (fs_grid_next(cursor) == INT64_MAX)
            continue;
        first = MIN(first, fs_grid_next(cursor));
        last = MAX(last, fs_time_seconds(cursor->series->times[cursor->end - 1]));
    }
    record->buckets = first <= last ? choose_buckets(first, last, record->step)
                                    : (FsBuckets){.width = FS_HOUR, .count = 1};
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
        };
    }
    return record;
}

FsNodeRecord *fs_record_like(const FsNodeRecord *record, const uint32_t *wanted, size_t count)
{
    FsNodeRecord *copy = g_memdup2(record, sizeof *record);
    copy->name = g_strdup(record->name);
    copy->datacenter = g_strdup(record->datacenter);
    copy->cluster = g_strdup(record->cluster);
    copy->findings = g_array_new(false, false, sizeof(FsFinding));
    copy->series_count = wanted ? count : record->series_count;
    copy->series = g_new(FsSeriesRecord, copy->series_count);
    for (size_t i = 0; i < copy->series_count; i++) {
        FsSeriesRecord series = record->series[wanted ? wanted[i] : i];
        series.metric = g_strdup(series.metric);
        series.unit = g_strdup(series.unit);
        series.means = NULL;
        series.alarms = NULL;
        series.detail = NULL;
        copy->series[i] = series;
    }
    return copy;
}

void fs_record_add_profiles(FsNodeRecord *record, bool with_detail)
{
    for (size_t i = 0; i < record->series_count; i++) {
        record->series[i].means = g_new0(float, record->buckets.count);
        record->series[i].alarms = g_new0(int8_t, record->buckets.count);
        record->series[i].detail = with_detail ? g_new0(FsDetail, record->buckets.count) : NULL;
    }
}

void fs_record_drop_detail(FsNodeRecord *record)
{
    for (size_t i = 0; i < record->series_count; i++)
        g_clear_pointer(&record->series[i].detail, g_free);
}

void fs_record_drop_profiles(FsNodeRecord *record)
{
    fs_record_drop_detail(record);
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

double fs_record_mean_score(const FsNodeRecord *record)
{
    double sum = 0;
    for (size_t i = 0; i < record->series_count; i++)
        sum += record->series[i].mean_score;
    return sum / (double)record->series_count;
}

int fs_record_by_place(const void *left, const void *right)
{
    const FsNodeRecord *a = *(FsNodeRecord *const *)left, *b = *(FsNodeRecord *const *)right;
    int order = strcmp(a->datacenter, b->datacenter);
    order = order ? order : strcmp(a->cluster, b->cluster);
    return order ? order : strcmp(a->name, b->name);
}

size_t fs_cluster_size(FsNodeRecord *const *first, size_t count)
{
    size_t size = 1;
    while (size < count && g_str_equal(first[size]->cluster, first[0]->cluster) &&
           g_str_equal(first[size]->datacenter, first[0]->datacenter))
        size++;
    return size;
}
