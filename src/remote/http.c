#include "remote/http.h"

#include <curl/curl.h>
#include <pthread.h>

#include "base/error.h"

struct FsHttp {
    CURL *curl;
    const FsHttpAccess *access;
};

void fs_http_access_clear(FsHttpAccess *access)
{
    char *texts[] = {access->token_file, access->user, access->password_file, access->ca_file,
                     access->tenant};
    for (size_t i = 0; i < G_N_ELEMENTS(texts); i++)
        g_free(texts[i]);
}

void fs_http_answer_clear(FsHttpAnswer *answer)
{
    if (answer->body)
        g_string_free(g_steal_pointer(&answer->body), true);
}

static void start_curl(void)
{
    curl_global_init(CURL_GLOBAL_DEFAULT);
}

FsHttp *fs_http_new(const FsHttpAccess *access)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_curl);
    return g_memdup2(&(FsHttp){curl_easy_init(), access}, sizeof(FsHttp));
}

void fs_http_free(FsHttp *http)
{
    if (http)
        curl_easy_cleanup(http->curl);
    g_free(http);
}

bool fs_url_is_http(const char *url)
{
    const char *scheme = g_uri_peek_scheme(url);
    return scheme && (g_str_equal(scheme, "http") || g_str_equal(scheme, "https")) &&
           g_str_has_prefix(url + strlen(scheme), "://");
}

char *fs_url_origin(const char *url)
{
    g_autofree char *scheme = NULL, *host = NULL;
    int port = -1;
    return g_uri_split_network(url, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, &scheme, &host,
                               &port, NULL)
               ? g_uri_join(G_URI_FLAGS_ENCODED, scheme, NULL, host, port, "", NULL, NULL)
               : g_strdup("a malformed URL");
}

typedef struct {
    const FsHttpRequest *request;
    GString *body;
} Transfer;

static size_t receive(char *data, size_t one G_GNUC_UNUSED, size_t size, void *context)
{
    const Transfer *transfer = context;
    if (transfer->request->most_bytes == 0)
        return size;
    g_string_append_len(transfer->body, data, (gssize)size);
    return transfer->body->len <= transfer->request->most_bytes ? size : 0;
}

static int should_stop(void *stop, curl_off_t a G_GNUC_UNUSED, curl_off_t b G_GNUC_UNUSED,
                       curl_off_t c G_GNUC_UNUSED, curl_off_t d G_GNUC_UNUSED)
{
    return stop && *(const atomic_bool *)stop;
}

static bool read_secret(const char *path, char **secret, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!path)
        return true;
    if (!g_file_get_contents(path, secret, NULL, &cause))
        return fs_fail(error, FS_ERROR_INPUT, "%s", cause->message);
    return !strpbrk(g_strstrip(*secret), "\r\n") ||
           fs_fail(error, FS_ERROR_INPUT, "%s has more than one line", path);
}

static bool identify(const FsHttp *http, GError **error)
{
    const FsHttpAccess *access = http->access;
    g_autofree char *token = NULL, *password = NULL;
    if (!read_secret(access->token_file, &token, error) ||
        !read_secret(access->password_file, &password, error))
        return false;
    if (token) {
        curl_easy_setopt(http->curl, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
        curl_easy_setopt(http->curl, CURLOPT_XOAUTH2_BEARER, token);
    }
    if (access->user) {
        curl_easy_setopt(http->curl, CURLOPT_USERNAME, access->user);
        curl_easy_setopt(http->curl, CURLOPT_PASSWORD, password ? password : "");
    }
    if (access->ca_file)
        curl_easy_setopt(http->curl, CURLOPT_CAINFO, access->ca_file);
    return true;
}

static struct curl_slist *add_header(struct curl_slist *headers, const char *start,
                                     const char *rest)
{
    g_autofree char *line = g_strconcat(start, rest, NULL);
    return rest ? curl_slist_append(headers, line) : headers;
}

bool fs_http_send(FsHttp *http, const FsHttpRequest *request, FsHttpAnswer *answer, GError **error)
{
    CURL *curl = http->curl;
    curl_easy_reset(curl);
    *answer = (FsHttpAnswer){.body = g_string_new(NULL)};
    if (!identify(http, error))
        return false;
    struct curl_slist *headers = add_header(NULL, "Content-Type: ", request->type);
    headers = add_header(add_header(headers, "X-Scope-OrgID: ", http->access->tenant), "",
                         request->header);
    Transfer transfer = {request, answer->body};
    curl_easy_setopt(curl, CURLOPT_URL, request->url);
    curl_easy_setopt(curl, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(curl, CURLOPT_USERAGENT, "forestall/" FS_VERSION);
    curl_easy_setopt(curl, CURLOPT_ACCEPT_ENCODING, "");
    curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers);
    curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, (long)(1000 * request->timeout));
    curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, receive);
    curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
    curl_easy_setopt(curl, CURLOPT_XFERINFOFUNCTION, should_stop);
    curl_easy_setopt(curl, CURLOPT_XFERINFODATA, request->stop);
    curl_easy_setopt(curl, CURLOPT_NOPROGRESS, 0L);
    if (request->type) {
        curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request->body);
        curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)request->size);
    }
    CURLcode result = curl_easy_perform(curl);
    curl_slist_free_all(headers);
    curl_easy_getinfo(curl, CURLINFO_RESPONSE_CODE, &answer->status);
    curl_easy_getinfo(curl, CURLINFO_TOTAL_TIME, &answer->seconds);
    if (result == CURLE_OK)
        return true;
    g_autofree char *origin = fs_url_origin(request->url);
    return result == CURLE_WRITE_ERROR
               ? fs_fail(error, FS_ERROR_INPUT, "the answer of %s is over %zu MiB", origin,
                         request->most_bytes >> 20)
               : fs_fail(error, FS_ERROR_SYSTEM, "%s: %s", origin, curl_easy_strerror(result));
}

char *fs_url_public(const char *url)
{
    g_autoptr(GUri) uri = g_uri_parse(url, G_URI_FLAGS_PARSE_RELAXED | G_URI_FLAGS_ENCODED, NULL);
    g_autofree char *origin = fs_url_origin(url);
    const char *path = uri ? g_uri_get_path(uri) : "";
    return g_strconcat(origin, path, g_str_has_suffix(path, "/") ? "" : "/", NULL);
}
