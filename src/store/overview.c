#include "store/overview.h"

#include "store/entry.h"

static void metric_clear(void *metric)
{
    g_free(((FsStoredMetric *)metric)->name);
    g_free(((FsStoredMetric *)metric)->unit);
}

static void partition_clear(void *partition)
{
    g_free(((FsPartition *)partition)->datacenter);
    g_free(((FsPartition *)partition)->cluster);
}

FsOverview *fs_overview_new(void)
{
    FsOverview *overview = g_new(FsOverview, 1);
    *overview = (FsOverview){.extent.last = -1,
                             .metrics = g_array_new(false, false, sizeof(FsStoredMetric)),
                             .partitions = g_array_new(false, false, sizeof(FsPartition))};
    g_array_set_clear_func(overview->metrics, metric_clear);
    g_array_set_clear_func(overview->partitions, partition_clear);
    return overview;
}

void fs_overview_free(FsOverview *overview)
{
    if (!overview)
        return;
    g_array_unref(overview->metrics);
    g_array_unref(overview->partitions);
    g_free(overview);
}

static void pass_overview(FsWire *wire, void *data)
{
    FsOverview *overview = data;
    FS_WIRE(wire, overview->arrivals);
    FS_WIRE(wire, overview->extent.series);
    FS_WIRE(wire, overview->extent.step);
    FS_WIRE(wire, overview->extent.first);
    FS_WIRE(wire, overview->extent.last);
    FsStoredMetric *metrics = fs_wire_items(wire, overview->metrics);
    for (size_t i = 0; i < overview->metrics->len; i++) {
        fs_wire_text(wire, &metrics[i].name);
        fs_wire_text(wire, &metrics[i].unit);
        FS_WIRE(wire, metrics[i].is_counter);
    }
    FsPartition *partitions = fs_wire_items(wire, overview->partitions);
    for (size_t i = 0; i < overview->partitions->len; i++) {
        FsPartition *partition = &partitions[i];
        fs_wire_text(wire, &partition->datacenter);
        fs_wire_text(wire, &partition->cluster);
        FS_WIRE(wire, partition->number);
        FS_WIRE(wire, partition->nodes);
        FS_WIRE(wire, partition->samples);
        FS_WIRE_BITS(wire, partition->top_score);
        bool follows = i > 0 && fs_partitions_share_cluster(partition - 1, partition);
        fs_wire_expect(wire, partition->nodes > 0 &&
                                 partition->number == (follows ? partition[-1].number + 1 : 0));
    }
}

FsOverview *fs_overview_read(FsShelf *shelf, GError **error)
{
    g_autoptr(FsOverview) overview = fs_overview_new();
    return fs_entry_read(shelf, "overview", FS_ENTRY_PACKED, pass_overview, overview, &(bool){0},
                         error)
               ? g_steal_pointer(&overview)
               : NULL;
}

bool fs_overview_write(FsShelf *shelf, FsOverview *overview, const FsCensus *fleet, GError **error)
{
    overview->extent = fs_census_extent(fleet);
    g_array_set_size(overview->metrics, 0);
    for (size_t i = 0; i < fleet->ranges->len; i++) {
        const FsRange *range = fleet->ranges->pdata[i];
        FsStoredMetric metric = {g_strdup(range->metric), g_strdup(range->unit), range->is_counter};
        g_array_append_val(overview->metrics, metric);
    }
    return fs_entry_write(shelf, "overview", FS_ENTRY_PACKED, pass_overview, overview, error);
}
