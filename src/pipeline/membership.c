#include "pipeline/membership.h"

#include "base/error.h"
#include "fleet/peers.h"
#include "store/rollups.h"

/* A partition and its members share a stamp from when it was written. A changed member has 0. */
typedef struct {
    FsPartition partition;
    size_t stamp;
} Slot;

typedef struct {
    size_t series, stamp;
    char name[];
} Member;

typedef struct {
    char *datacenter, *name;
    GPtrArray *slots; /* of Slot */
    size_t filled;    /* slots */
    GTree *members;   /* from a name to its Member; NULL until something changes */
    bool is_recent;   /* it has changed since the last look */
} Cluster;

struct FsMembership {
    FsShelf *shelf;
    GTree *clusters;
    size_t last_stamp;
};

static int by_place(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
    const Cluster *a = left, *b = right;
    int order = strcmp(a->datacenter, b->datacenter);
    return order ? order : strcmp(a->name, b->name);
}

static int by_name(const void *left, const void *right, void *unused G_GNUC_UNUSED)
{
    return strcmp(left, right);
}

static void cluster_free(void *data)
{
    Cluster *cluster = data;
    g_free(cluster->datacenter);
    g_free(cluster->name);
    g_ptr_array_unref(cluster->slots);
    g_clear_pointer(&cluster->members, g_tree_unref);
    g_free(cluster);
}

static Cluster *cluster_at(FsMembership *membership, char *datacenter, char *name)
{
    Cluster *cluster =
        g_tree_lookup(membership->clusters, &(Cluster){.datacenter = datacenter, .name = name});
    if (cluster)
        return cluster;
    cluster = g_new(Cluster, 1);
    *cluster = (Cluster){.datacenter = g_strdup(datacenter),
                         .name = g_strdup(name),
                         .slots = g_ptr_array_new_with_free_func(g_free)};
    g_tree_insert(membership->clusters, cluster, cluster);
    return cluster;
}

static Slot *add_slot(FsMembership *membership, Cluster *cluster, FsPartition partition)
{
    Slot *slot = g_new(Slot, 1);
    *slot = (Slot){partition, ++membership->last_stamp};
    slot->partition.datacenter = cluster->datacenter;
    slot->partition.cluster = cluster->name;
    slot->partition.number = cluster->slots->len;
    g_ptr_array_add(cluster->slots, slot);
    cluster->filled = cluster->slots->len;
    return slot;
}

FsMembership *fs_membership_new(FsShelf *shelf, const FsOverview *overview)
{
    FsMembership *membership = g_new(FsMembership, 1);
    *membership = (FsMembership){shelf, g_tree_new_full(by_place, NULL, NULL, cluster_free), 0};
    for (size_t i = 0; i < overview->partitions->len; i++) {
        const FsPartition *partition = fs_overview_partition(overview, i);
        add_slot(membership, cluster_at(membership, partition->datacenter, partition->cluster),
                 *partition);
    }
    return membership;
}

void fs_membership_free(FsMembership *membership)
{
    if (membership)
        g_tree_unref(membership->clusters);
    g_free(membership);
}

static void add_member(Cluster *cluster, const char *name, size_t series, size_t stamp)
{
    size_t size = strlen(name) + 1;
    Member *member = g_malloc(sizeof *member + size);
    *member = (Member){series, stamp};
    g_tree_replace(cluster->members, memcpy(member->name, name, size), member);
}

/* The node's cluster, with its members. */
static Cluster *touch(FsMembership *membership, const FsNodeRecord *node, GError **error)
{
    Cluster *cluster = cluster_at(membership, node->datacenter, node->cluster);
    cluster->is_recent = true;
    if (cluster->members)
        return cluster;
    cluster->members = g_tree_new_full(by_name, NULL, NULL, g_free);
    for (size_t i = 0; i < cluster->slots->len; i++) {
        const Slot *slot = cluster->slots->pdata[i];
        g_autoptr(GArray) roster = fs_roster_read(membership->shelf, &slot->partition, error);
        if (!roster)
            return NULL;
        for (size_t j = 0; j < roster->len; j++)
            add_member(cluster, g_array_index(roster, FsMember, j).name,
                       g_array_index(roster, FsMember, j).series, slot->stamp);
    }
    return cluster;
}

bool fs_membership_note(FsMembership *membership, const FsNodeRecord *before,
                        const FsNodeRecord *now, GError **error)
{
    const FsNodeRecord *known = before ? before : now;
    g_assert(known);
    Cluster *left = touch(membership, known, error);
    Cluster *joined = left && now ? touch(membership, now, error) : left;
    if (!joined)
        return false;
    g_tree_remove(left->members, known->name);
    if (now)
        add_member(joined, now->name, now->series_count, 0);
    return true;
}

static bool is_due(const Slot *slot, const GPtrArray *members, GHashTable *at_hand)
{
    bool is_stale = members->len != slot->partition.nodes;
    for (size_t i = 0; i < members->len; i++) {
        const Member *member = members->pdata[i];
        if (at_hand && !g_hash_table_contains(at_hand, member->name))
            return false;
        is_stale |= member->stamp != slot->stamp;
    }
    return is_stale;
}

static void take_from(FsMembership *membership, Cluster *cluster, GHashTable *at_hand,
                      GArray *stale)
{
    size_t number = 0;
    for (GTreeNode *next = g_tree_node_first(cluster->members); next; number++) {
        g_autoptr(GPtrArray) members = g_ptr_array_new();
        for (size_t series = 0; next && series < FS_MOST_COMPARED; next = g_tree_node_next(next)) {
            g_ptr_array_add(members, g_tree_node_value(next));
            series += ((const Member *)g_tree_node_value(next))->series;
        }
        Slot *slot = number < cluster->slots->len ? cluster->slots->pdata[number]
                                                  : add_slot(membership, cluster, (FsPartition){0});
        if (!is_due(slot, members, at_hand))
            continue;
        slot->stamp = ++membership->last_stamp;
        FsStale due = {&slot->partition, g_ptr_array_sized_new(members->len)};
        for (size_t i = 0; i < members->len; i++) {
            Member *member = members->pdata[i];
            member->stamp = slot->stamp;
            g_ptr_array_add(due.names, member->name);
        }
        g_array_append_val(stale, due);
    }
    cluster->filled = number;
    cluster->is_recent = false;
}

static void stale_clear(void *stale)
{
    g_ptr_array_unref(((FsStale *)stale)->names);
}

GArray *fs_membership_take_stale(FsMembership *membership, GHashTable *at_hand)
{
    GArray *stale = g_array_new(false, false, sizeof(FsStale));
    g_array_set_clear_func(stale, stale_clear);
    for (GTreeNode *at = g_tree_node_first(membership->clusters); at; at = g_tree_node_next(at)) {
        Cluster *cluster = g_tree_node_value(at);
        if (cluster->members && (cluster->is_recent || !at_hand))
            take_from(membership, cluster, at_hand, stale);
    }
    return stale;
}

/* The next partition, from that place on, of a cluster that has changed here; or NULL. */
static const FsPartition *next_touched(FsMembership *membership, const FsOverview *overview,
                                       size_t *place)
{
    while (*place < overview->partitions->len) {
        const FsPartition *partition = fs_overview_partition(overview, (*place)++);
        if (cluster_at(membership, partition->datacenter, partition->cluster)->members)
            return partition;
    }
    return NULL;
}

bool fs_membership_adopt(FsMembership *membership, const FsOverview *before, const FsOverview *now,
                         GError **error)
{
    for (size_t i = 0, j = 0; i < before->partitions->len || j < now->partitions->len;) {
        const FsPartition *a = next_touched(membership, before, &i),
                          *b = next_touched(membership, now, &j);
        if ((a || b) && !(a && b && fs_partitions_share_cluster(a, b) && a->nodes == b->nodes &&
                          a->samples == b->samples))
            return fs_fail(error, FS_ERROR_BUSY,
                           "another process has changed the same cluster in %s; try again",
                           membership->shelf->place);
    }
    for (GTreeNode *at = g_tree_node_first(membership->clusters); at; at = g_tree_node_next(at)) {
        Cluster *cluster = g_tree_node_value(at);
        if (!cluster->members)
            g_ptr_array_set_size(cluster->slots, (gint)(cluster->filled = 0));
    }
    for (size_t i = 0; i < now->partitions->len; i++) {
        const FsPartition *partition = fs_overview_partition(now, i);
        Cluster *cluster = cluster_at(membership, partition->datacenter, partition->cluster);
        if (!cluster->members)
            add_slot(membership, cluster, *partition);
    }
    return true;
}

bool fs_membership_finish(FsMembership *membership, FsOverview *overview, GError **error)
{
    g_array_set_size(overview->partitions, 0);
    for (GTreeNode *at = g_tree_node_first(membership->clusters); at; at = g_tree_node_next(at)) {
        const Cluster *cluster = g_tree_node_value(at);
        for (size_t i = 0; i < cluster->filled; i++) {
            FsPartition partition = ((const Slot *)cluster->slots->pdata[i])->partition;
            partition.datacenter = g_strdup(partition.datacenter);
            partition.cluster = g_strdup(partition.cluster);
            g_array_append_val(overview->partitions, partition);
        }
        for (size_t i = cluster->filled; i < cluster->slots->len; i++)
            if (!fs_partition_remove(membership->shelf,
                                     &((const Slot *)cluster->slots->pdata[i])->partition, error))
                return false;
        if (cluster->filled == 0 &&
            !fs_bands_remove(membership->shelf, cluster->datacenter, cluster->name, error))
            return false;
    }
    return true;
}
