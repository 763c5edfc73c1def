/* Who may ask. A page on another site can make a browser send requests to loopback, and can even
 * point its own name there, so a token is not the only check. */
#pragma once

#include <glib.h>
#include <stdbool.h>

typedef struct {
    const char *token;        /* or NULL */
    const char *const *hosts; /* names that it goes by, beside localhost and any address */
} FsGuard;

/* A request's headers, each NULL if absent. */
typedef struct {
    const char *host, *origin, *fetch_site, *authorization;
} FsCredentials;

/* Both set an FS_HTTP_ERROR. The first is for every request, and the second for the API's. */
bool fs_guard_check_host(const FsGuard *guard, FsCredentials given, GError **error);
bool fs_guard_check_caller(const FsGuard *guard, FsCredentials given, GError **error);
