/* nats://HOST:PORT,HOST:PORT/NAME?shards=16&replicas=3, or tls:// likewise. */
#pragma once

#include <glib.h>
#include <stdbool.h>
#include <stdint.h>

enum { FS_MOST_SHARDS = 256 };

typedef struct {
    GStrv servers; /* each a URL of its own */
    char *name;    /* of the store */
    bool is_secure;
    int64_t shards, replicas; /* for a new store; 0 if not given */
    int64_t patience;         /* seconds for which a request is tried again */
    int64_t grace;            /* seconds for which a reader still finds what was replaced */
} FsAddress;

bool fs_is_jetstream(const char *place);

/* No message repeats the place, which may hold a secret by mistake. */
bool fs_address_parse(FsAddress *address, const char *place, GError **error);
void fs_address_clear(FsAddress *address);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(FsAddress, fs_address_clear)
