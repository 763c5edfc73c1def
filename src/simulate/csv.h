/* A simulation's samples and faults as CSV, handed over in pieces of whole cells. */
#pragma once

#include "simulate/simulation.h"

typedef struct {
    bool (*write)(const char *text, size_t size, void *context, GError **error);
    void *context;
} FsSimSink;

typedef struct {
    bool long_format; /* a row per value, not per node and time */
    bool time_order;  /* all nodes at one time, not all times of one node */
} FsSimCsvOptions;

/* Both stop at the sink's first failure. */
bool fs_sim_csv_samples(const FsSimulation *simulation, FsSimCsvOptions options, FsSimSink sink,
                        GError **error);

/* A row for each node and metric in which a fault stands out. */
bool fs_sim_csv_truth(const FsSimulation *simulation, FsSimSink sink, GError **error);
