#include "cli/serve_options.h"

#include <string.h>

#include "base/error.h"
#include "live/receiver.h"

enum { SHORTEST_TOKEN = 16, MOST_SERIES = 100000000 };

static const FsCommandHelp help = {
    .arguments = "[SOURCE...]",
    .summary = "Serves the web workbench and its API, for the sources or a store. It follows a "
               "Prometheus\n"
               "URL, and takes remote write at /api/v1/write. Without --db, the sources go into a "
               "temporary\n"
               "store that is removed at the end.",
    .examples = "  forestall serve --demo\n"
                "  forestall serve exports/\n"
                "  forestall serve http://localhost:9090 --db fleet.db --alertmanager "
                "http://localhost:9093\n"
                "  forestall serve --db fleet.db --listen 0.0.0.0:7411 --token-file token.txt\n",
    .takes_config = true,
};

static bool read_token(FsServeOptions *options, const char *file, GError **error)
{
    if (!file)
        options->token = g_strdup(g_getenv("FORESTALL_TOKEN"));
    else if (!g_file_get_contents(file, &options->token, NULL, error))
        return false;
    const char *token = options->token ? g_strstrip(options->token) : NULL;
    return !token ||
           (strlen(token) >= SHORTEST_TOKEN && g_str_is_ascii(token) && !strpbrk(token, "\r\n")) ||
           fs_fail(error, FS_ERROR_USAGE,
                   "a token is one line of %d ASCII characters or more; `openssl rand -hex 16` "
                   "makes one",
                   SHORTEST_TOKEN);
}

static bool read_tls(FsServeOptions *options, const char *certificate, const char *key,
                     GError **error)
{
    if (!certificate != !key)
        return fs_fail(error, FS_ERROR_USAGE, "--tls-cert and --tls-key go together");
    return !key || (g_file_get_contents(certificate, &options->certificate, NULL, error) &&
                    g_file_get_contents(key, &options->key, NULL, error));
}

/* Its own name, the one that it listens on and its public one need no --host. */
static bool add_own_names(FsServeOptions *options, GError **error)
{
    g_autoptr(GStrvBuilder) names = g_strv_builder_new();
    g_autofree char *listening = g_strndup(options->listen, strcspn(options->listen, ":")),
                    *public = NULL;
    const char *url = options->public_url;
    if (url && !(fs_url_is_http(url) && !strpbrk(url, "@?#") &&
                 g_uri_split_network(url, G_URI_FLAGS_NONE, NULL, &public, NULL, NULL)))
        return fs_fail(error, FS_ERROR_USAGE,
                       "--public-url takes an address such as https://forestall.example.org/");
    g_strv_builder_add_many(names, listening, public, NULL);
    if (options->token)
        g_strv_builder_add(names, g_get_host_name());
    if (options->hosts)
        g_strv_builder_addv(names, (const char **)options->hosts);
    g_strfreev(options->hosts);
    options->hosts = g_strv_builder_end(names);
    return true;
}

static void tell(const char *sentence)
{
    fs_command_tell("", sentence);
}

bool fs_serve_options_parse(FsServeOptions *options, int argc, char **argv, GError **error)
{
    g_autofree char *token = NULL, *certificate = NULL, *key = NULL, *most_series = NULL,
                    *webhook = NULL, *severity = NULL, *retention = NULL, *round = NULL;
    *options = (FsServeOptions){.setup = {.stores = true, .needs_no_source = true},
                                .most_series = FS_DEFAULT_MOST_SERIES,
                                .notify.tell = tell};
    FsHttpAccess *access = &options->notify.access;
    const GOptionArg file = G_OPTION_ARG_FILENAME, text = G_OPTION_ARG_STRING,
                     texts = G_OPTION_ARG_STRING_ARRAY;
    const GOptionEntry own[] = {
        {"db", 0, 0, file, &options->db, "The store to show, and to add the sources to", "FILE"},
        {"demo", 0, 0, G_OPTION_ARG_NONE, &options->demo, "Show a simulated fleet and agent", NULL},
        {"journal", 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &options->journals,
         "An agent's state file to show; may repeat", "FILE"},
        {"listen", 0, 0, file, &options->listen, "Beyond loopback, needs a token (127.0.0.1:7411)",
         "HOST:PORT"},
        {"token-file", 0, 0, file, &token, "Holds the token; or set FORESTALL_TOKEN", "FILE"},
        {"host", 0, 0, texts, &options->hosts, "A name that it is reached by; may repeat", "NAME"},
        {"public-url", 0, 0, text, &options->public_url, "Its address, for the links in alerts",
         "URL"},
        {"tls-cert", 0, 0, file, &certificate, "Serve HTTPS with this PEM certificate", "FILE"},
        {"tls-key", 0, 0, file, &key, "And this PEM key", "FILE"},
        {"alertmanager", 0, 0, texts, &options->notify.alertmanagers,
         "Send it alerts; repeat for each replica", "URL"},
        {"alertmanager-token-file", 0, 0, file, &access->token_file, "Holds its bearer token",
         "FILE"},
        {"alertmanager-user", 0, 0, text, &access->user, "For basic authentication", "NAME"},
        {"alertmanager-password-file", 0, 0, file, &access->password_file,
         "Holds that user's password", "FILE"},
        {"alertmanager-ca-file", 0, 0, file, &access->ca_file,
         "The authority that signed its certificate", "FILE"},
        {"webhook", 0, 0, texts, &options->notify.webhooks,
         "Post it alerts, as Slack takes them; may repeat", "URL"},
        {"webhook-file", 0, 0, file, &webhook, "Holds such a URL that is a secret", "FILE"},
        {"alert-on", 0, 0, text, &severity, "The least severity that alerts (critical)",
         "critical|warning"},
        {"max-series", 0, 0, text, &most_series, "That remote write may send (2000000)", "N"},
        {"round-every", 0, 0, text, &round, "Store calm live nodes this often (as need be)", "D"},
        {"retention", 0, 0, text, &retention, "Delete the store's samples that are older (never)",
         "D"},
        {"web", 0, 0, file, &options->web, "For working on the page: serve this build of it",
         "FOLDER"},
        G_OPTION_ENTRY_NULL,
    };
    int warnings = false;
    if (!fs_setup_parse(&options->setup, &help, own, argc, argv, error) ||
        !fs_option_count("--max-series", most_series, 1, MOST_SERIES, &options->most_series,
                         error) ||
        !fs_option_duration("--retention", retention, &options->retention, error) ||
        !fs_option_duration("--round-every", round, &options->round_interval, error) ||
        !fs_option_choice("--alert-on", severity, "critical|warning", &warnings, error))
        return false;
    if (options->demo && (options->db || options->setup.sources || options->setup.urls))
        return fs_fail(error, FS_ERROR_USAGE, "--demo takes neither sources nor --db");
    /* Whoever writes 30 or 6m may mean days or months. */
    if (retention && options->retention < FS_DAY)
        return fs_fail(error, FS_ERROR_USAGE,
                       "--retention takes a day or more, such as 90d or 26w, not \"%s\"",
                       retention);
    options->alerts_on_warnings = warnings;
    options->listen = options->listen ? options->listen : g_strdup("127.0.0.1:7411");
    return read_tls(options, certificate, key, error) && read_token(options, token, error) &&
           fs_notify_options_complete(&options->notify, webhook, error) &&
           add_own_names(options, error);
}

void fs_serve_options_clear(FsServeOptions *options)
{
    char *texts[] = {options->db,    options->listen,      options->web, options->public_url,
                     options->token, options->certificate, options->key};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
    g_strfreev(options->hosts);
    g_strfreev(options->journals);
    fs_notify_options_clear(&options->notify);
    fs_setup_clear(&options->setup);
}
