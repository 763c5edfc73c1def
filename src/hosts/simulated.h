/* A simulated application on two hosts, "a" and "b". Its parts are the targets, and start on a. */
#pragma once

#include "hosts/application.h"
#include "hosts/hosts.h"

enum { FS_SIMULATED_HOSTS = 2 };

typedef struct {
    size_t host;
    int64_t move_ends; /* 0 unless it is on its way to the other host */
    double told[FS_MEASURES], counted[FS_MEASURES]; /* with and without noise, when last measured */
    char *owner;
} FsSimulatedTarget;

typedef struct {
    FsHosts hosts;
    FsApplication *application;
    FsSimulatedTarget targets[FS_MOST_PARTS];
    FsRandom noise;

    /* These may be changed at any time. */
    double capacity[FS_SIMULATED_HOSTS][FS_RESOURCES];
    int64_t seconds_to_move;
    bool is_unreachable, refuses_changes;
} FsSimulatedHosts;

/* Takes the application. Close it through `hosts`. */
FsSimulatedHosts *fs_simulated_hosts_open(FsApplication *application);

/* Lets time pass, and returns the mean latency over it in milliseconds. That and each measurement
 * have 5% of noise. */
double fs_simulated_hosts_run(FsSimulatedHosts *simulated, int64_t seconds);
