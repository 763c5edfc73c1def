#include "simulate/simulation.h"

#include "base/time.h"
#include "simulate/fault.h"

#define DEFAULT_START INT64_C(1767571200) /* Monday 2026-01-05 */

enum { TRIES_PER_KIND = 64, SINGLE_NODE_KINDS = FS_SIM_CLUSTER_EVENT };

struct FsSimulation {
    FsSimLayout layout;
    GPtrArray *faults;
    GHashTable *fault_of_node;
};

FsSimOptions fs_sim_default_options(void)
{
    return (FsSimOptions){
        .seed = 1,
        .nodes = 120,
        .metrics = 5,
        .start = DEFAULT_START,
        .duration = INT64_C(3) * FS_WEEK,
        .step = INT64_C(5) * FS_MINUTE,
    };
}

int64_t fs_sim_default_faults(int64_t nodes)
{
    int64_t wanted = llround(sqrt((double)nodes));
    wanted = MAX(wanted, FS_SIM_FAULT_KINDS);
    return MIN(wanted, (nodes + 3) / 4);
}

static FsSimFault *fault_of(const FsSimulation *simulation, int64_t node)
{
    return g_hash_table_lookup(simulation->fault_of_node, GSIZE_TO_POINTER(node));
}

/* There must be one left. */
static FsSimNode pick_healthy_node(const FsSimulation *simulation, FsRandom *random)
{
    int64_t nodes = simulation->layout.options.nodes;
    int64_t index = (int64_t)fs_random_below(random, (uint64_t)nodes);
    while (fault_of(simulation, index))
        index = (index + 1) % nodes;
    return fs_sim_healthy_node(&simulation->layout, index);
}

static bool plant(FsSimulation *simulation, FsSimFaultKind kind, FsRandom *random)
{
    for (int tries = 0; tries < TRIES_PER_KIND; tries++) {
        FsSimNode node = pick_healthy_node(simulation, random);
        FsSimFault drawn;
        if (!fs_sim_fault_draw(kind, &node, random, &drawn))
            continue;
        int64_t first = node.index, end = first + 1;
        if (kind == FS_SIM_CLUSTER_EVENT) {
            first = fs_sim_first_node(&simulation->layout, node.cluster);
            end = fs_sim_first_node(&simulation->layout, node.cluster + 1);
        }
        FsSimFault *fault = g_memdup2(&drawn, sizeof drawn);
        g_ptr_array_add(simulation->faults, fault);
        for (int64_t index = first; index < end; index++)
            g_hash_table_insert(simulation->fault_of_node, GSIZE_TO_POINTER(index), fault);
        return true;
    }
    return false;
}

static void plant_all(FsSimulation *simulation, int64_t wanted)
{
    const FsSimLayout *layout = &simulation->layout;
    FsRandom random = fs_random_new(~layout->options.seed);
    unsigned kinds = layout->options.fault_kinds ? layout->options.fault_kinds : ~0U;

    /* The event goes first, while a whole cluster is free. The first cluster is a largest one. */
    int64_t other_nodes = layout->options.nodes - fs_sim_first_node(layout, 1);
    if ((kinds & 1U << FS_SIM_CLUSTER_EVENT) && wanted >= FS_SIM_FAULT_KINDS &&
        other_nodes >= wanted - 1)
        plant(simulation, FS_SIM_CLUSTER_EVENT, &random);

    /* The other kinds take turns, and one that finds no place drops out. */
    unsigned kinds_left = kinds & ((1U << SINGLE_NODE_KINDS) - 1);
    for (unsigned kind = 0; kinds_left && simulation->faults->len < wanted;
         kind = (kind + 1) % SINGLE_NODE_KINDS)
        if ((kinds_left & 1U << kind) && !plant(simulation, (FsSimFaultKind)kind, &random))
            kinds_left &= ~(1U << kind);
}

FsSimulation *fs_simulation_new(const FsSimOptions *options, int64_t faults)
{
    FsSimulation *simulation = g_new(FsSimulation, 1);
    *simulation = (FsSimulation){
        .layout = fs_sim_layout(options),
        .faults = g_ptr_array_new_with_free_func(g_free),
        .fault_of_node = g_hash_table_new(NULL, NULL),
    };
    plant_all(simulation, MIN(faults, options->nodes));
    return simulation;
}

void fs_simulation_free(FsSimulation *simulation)
{
    if (!simulation)
        return;
    g_hash_table_unref(simulation->fault_of_node);
    g_ptr_array_unref(simulation->faults);
    g_free(simulation);
}

const FsSimLayout *fs_simulation_layout(const FsSimulation *simulation)
{
    return &simulation->layout;
}

int64_t fs_simulation_fault_count(const FsSimulation *simulation)
{
    return simulation->faults->len;
}

FsSimNode fs_simulation_node(const FsSimulation *simulation, int64_t index)
{
    FsSimNode node = fs_sim_healthy_node(&simulation->layout, index);
    node.fault = fault_of(simulation, index);
    return node;
}
