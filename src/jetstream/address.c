#include "jetstream/address.h"

#include "base/error.h"
#include "base/option.h"
#include "base/time.h"

enum { LONGEST_NAME = 64, MOST_REPLICAS = 5, PATIENCE = FS_MINUTE, GRACE = 15 * FS_MINUTE };

bool fs_is_jetstream(const char *place)
{
    return g_str_has_prefix(place, "nats://") || g_str_has_prefix(place, "tls://");
}

static bool read_query(FsAddress *address, const char *query, GError **error)
{
    g_auto(GStrv) pairs = g_strsplit(query, "&", -1);
    bool done = true;
    for (char **pair = pairs; done && *pair; pair++) {
        char *value = strchrnul(*pair, '=');
        if (*value)
            *value++ = '\0';
        if (g_str_equal(*pair, "shards"))
            done = fs_option_count("shards", value, 1, FS_MOST_SHARDS, &address->shards, error);
        else if (g_str_equal(*pair, "replicas"))
            done = fs_option_count("replicas", value, 1, MOST_REPLICAS, &address->replicas, error);
        else if (g_str_equal(*pair, "patience"))
            done = fs_option_duration("patience", value, &address->patience, error);
        else if (g_str_equal(*pair, "grace"))
            done = fs_option_duration("grace", value, &address->grace, error);
        else
            done = fs_fail(error, FS_ERROR_USAGE,
                           "after its ?, a NATS URL takes shards, replicas, patience and grace");
    }
    return done;
}

static bool read_servers(FsAddress *address, const char *list, GError **error)
{
    address->servers = g_strsplit(list, ",", -1);
    bool is_sound = *address->servers;
    for (char **server = address->servers; *server; server++) {
        g_autofree char *host = *server;
        *server = g_strconcat(address->is_secure ? "tls://" : "nats://", host, NULL);
        is_sound &= *host && g_uri_split_network(*server, G_URI_FLAGS_NONE, NULL, NULL, NULL, NULL);
    }
    return is_sound || fs_fail(error, FS_ERROR_USAGE,
                               "name the NATS servers as nats://HOST:PORT,HOST:PORT,HOST:PORT");
}

bool fs_address_parse(FsAddress *address, const char *place, GError **error)
{
    *address = (FsAddress){
        .is_secure = g_str_has_prefix(place, "tls"), .patience = PATIENCE, .grace = GRACE};
    if (strchr(place, '@'))
        return fs_fail(error, FS_ERROR_USAGE,
                       "a NATS URL holds no credentials; set NATS_CREDS, NATS_TOKEN, or NATS_USER "
                       "and NATS_PASSWORD");
    g_auto(GStrv) halves = g_strsplit(strstr(place, "://") + strlen("://"), "?", 2);
    const char *front = halves[0] ? halves[0] : "", *slash = strchrnul(front, '/');
    g_autofree char *list = g_strndup(front, (size_t)(slash - front));
    address->name = g_strdup(*slash && slash[1] ? slash + 1 : "forestall");
    size_t length = strspn(address->name, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-");
    return read_servers(address, list, error) &&
           ((length <= LONGEST_NAME && !address->name[length]) ||
            fs_fail(error, FS_ERROR_USAGE,
                    "after its servers, a NATS URL takes only the store's name: up to %d letters, "
                    "digits and hyphens",
                    LONGEST_NAME)) &&
           (!halves[0] || !halves[1] || read_query(address, halves[1], error));
}

void fs_address_clear(FsAddress *address)
{
    g_strfreev(address->servers);
    g_free(address->name);
}
