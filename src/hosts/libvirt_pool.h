/* The hosts of a pool, and how work reaches a domain on whichever of them runs it. */
#pragma once

#include "hosts/libvirt_balloon.h"
#include "hosts/libvirt_hosts.h"

typedef struct {
    char *name, *uri;
    FsLink *link;
    FsErrand *census; /* the last count of its room */
} FsPoolHost;

/* What is remembered of a target. */
typedef struct {
    char *name;
    FsErrand *call; /* the last one, which may hang */
    FsBalloon balloon;
    char *owner; /* of the lease, if it was taken */
    gint64 claimed_at;
    FsErrand *move;
    const FsPoolHost *move_to;
    bool is_move_aborted;
} FsGuest;

typedef struct {
    FsHosts hosts;
    FsPoolHost *members;
    size_t count;
    GHashTable *guests;
} FsPool;

FsPool *fs_pool_open(const FsLibvirtHost *members, size_t count, GError **error);
void fs_pool_close(FsPool *pool);

FsPoolHost *fs_pool_host(FsPool *pool, const char *name, GError **error);
FsGuest *fs_pool_guest(FsPool *pool, const char *name);

/* Learns anew what runs on each host that answers. */
void fs_pool_refresh(FsPool *pool);
FsPoolHost *fs_pool_locate(FsPool *pool, const char *target, GError **error);

/* Work on a domain, and all that it reads and writes. It gets a copy, as it may be left behind. */
typedef struct FsCall FsCall;
struct FsCall {
    bool (*work)(FsDomain *domain, FsCall *call, GError **error);
    double amount;
    char owner[512];
    FsBalloon balloon;
    FsReading reading;
    bool answer;
};

/* Runs the call where the target runs, with its balloon, and waits for at most `seconds`. */
bool fs_pool_call(FsPool *pool, const char *target, FsCall *call, double seconds, GError **error);

/* Runs it on that host, where the target may be paused or absent. Then `answer` stays false. */
bool fs_pool_call_on(const FsPoolHost *host, const char *target, FsCall *call, double seconds,
                     GError **error);
