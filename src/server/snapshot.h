/* One generation of a store's catalogue, indexed for the views. It never changes. */
#pragma once

#include "pipeline/scan.h"
#include "store/stored.h"

#define FS_SILENT_METRIC "(silent)"

typedef struct {
    const char *name, *unit;
    bool is_counter;
    double score;
} FsMetricEntry;

typedef struct {
    const char *datacenter, *cluster;
    size_t first, end; /* in the snapshot's `by_place` */
} FsClusterEntry;

typedef struct FsIncidentEntry {
    const FsStoredIncident *stored;
    const struct FsIncidentEntry *next_of_node; /* the next worst */
    int64_t start, end;                         /* past its last cell */
    FsMarkKind mark;
    int64_t muted_by; /* an id, or 0 */

    uint32_t *metrics; /* for each finding, the place of its metric */
    float *weights;    /* and its share of the incident's weight; 0 if that is muted */
    char *summary;
    char *searchable; /* in folded case */
} FsIncidentEntry;

typedef struct {
    FsStored *stored;
    FsScanOptions options; /* by its settings */
    int64_t from, to, step;
    size_t series, datacenters;
    uint64_t samples;

    GArray *metrics;                       /* of FsMetricEntry; the first is FS_SILENT_METRIC */
    GHashTable *metric_places;             /* from a name to its place there */
    GPtrArray *by_place;                   /* of FsStoredNode */
    GArray *clusters;                      /* of FsClusterEntry */
    GArray *incidents;                     /* of FsIncidentEntry, worst first */
    GHashTable *by_id;                     /* to FsIncidentEntry */
    const FsIncidentEntry **worst_of_node; /* by its index */
} FsSnapshot;

FsSnapshot *fs_snapshot_load(FsShelf *shelf, GError **error);
void fs_snapshot_free(FsSnapshot *snapshot);

static inline const FsIncidentEntry *fs_snapshot_incident(const FsSnapshot *snapshot, size_t index)
{
    return &g_array_index(snapshot->incidents, FsIncidentEntry, index);
}

static inline const FsMetricEntry *fs_snapshot_metric(const FsSnapshot *snapshot, size_t index)
{
    return &g_array_index(snapshot->metrics, FsMetricEntry, index);
}

/* The metric has to be one of the store's. */
static inline uint32_t fs_snapshot_metric_place(const FsSnapshot *snapshot, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(snapshot->metric_places, name));
}
