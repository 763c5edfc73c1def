#include "pipeline/loads.h"

#include "base/cpu.h"
#include "fleet/peers.h"

enum { LOAD_SERIES = 2 * FS_MOST_LANES, LOAD_BYTES = 16 << 20, WAVE_SERIES = 8192 };

static bool starts_cluster(const FsInput *input, size_t index)
{
    const FsInputEntry *entry = fs_input_entry(input, index),
                       *before = fs_input_entry(input, index - 1);
    return !g_str_equal(entry->cluster, before->cluster) ||
           !g_str_equal(entry->datacenter, before->datacenter);
}

size_t fs_wave_end(const FsInput *input, size_t first)
{
    size_t end = first, last_start = first;
    for (size_t series = 0; end < fs_input_count(input); end++) {
        last_start = end > first && starts_cluster(input, end) ? end : last_start;
        if (series >= (last_start == end ? WAVE_SERIES : FS_MOST_COMPARED))
            return last_start > first ? last_start : end;
        series += MAX(fs_input_entry(input, end)->series, 1);
    }
    return end;
}

static size_t load_end(const FsInput *input, size_t first, size_t limit)
{
    size_t end = first, series = 0;
    uint64_t bytes = 0;
    do {
        series += fs_input_entry(input, end)->series;
        bytes += fs_input_entry(input, end)->bytes;
        size_t idle_lanes = -series % FS_MOST_LANES;
        if (series + idle_lanes >= LOAD_SERIES && 8 * idle_lanes <= series)
            return end + 1;
    } while (++end < limit && bytes < LOAD_BYTES);
    return end;
}

GArray *fs_plan_loads(const FsInput *input, size_t first, size_t end, int threads)
{
    GArray *loads = g_array_new(false, false, sizeof(FsLoad));
    size_t most = fs_input_count(input) / (size_t)threads;
    while (first < end) {
        FsLoad load = {first, load_end(input, first, MIN(first + most, end)), g_ptr_array_new()};
        g_array_append_val(loads, load);
        first = load.end;
    }
    return loads;
}

GPtrArray *fs_load_nodes(FsInput *input, const FsLoad *load, GError **error)
{
    g_autoptr(GPtrArray) nodes = g_ptr_array_new_with_free_func((GDestroyNotify)fs_node_free);
    for (size_t entry = load->first; entry < load->end; entry++)
        if (!fs_input_load(input, entry, nodes, error))
            return NULL;
    return g_steal_pointer(&nodes);
}

GPtrArray *fs_gather_results(GArray *loads)
{
    GPtrArray *results = g_ptr_array_new();
    for (size_t i = 0; i < loads->len; i++)
        g_ptr_array_extend_and_steal(results, g_array_index(loads, FsLoad, i).results);
    return results;
}
