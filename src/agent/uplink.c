#include "agent/uplink.h"

#include <math.h>
#include <pthread.h>
#include <yajl/yajl_tree.h>

#include "base/error.h"
#include "journal/mirror.h"
#include "prometheus/write_request.h"

/* An entry's end may be dated some intervals back, so those are sent again. */
enum {
    TIMEOUT = 10,
    LAST_TIMEOUT = 2,
    LONGEST_WAIT = 30,
    MOST_WAITING_BYTES = 64 << 20,
    OVERLAP_INTERVALS = 150,
    NAP_US = 100000
};

struct FsUplink {
    const FsAgentConfig *config;
    void (*tell)(const char *line);
    GByteArray *step;
    pthread_t thread;
    bool is_running;
    atomic_bool is_stopping;

    FsHttp *http;
    int64_t reached; /* in the server's copy of the journal; INT64_MAX until it has said */

    pthread_mutex_t lock; /* over the rest */
    GQueue waiting;       /* of GBytes */
    size_t bytes, dropped;
};

static bool post(FsHttp *http, const FsServerConfig *server, const char *path, GBytes *body,
                 FsHttpRequest request, FsHttpAnswer *answer, GError **error)
{
    g_autofree char *url = g_strconcat(server->url, g_str_has_suffix(server->url, "/") ? "" : "/",
                                       "api/v1/", path, NULL);
    request.url = url;
    request.body = g_bytes_get_data(body, &request.size);
    request.most_bytes = 1 << 16;
    if (!fs_http_send(http, &request, answer, error))
        return false;
    if (answer->status / 100 == 2)
        return true;
    g_autofree char *origin = fs_url_origin(url);
    yajl_val tree = yajl_tree_parse(answer->body->str, NULL, 0);
    const char *words =
        YAJL_GET_STRING(yajl_tree_get(tree, (const char *[]){"error", NULL}, yajl_t_string));
    fs_fail(error, FS_ERROR_SYSTEM, "%s answered %ld%s%.300s", origin, answer->status,
            words ? ": " : "", words ? words : "");
    yajl_tree_free(tree);
    return false;
}

static bool post_samples(FsHttp *http, const FsServerConfig *server, GBytes *body,
                         FsHttpRequest request, FsHttpAnswer *answer, GError **error)
{
    request.type = "application/x-protobuf";
    request.header = "Content-Encoding: snappy";
    return post(http, server, "write", body, request, answer, error);
}

bool fs_uplink_check(const FsServerConfig *server, GError **error)
{
    g_autoptr(FsHttp) http = fs_http_new(&server->access);
    g_autoptr(GByteArray) nothing = g_byte_array_new();
    g_autoptr(GBytes) body = fs_write_request_pack(nothing);
    g_auto(FsHttpAnswer) answer = {0};
    return post_samples(http, server, body, (FsHttpRequest){.timeout = TIMEOUT}, &answer, error);
}

static bool send_samples(FsUplink *uplink, FsHttpRequest limits, GError **error)
{
    for (bool done = true;;) {
        pthread_mutex_lock(&uplink->lock);
        GBytes *body = g_queue_pop_head(&uplink->waiting);
        pthread_mutex_unlock(&uplink->lock);
        if (!body)
            return true;
        g_auto(FsHttpAnswer) answer = {0};
        done = post_samples(uplink->http, &uplink->config->server, body, limits, &answer, error);
        pthread_mutex_lock(&uplink->lock);
        /* The server has kept what it could of a request that it finds fault with. */
        if (done || answer.status == 400) {
            uplink->bytes -= g_bytes_get_size(body);
            g_bytes_unref(body);
        } else {
            g_queue_push_head(&uplink->waiting, body);
        }
        pthread_mutex_unlock(&uplink->lock);
        if (!done)
            return false;
    }
}

static bool send_journal(FsUplink *uplink, FsHttpRequest request, GError **error)
{
    const FsAgentConfig *config = uplink->config;
    g_autoptr(FsJournal) journal = fs_journal_open(config->state, FS_JOURNAL_READ, error);
    int64_t overlap = llround(1000 * OVERLAP_INTERVALS * config->policy.interval);
    request.type = "application/octet-stream";
    for (bool is_all = false; journal && !is_all;) {
        int64_t from = uplink->reached == INT64_MAX ? INT64_MAX : uplink->reached - overlap;
        g_autoptr(GBytes) parcel =
            fs_mirror_pack(journal, config->server.name, from, &is_all, error);
        g_auto(FsHttpAnswer) answer = {0};
        if (!parcel ||
            !post(uplink->http, &config->server, "journal", parcel, request, &answer, error))
            return false;
        yajl_val tree = yajl_tree_parse(answer.body->str, NULL, 0);
        yajl_val reached = yajl_tree_get(tree, (const char *[]){"reached", NULL}, yajl_t_number);
        bool is_told = YAJL_IS_INTEGER(reached) && YAJL_GET_INTEGER(reached) >= 0 &&
                       YAJL_GET_INTEGER(reached) < INT64_MAX;
        uplink->reached = is_told ? YAJL_GET_INTEGER(reached) : INT64_MAX;
        yajl_tree_free(tree);
        if (!is_told)
            return fs_fail(error, FS_ERROR_SYSTEM, "the answer is not that of a Forestall server");
        is_all &= from <= uplink->reached;
    }
    return journal;
}

static void tell_of(FsUplink *uplink, const GError *error)
{
    pthread_mutex_lock(&uplink->lock);
    size_t dropped = error ? 0 : uplink->dropped;
    uplink->dropped -= dropped;
    pthread_mutex_unlock(&uplink->lock);
    g_autofree char *line =
        error ? g_strconcat("samples and journal wait for the server: ", error->message, NULL)
        : dropped
            ? g_strdup_printf("the server answers again; the samples of %zu intervals were dropped",
                              dropped)
            : g_strdup("the server answers again");
    uplink->tell(line);
}

static void *work(void *data)
{
    FsUplink *uplink = data;
    FsHttpRequest limits = {.timeout = TIMEOUT, .stop = &uplink->is_stopping};
    int failures = 0;
    for (int64_t due = 0; !uplink->is_stopping; g_usleep(NAP_US)) {
        if (g_get_monotonic_time() < due)
            continue;
        g_autoptr(GError) error = NULL;
        bool done = send_journal(uplink, limits, &error) && send_samples(uplink, limits, &error);
        if (done == (failures > 0) && !uplink->is_stopping)
            tell_of(uplink, error);
        failures = done ? 0 : MIN(failures + 1, 16);
        double wait =
            done ? uplink->config->policy.interval : MIN(ldexp(0.25, failures), LONGEST_WAIT);
        due = g_get_monotonic_time() + (int64_t)(wait * G_USEC_PER_SEC);
    }
    limits = (FsHttpRequest){.timeout = LAST_TIMEOUT};
    if (failures == 0 && send_journal(uplink, limits, NULL))
        send_samples(uplink, limits, NULL);
    return NULL;
}

FsUplink *fs_uplink_new(const FsAgentConfig *config, void (*tell)(const char *line))
{
    if (!config->server.url)
        return NULL;
    FsUplink *uplink = g_new(FsUplink, 1);
    *uplink = (FsUplink){config,
                         tell,
                         g_byte_array_new(),
                         .http = fs_http_new(&config->server.access),
                         .reached = INT64_MAX,
                         .lock = PTHREAD_MUTEX_INITIALIZER};
    return uplink;
}

void fs_uplink_free(FsUplink *uplink)
{
    if (!uplink)
        return;
    uplink->is_stopping = true;
    if (uplink->is_running)
        pthread_join(uplink->thread, NULL);
    g_queue_clear_full(&uplink->waiting, (GDestroyNotify)g_bytes_unref);
    g_byte_array_unref(uplink->step);
    fs_http_free(uplink->http);
    g_free(uplink);
}

void fs_uplink_add(FsUplink *uplink, const char *node, const char *metric, int64_t milliseconds,
                   double value)
{
    FsLabel labels[] = {
        {"__name__", metric}, {"instance", node}, {"job", uplink->config->server.name}};
    if (!isnan(value))
        fs_write_request_add(uplink->step, labels, G_N_ELEMENTS(labels), milliseconds, value);
}

void fs_uplink_end_step(FsUplink *uplink)
{
    g_autoptr(GBytes) packed = fs_write_request_pack(uplink->step);
    g_byte_array_set_size(uplink->step, 0);
    pthread_mutex_lock(&uplink->lock);
    g_queue_push_tail(&uplink->waiting,
                      g_bytes_new(g_bytes_get_data(packed, NULL), g_bytes_get_size(packed)));
    uplink->bytes += g_bytes_get_size(packed);
    for (; uplink->bytes > MOST_WAITING_BYTES && uplink->waiting.length > 1; uplink->dropped++) {
        g_autoptr(GBytes) oldest = g_queue_pop_head(&uplink->waiting);
        uplink->bytes -= g_bytes_get_size(oldest);
    }
    pthread_mutex_unlock(&uplink->lock);
    /* Only by now has the journal an owner. */
    if (!uplink->is_running && pthread_create(&uplink->thread, NULL, work, uplink) == 0)
        uplink->is_running = true;
}
