#include "store/partitions.h"

#include <math.h>

#include "store/entry.h"
#include "store/layout.h"

static char *key_of(const char *kind, const FsPartition *partition)
{
    return g_strdup_printf("%s/%zu/%zu/%s/%s", kind, partition->number,
                           strlen(partition->datacenter), partition->datacenter,
                           partition->cluster);
}

static void pass_roster(FsWire *wire, void *data)
{
    GArray *roster = data;
    FsMember *members = fs_wire_items(wire, roster);
    for (size_t i = 0; i < roster->len; i++) {
        fs_wire_text(wire, &members[i].name);
        FS_WIRE(wire, members[i].arrival);
        FS_WIRE(wire, members[i].series);
        FS_WIRE_BITS(wire, members[i].mean_score);
        FS_WIRE(wire, members[i].start);
        FS_WIRE(wire, members[i].end);
    }
}

typedef struct {
    FsCensus *census;
    GPtrArray *records; /* when reading */
} Passing;

static void pass_lives(FsWire *wire, const Passing *passing)
{
    FsCensus *census = passing->census;
    FsLife *lives = fs_wire_items(wire, census->lives);
    g_ptr_array_set_size(census->nodes, (gint)census->lives->len);
    for (size_t i = 0; i < census->lives->len; i++) {
        FS_WIRE(wire, lives[i].first);
        FS_WIRE(wire, lives[i].last);
        FS_WIRE(wire, lives[i].step);
        FS_WIRE(wire, lives[i].unusual_gap);
        fs_wire_expect(wire, lives[i].step > 0);
        FsNodeRecord *record = census->nodes->pdata[i];
        if (!fs_wire_integer(wire, record && record->findings->len > 0))
            continue;
        census->nodes->pdata[i] = record = fs_pass_record(wire, record);
        fs_pass_findings(wire, record);
        if (!wire->out)
            g_ptr_array_add(passing->records, record);
    }
}

static void pass_range(FsWire *wire, FsCensus *census, size_t index)
{
    FsRange named = wire->out ? *(FsRange *)census->ranges->pdata[index] : (FsRange){0};
    fs_wire_text(wire, &named.metric);
    fs_wire_text(wire, &named.unit);
    FS_WIRE(wire, named.is_counter);
    FsRange *range = fs_census_range(census, named.metric, named.unit, named.is_counter);
    if (!wire->out) {
        g_free(named.metric);
        g_free(named.unit);
    }
    FS_WIRE_BITS(wire, range->first_low);
    FS_WIRE_BITS(wire, range->low);
    double *highs = fs_wire_items(wire, range->highs);
    fs_wire_raw(wire, highs, range->highs->len * sizeof *highs);
}

static void pass_census(FsWire *wire, void *data)
{
    FsCensus *census = ((const Passing *)data)->census;
    pass_lives(wire, data);
    for (size_t i = 0, count = fs_wire_count(wire, census->ranges->len); i < count; i++)
        pass_range(wire, census, i);
    FsStepCount *steps = fs_wire_items(wire, census->steps);
    for (size_t i = 0; i < census->steps->len; i++) {
        FS_WIRE(wire, steps[i].step);
        FS_WIRE(wire, steps[i].series);
    }
}

bool fs_partition_write(FsShelf *shelf, FsPartition *partition, const GPtrArray *nodes,
                        GError **error)
{
    g_autoptr(GArray) roster = g_array_sized_new(false, false, sizeof(FsMember), nodes->len);
    g_autofree FsNodeRecord **records = g_new(FsNodeRecord *, nodes->len);
    partition->nodes = nodes->len;
    partition->samples = 0;
    partition->top_score = 0;
    for (size_t i = 0; i < nodes->len; i++) {
        const FsStoredNode *node = nodes->pdata[i];
        const FsNodeRecord *record = records[i] = node->record;
        FsMember member = {record->name,         node->arrival,
                           record->series_count, fs_record_mean_score(record),
                           record->first,        record->last + record->step};
        g_array_append_val(roster, member);
        partition->top_score = fmax(partition->top_score, member.mean_score);
        for (size_t j = 0; j < node->chunks->len; j++)
            partition->samples += g_array_index(node->chunks, FsChunk, j).samples;
    }
    g_autoptr(FsCensus) census = fs_census_of(records, nodes->len);
    g_autofree char *roster_key = key_of("roster", partition),
                    *census_key = key_of("census", partition);
    return fs_entry_write(shelf, roster_key, FS_ENTRY_PACKED, pass_roster, roster, error) &&
           fs_entry_write(shelf, census_key, FS_ENTRY_PACKED, pass_census, &(Passing){census, NULL},
                          error);
}

bool fs_partition_remove(FsShelf *shelf, const FsPartition *partition, GError **error)
{
    g_autofree char *roster = key_of("roster", partition), *census = key_of("census", partition);
    return fs_entry_remove(shelf, roster, error) && fs_entry_remove(shelf, census, error);
}

static void member_clear(void *member)
{
    g_free(((FsMember *)member)->name);
}

GArray *fs_roster_read(FsShelf *shelf, const FsPartition *partition, GError **error)
{
    g_autofree char *key = key_of("roster", partition);
    g_autoptr(GArray) roster = g_array_new(false, false, sizeof(FsMember));
    g_array_set_clear_func(roster, member_clear);
    return fs_entry_read(shelf, key, FS_ENTRY_PACKED, pass_roster, roster, NULL, error) &&
                   (roster->len == partition->nodes || fs_shelf_damaged(shelf, key, error))
               ? g_steal_pointer(&roster)
               : NULL;
}

FsCensus *fs_census_read(FsShelf *shelf, const FsPartition *partition, GPtrArray *records,
                         GError **error)
{
    g_autofree char *key = key_of("census", partition);
    g_autoptr(FsCensus) census = fs_census_new();
    return fs_entry_read(shelf, key, FS_ENTRY_PACKED, pass_census, &(Passing){census, records},
                         NULL, error) &&
                   (census->lives->len == partition->nodes || fs_shelf_damaged(shelf, key, error))
               ? g_steal_pointer(&census)
               : NULL;
}
