#include "simulate/layout.h"

#include <string.h>

#include "base/number.h"
#include "base/time.h"

enum { SMALLEST_CLUSTER = 12 };
enum { KEY_NODES, KEY_CLUSTERS };

FsSimLayout fs_sim_layout(const FsSimOptions *options)
{
    /* A large fleet branches evenly: a million nodes are 100 centres of 100 clusters of 100. */
    int64_t branches = llround(cbrt((double)options->nodes));
    int64_t clusters = options->nodes / MAX(branches, SMALLEST_CLUSTER);
    return (FsSimLayout){
        .options = *options,
        .cells = (options->duration + options->step - 1) / options->step,
        .clusters = MAX(clusters, 1),
        .clusters_per_datacenter = MAX(branches, FS_SIM_ROLES),
    };
}

int64_t fs_sim_first_node(const FsSimLayout *layout, int64_t cluster)
{
    return (cluster * layout->options.nodes + layout->clusters - 1) / layout->clusters;
}

FsSimNode fs_sim_healthy_node(const FsSimLayout *layout, int64_t index)
{
    static const int64_t zone_hours[] = {0, -5, 1, 8, -8, 9, -3};
    FsRandom root = fs_random_new(layout->options.seed);
    int64_t cluster = index * layout->clusters / layout->options.nodes;
    int64_t datacenter = cluster / layout->clusters_per_datacenter;
    FsRandom shared = fs_random_fork(fs_random_fork(root, KEY_CLUSTERS), (uint64_t)cluster);
    int64_t job_start = (int64_t)fs_random_below(&shared, 5) * 30 * FS_MINUTE;
    return (FsSimNode){
        .layout = layout,
        .index = index,
        .cluster = cluster,
        .datacenter = datacenter,
        .role = &fs_sim_roles[cluster % FS_SIM_ROLES],
        .clock_offset = zone_hours[(size_t)datacenter % G_N_ELEMENTS(zone_hours)] * FS_HOUR,
        .job_start = job_start,
        .own = fs_random_fork(fs_random_fork(root, KEY_NODES), (uint64_t)index),
        .shared = shared,
    };
}

/* Avoids printf, because a table in time order names a node anew for each row. */
static void write_numbered(char name[FS_SIM_NAME_SIZE], const char *stem, int64_t index)
{
    char *end = fs_number_write_fixed(stpcpy(stpcpy(name, stem), "-"), (double)(index + 1), 0);
    *end = '\0';
}

FsSimNames fs_sim_names(const FsSimNode *node)
{
    FsSimNames names;
    write_numbered(names.datacenter, "dc", node->datacenter);
    write_numbered(names.cluster, node->role->name, node->cluster / FS_SIM_ROLES);
    write_numbered(names.node, names.cluster,
                   node->index - fs_sim_first_node(node->layout, node->cluster));
    return names;
}
