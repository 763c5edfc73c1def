#include "server/server.h"

#include <errno.h>
#include <netdb.h>
#include <unistd.h>

#include "base/error.h"
#include "server/deadlines.h"
#include "server/exchange.h"

enum { MOST_CONNECTIONS = 256, BACKLOG = 128, HEADER_BYTES = 128 << 10 };

struct FsServer {
    struct MHD_Daemon *daemon;
    FsDeadlines *deadlines;
    char *url;
};

typedef struct addrinfo Addresses;
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Addresses, freeaddrinfo)

static bool is_loopback(const struct sockaddr *address)
{
    if (address->sa_family == AF_INET6)
        return IN6_IS_ADDR_LOOPBACK(&((const struct sockaddr_in6 *)address)->sin6_addr);
    return ntohl(((const struct sockaddr_in *)address)->sin_addr.s_addr) >> 24 == IN_LOOPBACKNET;
}

static Addresses *resolve(const char *address, GError **error)
{
    const char *colon = strrchr(address, ':');
    if (!colon || colon == address ||
        !g_ascii_string_to_unsigned(colon + 1, 10, 0, UINT16_MAX, NULL, NULL)) {
        fs_fail(error, FS_ERROR_USAGE,
                "--listen takes HOST:PORT, such as 127.0.0.1:7411, not \"%s\"", address);
        return NULL;
    }
    size_t bracket = address[0] == '[' && colon[-1] == ']';
    g_autofree char *host = g_strndup(address + bracket, (size_t)(colon - address) - 2 * bracket);
    Addresses *found = NULL;
    int status = getaddrinfo(host, colon + 1, &(Addresses){.ai_socktype = SOCK_STREAM}, &found);
    if (status != 0)
        fs_fail(error, FS_ERROR_USAGE, "--listen: %s: %s", host, gai_strerror(status));
    return found;
}

int fs_server_listen(const char *address, bool has_token, GError **error)
{
    g_autoptr(Addresses) found = resolve(address, error);
    if (!found)
        return -1;
    if (!has_token && !is_loopback(found->ai_addr)) {
        fs_fail(error, FS_ERROR_USAGE,
                "%s is open to other machines, so it needs a token: give --token-file, or set "
                "FORESTALL_TOKEN",
                address);
        return -1;
    }
    int listener = socket(found->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener >= 0 &&
        setsockopt(listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) == 0 &&
        bind(listener, found->ai_addr, found->ai_addrlen) == 0 && listen(listener, BACKLOG) == 0)
        return listener;
    fs_fail(error, FS_ERROR_SYSTEM, "cannot listen on %s: %s; choose another with --listen",
            address, g_strerror(errno));
    if (listener >= 0)
        close(listener);
    return -1;
}

static char *url_of(int listener, bool is_secure)
{
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    char host[NI_MAXHOST] = "", port[NI_MAXSERV] = "";
    getsockname(listener, (struct sockaddr *)&address, &size);
    getnameinfo((struct sockaddr *)&address, size, host, sizeof host, port, sizeof port,
                NI_NUMERICHOST | NI_NUMERICSERV);
    return g_strdup_printf(address.ss_family == AF_INET6 ? "%s://[%s]:%s/" : "%s://%s:%s/",
                           is_secure ? "https" : "http", host, port);
}

FsServer *fs_server_start(int listener, const FsServerOptions *options, GError **error)
{
    g_autoptr(FsServer) server = g_new(FsServer, 1);
    *server =
        (FsServer){NULL, fs_deadlines_new(options->limits.request), url_of(listener, options->key)};
    struct MHD_OptionItem tls[] = {
        {MHD_OPTION_HTTPS_MEM_CERT, 0, (void *)options->certificate},
        {MHD_OPTION_HTTPS_MEM_KEY, 0, (void *)options->key},
        {MHD_OPTION_HTTPS_PRIORITIES, 0, "NORMAL:-VERS-TLS1.0:-VERS-TLS1.1"},
        {MHD_OPTION_END, 0, NULL},
    };
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_POLL_INTERNAL_THREAD | MHD_USE_ITC |
            (options->key ? MHD_USE_TLS : 0),
        0, NULL, NULL, fs_exchange_continue, (void *)options, MHD_OPTION_LISTEN_SOCKET, listener,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MOST_CONNECTIONS, MHD_OPTION_CONNECTION_MEMORY_LIMIT,
        (size_t)HEADER_BYTES, MHD_OPTION_NOTIFY_COMPLETED, fs_exchange_end, (void *)options,
        MHD_OPTION_NOTIFY_CONNECTION, fs_deadlines_notice, server->deadlines, MHD_OPTION_ARRAY,
        options->key ? tls : tls + G_N_ELEMENTS(tls) - 1, MHD_OPTION_END);
    if (!server->daemon)
        fs_fail(error, FS_ERROR_SYSTEM,
                options->key
                    ? "cannot start TLS; give a certificate and its unencrypted key, as PEM"
                    : "cannot start the server");
    return server->daemon ? g_steal_pointer(&server) : NULL;
}

void fs_server_stop(FsServer *server)
{
    if (!server)
        return;
    if (server->daemon)
        MHD_stop_daemon(server->daemon);
    fs_deadlines_free(server->deadlines);
    g_free(server->url);
    g_free(server);
}

const char *fs_server_url(const FsServer *server)
{
    return server->url;
}

void fs_server_tick(FsServer *server)
{
    fs_deadlines_enforce(server->deadlines);
}
