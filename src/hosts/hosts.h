/* The VMs or containers that are watched and acted on. A back end gives one table of operations,
 * and only reports and obeys: what is safe to do is decided above it. */
#pragma once

#include <glib.h>
#include <stdbool.h>

#include "hosts/reading.h"

typedef struct FsHosts FsHosts;

typedef struct {
    const char *name; /* lives as long as the FsHosts */
    bool is_reachable;
    /* Cores and bytes: all that it has, and what of that is promised or taken. A target counts
     * with its limit, touched or not. One without a CPU limit counts with its vCPUs if it is a VM,
     * and with nothing if it is a cgroup. */
    double capacity[FS_RESOURCES], taken[FS_RESOURCES];
} FsHostRoom;

typedef enum { FS_MOVE_RUNNING, FS_MOVE_DONE, FS_MOVE_FAILED } FsMoveState;

/* One thread calls these. None waits more than a few seconds, and a host that does not answer
 * delays no call about another. A target is named as in the configuration. */
typedef struct {
    /* Appends the names of the running targets, to be released with g_free. */
    bool (*list)(FsHosts *hosts, GPtrArray *names, GError **error);

    bool (*measure)(FsHosts *hosts, const char *target, FsReading *reading, GError **error);

    /* Appends an FsHostRoom for each host. */
    void (*rooms)(FsHosts *hosts, GArray *rooms);

    /* Whether this process may change the target. Changes nothing. */
    bool (*may_act)(FsHosts *hosts, const char *target, GError **error);

    /* Takes or renews the sole right to change the target; FS_ERROR_BUSY if another agent has it.
     * `owner` is the same after a restart. The right ends with `close`, and soon after a kill. */
    bool (*claim)(FsHosts *hosts, const char *target, const char *owner, GError **error);

    /* Sets the limit of the running target, in cores or bytes. Later readings show it within 1%,
     * at once, even if the guest has yet to follow. */
    bool (*set_limit)(FsHosts *hosts, const char *target, FsResource resource, double limit,
                      GError **error);

    /* All three are NULL if targets cannot move. A move runs on by itself. `move_state` tells of
     * the last one, even one begun by an agent that was killed, and sets the error if it failed. */
    bool (*begin_move)(FsHosts *hosts, const char *target, const char *host, GError **error);
    FsMoveState (*move_state)(FsHosts *hosts, const char *target, const char *host, GError **error);
    void (*abort_move)(FsHosts *hosts, const char *target);

    void (*close)(FsHosts *hosts);
} FsHostsOperations;

struct FsHosts {
    const FsHostsOperations *to;
};

static inline void fs_hosts_close(FsHosts *hosts)
{
    if (hosts)
        hosts->to->close(hosts);
}
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsHosts, fs_hosts_close)
