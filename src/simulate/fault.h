/* Invents a single fault, and measures how far it moves the samples. */
#pragma once

#include "simulate/signal.h"

/* The name of the kind ("leak"), and the pattern a scan should report for it ("trend"). */
const char *fs_sim_fault_name(FsSimFaultKind kind);
const char *fs_sim_fault_pattern(FsSimFaultKind kind);

/* Draws a fault that shows in the node's samples. False if this try fits none: the node has no
 * nightly job, say, or the run is too short. */
bool fs_sim_fault_draw(FsSimFaultKind kind, const FsSimNode *node, FsRandom *random,
                       FsSimFault *fault);

/* For each metric, the furthest that the node's fault moves it from its healthy course, in noise
 * units. That is 0 where the fault is too small to stand out, and NaN for a node that stops. */
void fs_sim_fault_measure(const FsSimNode *node, double *sizes);
