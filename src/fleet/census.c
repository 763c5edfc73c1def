#include "fleet/census.h"

#include <math.h>

static void range_free(void *data)
{
    FsRange *range = data;
    g_free(range->metric);
    g_free(range->unit);
    g_array_unref(range->highs);
    g_free(range);
}

FsCensus *fs_census_new(void)
{
    FsCensus *census = g_new(FsCensus, 1);
    *census = (FsCensus){g_array_new(false, false, sizeof(FsLife)), g_ptr_array_new(),
                         g_ptr_array_new_with_free_func(range_free),
                         g_hash_table_new(g_str_hash, g_str_equal),
                         g_array_new(false, false, sizeof(FsStepCount))};
    return census;
}

void fs_census_free(FsCensus *census)
{
    if (!census)
        return;
    g_array_unref(census->lives);
    g_ptr_array_unref(census->nodes);
    g_hash_table_unref(census->by_metric);
    g_ptr_array_unref(census->ranges);
    g_array_unref(census->steps);
    g_free(census);
}

FsRange *fs_census_range(FsCensus *census, const char *metric, const char *unit, bool is_counter)
{
    FsRange *range = g_hash_table_lookup(census->by_metric, metric);
    if (range)
        return range;
    range = g_new(FsRange, 1);
    *range = (FsRange){.metric = g_strdup(metric),
                       .unit = g_strdup(unit),
                       .is_counter = is_counter,
                       .first_low = NAN,
                       .low = NAN,
                       .highs = g_array_new(false, false, sizeof(double)),
                       .width = NAN};
    g_hash_table_insert(census->by_metric, range->metric, range);
    g_ptr_array_add(census->ranges, range);
    return range;
}

static void widen(FsRange *range, double first_low, double low, const void *highs, guint count)
{
    range->first_low = range->highs->len ? range->first_low : first_low;
    range->low = fmin(range->low, low);
    g_array_append_vals(range->highs, highs, count);
}

static void count_step(FsCensus *census, FsStepCount more)
{
    for (size_t i = 0; i < census->steps->len; i++) {
        FsStepCount *known = &g_array_index(census->steps, FsStepCount, i);
        if (known->step == more.step) {
            known->series += more.series;
            return;
        }
    }
    g_array_append_val(census->steps, more);
}

FsCensus *fs_census_of(FsNodeRecord *const *nodes, size_t count)
{
    FsCensus *census = fs_census_new();
    for (size_t i = 0; i < count; i++) {
        FsNodeRecord *node = nodes[i];
        g_array_append_val(census->lives,
                           ((FsLife){node->first, node->last, node->step, node->unusual_gap}));
        g_ptr_array_add(census->nodes, node);
        for (const FsSeriesRecord *series = node->series;
             series < node->series + node->series_count; series++) {
            FsRange *range =
                fs_census_range(census, series->metric, series->unit, series->is_counter);
            widen(range, series->low, series->low, &series->high, !isnan(series->low));
            count_step(census, (FsStepCount){series->step, 1});
        }
    }
    return census;
}

void fs_census_append(FsCensus *census, const FsCensus *more)
{
    g_array_append_vals(census->lives, more->lives->data, more->lives->len);
    g_ptr_array_extend(census->nodes, more->nodes, NULL, NULL);
    for (size_t i = 0; i < more->ranges->len; i++) {
        const FsRange *range = more->ranges->pdata[i];
        widen(fs_census_range(census, range->metric, range->unit, range->is_counter),
              range->first_low, range->low, range->highs->data, range->highs->len);
    }
    for (size_t i = 0; i < more->steps->len; i++)
        count_step(census, g_array_index(more->steps, FsStepCount, i));
}

FsCensus *fs_census_sum(const GPtrArray *parts)
{
    FsCensus *sum = fs_census_new();
    for (size_t i = 0; i < parts->len; i++)
        fs_census_append(sum, parts->pdata[i]);
    return sum;
}

FsExtent fs_census_extent(const FsCensus *census)
{
    FsExtent extent = {.first = INT64_MAX, .last = INT64_MIN};
    for (size_t i = 0, most = 0; i < census->steps->len; i++) {
        FsStepCount count = g_array_index(census->steps, FsStepCount, i);
        extent.series += count.series;
        if (count.series > most || (count.series == most && count.step < extent.step))
            most = count.series, extent.step = count.step;
    }
    for (size_t i = 0; i < census->lives->len; i++) {
        const FsLife *life = fs_census_life(census, i);
        if (fs_life_has_cells(life))
            extent.first = MIN(extent.first, life->first),
            extent.last = MAX(extent.last, life->last);
    }
    return extent;
}
