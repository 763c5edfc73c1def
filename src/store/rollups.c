#include "store/rollups.h"

#include "store/entry.h"
#include "store/layout.h"

G_STATIC_ASSERT(sizeof(FsDetail) == 20);

typedef struct {
    FsNodeRecord *record;
    size_t stored_count;
    FsSeriesRecord **targets; /* for each stored series; NULL to pass it over */
} Passing;

/* Profiles are mostly the noise of floats, on which packing hard gains little. */
static void pass_means(FsWire *wire, void *data)
{
    wire->is_hasty = true;
    const Passing *passing = data;
    size_t count = passing->record->buckets.count;
    for (FsSeriesRecord **series = passing->targets;
         series < passing->targets + passing->stored_count; series++) {
        if (*series) {
            fs_wire_planes(wire, (*series)->means, count, sizeof(float), sizeof(float));
            fs_wire_planes(wire, (*series)->alarms, count, 1, 1);
        } else {
            fs_wire_skip_frame(wire);
            fs_wire_skip_frame(wire);
        }
    }
}

static void pass_detail(FsWire *wire, void *data)
{
    wire->is_hasty = true;
    const Passing *passing = data;
    for (FsSeriesRecord **series = passing->targets;
         series < passing->targets + passing->stored_count; series++) {
        if (*series)
            fs_wire_planes(wire, (*series)->detail, passing->record->buckets.count,
                           sizeof(FsDetail), sizeof(FsDetail));
        else
            fs_wire_skip_frame(wire);
    }
}

static FsSeriesRecord **targets_of(const FsNodeRecord *record, size_t stored_count,
                                   const uint32_t *wanted)
{
    FsSeriesRecord **targets = g_new0(FsSeriesRecord *, stored_count);
    for (size_t i = 0; i < record->series_count; i++)
        targets[wanted ? wanted[i] : i] = &record->series[i];
    return targets;
}

static char *key_of(const char *kind, const FsNodeRecord *record)
{
    return g_strconcat(kind, "/", record->name, NULL);
}

bool fs_profile_remove(FsShelf *shelf, const FsNodeRecord *record, GError **error)
{
    g_autofree char *means = key_of("means", record), *detail = key_of("detail", record);
    return fs_entry_remove(shelf, means, error) && fs_entry_remove(shelf, detail, error);
}

bool fs_profile_write(FsShelf *shelf, const FsNodeRecord *record, GError **error)
{
    g_autofree char *means = key_of("means", record), *detail = key_of("detail", record);
    g_autofree FsSeriesRecord **targets = targets_of(record, record->series_count, NULL);
    Passing passing = {(FsNodeRecord *)record, record->series_count, targets};
    return fs_entry_write(shelf, means, FS_ENTRY_PLAIN, pass_means, &passing, error) &&
           fs_entry_write(shelf, detail, FS_ENTRY_PLAIN, pass_detail, &passing, error);
}

bool fs_profile_read(FsShelf *shelf, const FsNodeRecord *stored, const uint32_t *wanted,
                     bool with_detail, FsNodeRecord *record, GError **error)
{
    g_autofree char *means = key_of("means", record), *detail = key_of("detail", record);
    g_autofree FsSeriesRecord **targets = targets_of(record, stored->series_count, wanted);
    Passing passing = {record, stored->series_count, targets};
    fs_record_add_profiles(record, with_detail);
    return fs_entry_read(shelf, means, FS_ENTRY_PLAIN, pass_means, &passing, NULL, error) &&
           (!with_detail ||
            fs_entry_read(shelf, detail, FS_ENTRY_PLAIN, pass_detail, &passing, NULL, error));
}

static char *bands_key(const char *datacenter, const char *cluster)
{
    return g_strdup_printf("bands/%zu/%s/%s", strlen(datacenter), datacenter, cluster);
}

bool fs_bands_remove(FsShelf *shelf, const char *datacenter, const char *cluster, GError **error)
{
    g_autofree char *key = bands_key(datacenter, cluster);
    return fs_entry_remove(shelf, key, error);
}

static void pass_band(FsWire *wire, FsBand *band, size_t count)
{
    FS_WIRE_BITS(wire, band->origin);
    fs_wire_planes(wire, band->points, count, sizeof(FsBandPoint), sizeof(FsBandPoint));
}

static void write_bands(FsWire *wire, void *data)
{
    FsBands *bands = data;
    fs_pass_buckets(wire, &bands->buckets);
    fs_wire_count(wire, bands->all->len);
    for (size_t i = 0; i < bands->all->len; i++) {
        FsBand *band = bands->all->pdata[i];
        fs_wire_text(wire, &band->metric);
        pass_band(wire, band, bands->buckets.count);
    }
}

bool fs_bands_write(FsShelf *shelf, const FsNodeRecord *member, const FsBands *bands,
                    GError **error)
{
    g_autofree char *key = bands_key(member->datacenter, member->cluster);
    return fs_entry_write(shelf, key, FS_ENTRY_PLAIN, write_bands, bands, error);
}

typedef struct {
    FsBands *bands;
    GHashTable *wanted;
} BandReading;

static void read_bands(FsWire *wire, void *data)
{
    const BandReading *reading = data;
    fs_pass_buckets(wire, &reading->bands->buckets);
    for (size_t left = fs_wire_count(wire, 0); left > 0 && !wire->broken; left--) {
        g_autofree char *metric = NULL;
        fs_wire_text(wire, &metric);
        if (g_hash_table_contains(reading->wanted, metric)) {
            pass_band(wire, fs_bands_add(reading->bands, metric), reading->bands->buckets.count);
        } else {
            fs_wire_raw(wire, &(double){0}, sizeof(double));
            fs_wire_skip_frame(wire);
        }
    }
}

FsBands *fs_bands_read(FsShelf *shelf, const FsNodeRecord *member, GError **error)
{
    g_autofree char *key = bands_key(member->datacenter, member->cluster);
    g_autoptr(FsBands) bands = fs_bands_new();
    g_autoptr(GHashTable) wanted = g_hash_table_new(g_str_hash, g_str_equal);
    for (size_t i = 0; i < member->series_count; i++)
        g_hash_table_add(wanted, member->series[i].metric);
    return fs_entry_read(shelf, key, FS_ENTRY_PLAIN, read_bands, &(BandReading){bands, wanted},
                         &(bool){0}, error)
               ? g_steal_pointer(&bands)
               : NULL;
}
