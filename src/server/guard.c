#include "server/guard.h"

#include "server/call.h"

static bool is_own_name(const FsGuard *guard, const char *name)
{
    for (const char *const *host = guard->hosts; host && *host; host++)
        if (g_ascii_strcasecmp(*host, name) == 0)
            return true;
    return false;
}

bool fs_guard_check_host(const FsGuard *guard, FsCredentials given, GError **error)
{
    g_autofree char *uri = g_strconcat("http://", given.host, NULL), *name = NULL;
    if (!given.host || strpbrk(given.host, "/@?#") ||
        !g_uri_split_network(uri, G_URI_FLAGS_NONE, NULL, &name, NULL, NULL))
        return fs_refuse(error, 400, "the Host header is missing or malformed");
    return g_hostname_is_ip_address(name) || g_ascii_strcasecmp(name, "localhost") == 0 ||
           is_own_name(guard, name) ||
           fs_refuse(
               error, 403,
               "this server does not go by the Host \"%s\"; if it should, start it with --host %s",
               name, name);
}

/* Behind a proxy that changes the Host, the origin is one of the names given. */
static bool is_own_origin(const FsGuard *guard, FsCredentials given)
{
    const char *authority = strstr(given.origin, "://");
    g_autofree char *name = NULL;
    return authority &&
           (g_ascii_strcasecmp(authority + 3, given.host) == 0 ||
            (g_uri_split_network(given.origin, G_URI_FLAGS_NONE, NULL, &name, NULL, NULL) &&
             is_own_name(guard, name) && g_strcmp0(given.fetch_site, "same-origin") == 0));
}

/* Digests have one length, and how far two agree tells nothing of the token. */
static bool is_token(const char *token, const char *given)
{
    g_autofree char *right = g_compute_checksum_for_string(G_CHECKSUM_SHA256, token, -1);
    g_autofree char *tried = g_compute_checksum_for_string(G_CHECKSUM_SHA256, given, -1);
    return g_str_equal(right, tried);
}

bool fs_guard_check_caller(const FsGuard *guard, FsCredentials given, GError **error)
{
    if (given.origin && !is_own_origin(guard, given))
        return fs_refuse(error, 403, "requests from the Origin \"%s\" are refused", given.origin);
    if (given.fetch_site && !g_str_equal(given.fetch_site, "same-origin") &&
        !g_str_equal(given.fetch_site, "none"))
        return fs_refuse(error, 403, "requests from another site are refused");
    if (!guard->token)
        return true;
    if (!given.authorization || g_ascii_strncasecmp(given.authorization, "Bearer ", 7) != 0)
        return fs_refuse(error, 401, "send the server's token as \"Authorization: Bearer TOKEN\"");
    return is_token(guard->token, given.authorization + 7) ||
           fs_refuse(error, 401, "the token is wrong");
}
