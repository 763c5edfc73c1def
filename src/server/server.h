/* Serves the API and the page over HTTP or HTTPS, with a thread for each connection. */
#pragma once

#include "live/live.h"
#include "notify/notifier.h"
#include "server/agents.h"
#include "server/guard.h"
#include "server/library.h"

typedef struct {
    const char *path, *type;
    const char *data;
    size_t size;
} FsAsset;

/* The seconds that a client has to send a request, to send a file, and to take an answer. */
typedef struct {
    double request, upload, answer;
} FsTimeLimits;

#define FS_TIME_LIMITS ((FsTimeLimits){.request = 20, .upload = 1800, .answer = 120})

typedef struct {
    FsLibrary *library;
    const FsAsset *assets; /* up to one whose path is NULL */
    const char *scratch;   /* a private folder */
    FsGuard guard;
    const char *certificate, *key; /* PEM, or both NULL */
    FsTimeLimits limits;
    FsAgents *agents; /* or NULL, like the rest */
    FsLive *live;
    FsNotifier *notifier;
} FsServerOptions;

/* A socket that is bound to HOST:PORT, or -1. One that is not on loopback needs a token. */
int fs_server_listen(const char *address, bool has_token, GError **error);

typedef struct FsServer FsServer;

/* Takes the socket. The options outlive the server. */
FsServer *fs_server_start(int listener, const FsServerOptions *options, GError **error);
void fs_server_stop(FsServer *server);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsServer, fs_server_stop)

const char *fs_server_url(const FsServer *server);

/* To be called every second or so. */
void fs_server_tick(FsServer *server);
