/* One revision of a store, indexed for the views: its overview and its incidents, without their
 * marks. It holds nothing for a calm node until a view lists that. */
#pragma once

#include <pthread.h>

#include "pipeline/scan.h"
#include "server/node_order.h"
#include "store/incidents.h"
#include "store/stored.h"

#define FS_SILENT_METRIC "(silent)"

/* What the API calls a stored metric: its own name, unless that is FS_SILENT_METRIC. */
static inline const char *fs_shown_metric(const char *name)
{
    return g_str_equal(name, FS_SILENT_METRIC) ? FS_SILENT_METRIC "{}" : name;
}

typedef struct {
    const char *name, *shown_name, *unit;
    bool is_counter;
} FsMetricEntry;

typedef struct {
    const char *datacenter, *cluster;
    size_t nodes;
} FsClusterEntry;

/* A node with incidents. */
typedef struct {
    FsListed listed;
    size_t cluster; /* its place */
    double mean_score;
    const struct FsIncidentEntry *worst;
} FsTroubled;

/* A finding's part in its incident. */
typedef struct {
    uint32_t metric; /* its place */
    float weight;
} FsShare;

typedef struct FsIncidentEntry {
    const FsStoredIncident *stored;
    const struct FsIncidentEntry *next_of_node; /* the next worst */
    size_t index;                               /* its place */
    size_t node;                                /* and that of its FsTroubled */
    int64_t start, end;                         /* past its last cell */
    const FsShare *shares;                      /* for each finding */
    size_t share_count;
} FsIncidentEntry;

typedef struct {
    int64_t revision;
    FsSettings settings;
    FsScanOptions options; /* by those */
    FsOverview *overview;
    FsIncidentList *list;
    int64_t from, to;
    size_t nodes, datacenters;
    uint64_t samples;

    GArray *metrics;             /* of FsMetricEntry; the first stands for silence */
    GHashTable *metric_places;   /* from a stored name to its place there */
    GArray *clusters;            /* of FsClusterEntry */
    GArray *troubled;            /* of FsTroubled, for each of the list's nodes */
    GHashTable *troubled_places; /* from a name to its place there, from 1 */
    GArray *incidents;           /* of FsIncidentEntry, worst first */
    GHashTable *by_id;           /* to FsIncidentEntry */
    FsShare *shares;
    FsNodeOrder *order; /* of the whole fleet */

    pthread_mutex_t lock; /* over the next */
    GPtrArray *search_texts;
} FsCatalogue;

/* It is counted as a GRcBox. */
FsCatalogue *fs_catalogue_load(FsShelf *shelf, int64_t revision, GError **error);
void fs_catalogue_release(FsCatalogue *catalogue);

/* The nodes of a place, whose two names are each NULL for any. */
FsNodeOrder *fs_catalogue_order_of(const FsCatalogue *catalogue, const char *datacenter,
                                   const char *cluster);

/* For each incident, the words that it is found by, in folded case. The first call makes them. */
const char *const *fs_catalogue_search_texts(FsCatalogue *catalogue);

static inline bool fs_place_matches(const char *datacenter, const char *cluster,
                                    const char *own_datacenter, const char *own_cluster)
{
    return (!datacenter || g_str_equal(datacenter, own_datacenter)) &&
           (!cluster || g_str_equal(cluster, own_cluster));
}

static inline const FsMetricEntry *fs_catalogue_metric(const FsCatalogue *catalogue, size_t index)
{
    return &g_array_index(catalogue->metrics, FsMetricEntry, index);
}

/* The metric has to be one of the store's. */
static inline uint32_t fs_catalogue_metric_place(const FsCatalogue *catalogue, const char *name)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(catalogue->metric_places, name));
}

static inline const FsTroubled *fs_catalogue_troubled(const FsCatalogue *catalogue, size_t index)
{
    return &g_array_index(catalogue->troubled, FsTroubled, index);
}

static inline const FsIncidentEntry *fs_catalogue_incident(const FsCatalogue *catalogue,
                                                           size_t index)
{
    return &g_array_index(catalogue->incidents, FsIncidentEntry, index);
}

/* NULL if the node has no incident. */
static inline const FsIncidentEntry *fs_catalogue_worst_of(const FsCatalogue *catalogue,
                                                           const char *node)
{
    size_t place = GPOINTER_TO_SIZE(g_hash_table_lookup(catalogue->troubled_places, node));
    return place ? fs_catalogue_troubled(catalogue, place - 1)->worst : NULL;
}
