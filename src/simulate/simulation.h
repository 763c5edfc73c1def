/* A seeded fleet with known faults. It does no I/O, and its memory grows with the faults alone. */
#pragma once

#include <glib.h>

#include "simulate/signal.h"

enum { FS_SIM_MOST_FAULTS = 100000 };

typedef struct FsSimulation FsSimulation;

/* The fleet of the demo: it scans in about a second. */
FsSimOptions fs_sim_default_options(void);
int64_t fs_sim_default_faults(int64_t nodes);

/* Plants as many of the faults as fit, at most one on a node. A cluster-wide event counts once. */
FsSimulation *fs_simulation_new(const FsSimOptions *options, int64_t faults);
void fs_simulation_free(FsSimulation *simulation);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsSimulation, fs_simulation_free)

const FsSimLayout *fs_simulation_layout(const FsSimulation *simulation);
int64_t fs_simulation_fault_count(const FsSimulation *simulation);

/* The node with its fault, if any, for fs_sim_sample(). It is valid while the simulation is. */
FsSimNode fs_simulation_node(const FsSimulation *simulation, int64_t index);
