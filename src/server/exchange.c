#include "server/exchange.h"

#include "base/error.h"
#include "prometheus/write_request.h"
#include "server/deadlines.h"
#include "server/exposition.h"
#include "server/routes.h"
#include "server/upload.h"

#define API_ROOT "/api/v1/"

enum { MOST_SMALL_BODY = 1024, MOST_FILE_BODY = 1 << 30 };

typedef struct {
    const FsServerOptions *options;
    struct MHD_Connection *connection;
    const FsRoute *route;
    const FsAsset *asset;
    bool wants_metrics;
    FsCall call;
    GString *body, *allowed;
    FsUpload upload;
    uint64_t received;
    GError *error;
} Exchange;

static const char *header(const Exchange *exchange, const char *name)
{
    return MHD_lookup_connection_value(exchange->connection, MHD_HEADER_KIND, name);
}

static enum MHD_Result send_answer(const Exchange *exchange, unsigned status, const char *type,
                                   const void *data, size_t size)
{
    static const char *const always[][2] = {
        {"Content-Security-Policy",
         "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
         "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"},
        {"X-Content-Type-Options", "nosniff"},
        {"Referrer-Policy", "no-referrer"},
        {"Cross-Origin-Resource-Policy", "same-origin"},
        {"Cache-Control", "no-store"},
    };
    struct MHD_Response *response =
        MHD_create_response_from_buffer(size, (void *)data, MHD_RESPMEM_MUST_COPY);
    for (size_t i = 0; i < G_N_ELEMENTS(always); i++)
        MHD_add_response_header(response, always[i][0], always[i][1]);
    MHD_add_response_header(response, "Content-Type", type);
    if (status == 401)
        MHD_add_response_header(response, "WWW-Authenticate", "Bearer");
    if (status == 405)
        MHD_add_response_header(response, "Allow", exchange->allowed->str);
    fs_deadline_set(exchange->connection, exchange->options->limits.answer);
    enum MHD_Result result = MHD_queue_response(exchange->connection, status, response);
    MHD_destroy_response(response);
    return result;
}

static yajl_gen open_json(void)
{
    yajl_gen json = yajl_gen_alloc(NULL);
    yajl_gen_map_open(json);
    return json;
}

static enum MHD_Result send_json(const Exchange *exchange, unsigned status, yajl_gen json)
{
    const unsigned char *text = NULL;
    size_t size = 0;
    yajl_gen_map_close(json);
    yajl_gen_get_buf(json, &text, &size);
    return send_answer(exchange, status, "application/json", text, size);
}

static enum MHD_Result send_error(const Exchange *exchange)
{
    static const unsigned statuses[] = {[FS_ERROR_USAGE] = 400,
                                        [FS_ERROR_INPUT] = 422,
                                        [FS_ERROR_SYSTEM] = 500,
                                        [FS_ERROR_STORE] = 500,
                                        [FS_ERROR_BUSY] = 409};
    const GError *error = exchange->error;
    unsigned status = error->domain == FS_HTTP_ERROR ? (unsigned)error->code
                      : error->domain == FS_ERROR    ? statuses[error->code]
                                                     : 500;
    yajl_gen json = open_json();
    fs_json_text(json, "error", error->message);
    enum MHD_Result result = send_json(exchange, status, json);
    yajl_gen_free(json);
    return result;
}

static enum MHD_Result add_parameter(void *context, enum MHD_ValueKind kind G_GNUC_UNUSED,
                                     const char *name, size_t name_size, const char *value,
                                     size_t value_size)
{
    Exchange *exchange = context;
    if (strlen(name) != name_size || (value && strlen(value) != value_size)) {
        fs_refuse(&exchange->error, 400, "the parameter \"%s\" holds a NUL character", name);
        return MHD_NO;
    }
    if (*name || value)
        g_array_append_val(exchange->call.parameters, ((FsParameter){name, value ? value : ""}));
    return MHD_YES;
}

static bool check_size(const Exchange *exchange, uint64_t size, GError **error)
{
    FsBodyKind kind = exchange->route ? exchange->route->body : FS_NO_BODY;
    if (kind == FS_FILE_BODY)
        return size <= MOST_FILE_BODY ||
               fs_refuse(error, 413,
                         "a file may have 1 GiB at most; give larger ones to forestall import");
    if (kind == FS_SAMPLES_BODY || kind == FS_PARCEL_BODY)
        return size <= FS_MOST_WRITE_BYTES ||
               fs_refuse(error, 413, "the body may have %d MiB at most; send fewer samples at once",
                         FS_MOST_WRITE_BYTES >> 20);
    return size <= MOST_SMALL_BODY ||
           fs_refuse(error, 413, "the body may have %d bytes at most here", MOST_SMALL_BODY);
}

static bool find_asset(Exchange *exchange, const char *method, const char *path, GError **error)
{
    const char *name = g_str_equal(path, "/") ? "/index.html" : path;
    for (const FsAsset *asset = exchange->options->assets; asset->path; asset++)
        exchange->asset = g_str_equal(asset->path, name) ? asset : exchange->asset;
    if (!exchange->asset && !exchange->wants_metrics && !g_str_equal(path, "/healthz"))
        return fs_refuse(error, 404, "there is no such path");
    g_string_assign(exchange->allowed, "GET, HEAD");
    return g_str_equal(method, "GET") ||
           fs_refuse(error, 405, "this path takes GET, not %s", method);
}

/* All that the headers decide, so that a refused body is never read. */
static bool admit(Exchange *exchange, const char *method, const char *path, GError **error)
{
    const FsServerOptions *options = exchange->options;
    FsCredentials given = {header(exchange, "Host"), header(exchange, "Origin"),
                           header(exchange, "Sec-Fetch-Site"), header(exchange, "Authorization")};
    method = g_str_equal(method, "HEAD") ? "GET" : method;
    bool is_api = g_str_has_prefix(path, API_ROOT);
    exchange->wants_metrics = g_str_equal(path, "/metrics");
    if (!fs_guard_check_host(&options->guard, given, error) ||
        ((is_api || exchange->wants_metrics) &&
         !fs_guard_check_caller(&options->guard, given, error)))
        return false;
    MHD_get_connection_values_n(exchange->connection, MHD_GET_ARGUMENT_KIND, add_parameter,
                                exchange);
    if (exchange->error)
        return false;
    if (is_api && !g_str_equal(path, API_ROOT "openapi.yaml")
            ? !(exchange->route = fs_route_find(method, path + strlen(API_ROOT), &exchange->call,
                                                exchange->allowed, error))
            : !find_asset(exchange, method, path, error))
        return false;
    const char *length = header(exchange, "Content-Length");
    if (!check_size(exchange, length ? g_ascii_strtoull(length, NULL, 10) : 0, error))
        return false;
    if (!exchange->route || exchange->route->body != FS_FILE_BODY)
        return true;
    fs_deadline_set(exchange->connection, options->limits.upload);
    return fs_upload_begin(&exchange->upload, options->scratch,
                           fs_call_text(&exchange->call, "name"), error);
}

static bool take_body(Exchange *exchange, const char *data, size_t size, GError **error)
{
    if (!check_size(exchange, exchange->received += size, error))
        return false;
    if (exchange->upload.file)
        return fs_upload_add(&exchange->upload, data, size, error);
    g_string_append_len(exchange->body, data, (gssize)size);
    return true;
}

static enum MHD_Result answer_call(Exchange *exchange)
{
    FsCall *call = &exchange->call;
    GError **error = &exchange->error;
    call->body = exchange->body;
    call->type = header(exchange, "Content-Type");
    call->encoding = header(exchange, "Content-Encoding");
    call->upload = exchange->upload.path;
    call->socket = MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
                       ->connect_fd;
    call->json = open_json();
    /* Before the reader opens, or a snapshot from before the load could pass for the loaded one. */
    call->is_loading = fs_library_is_loading(call->library);
    fs_deadline_set(exchange->connection, 0);
    if (call->live && exchange->route->body == FS_NO_BODY)
        fs_live_watch(call->live);
    bool is_write = exchange->route->body == FS_SAMPLES_BODY;
    bool done = (!exchange->upload.file || fs_upload_end(&exchange->upload, error)) &&
                (is_write || fs_reader_open(&call->reader, call->library, error)) &&
                exchange->route->handler(call, error);
    fs_reader_close(&call->reader);
    fs_upload_clear(&exchange->upload);
    enum MHD_Result result = !done      ? send_error(exchange)
                             : is_write ? send_answer(exchange, 204, "text/plain", "", 0)
                                        : send_json(exchange, 200, call->json);
    yajl_gen_free(call->json);
    return result;
}

static enum MHD_Result answer_metrics(Exchange *exchange)
{
    g_autoptr(GString) text = g_string_new(NULL);
    return fs_exposition_write(exchange->options, text, &exchange->error)
               ? send_answer(exchange, 200, FS_EXPOSITION_TYPE, text->str, text->len)
               : send_error(exchange);
}

static enum MHD_Result answer(Exchange *exchange)
{
    if (exchange->error)
        return send_error(exchange);
    if (exchange->route)
        return answer_call(exchange);
    if (exchange->wants_metrics)
        return answer_metrics(exchange);
    if (exchange->asset)
        return send_answer(exchange, 200, exchange->asset->type, exchange->asset->data,
                           exchange->asset->size);
    const char *state = fs_library_is_loading(exchange->options->library) ? "loading\n" : "ok\n";
    return send_answer(exchange, *state == 'o' ? 200 : 503, "text/plain", state, strlen(state));
}

enum MHD_Result fs_exchange_continue(void *context, struct MHD_Connection *connection,
                                     const char *path, const char *method,
                                     const char *version G_GNUC_UNUSED, const char *data,
                                     size_t *size, void **state)
{
    Exchange *exchange = *state;
    if (!exchange) {
        const FsServerOptions *options = context;
        *state = exchange = g_new(Exchange, 1);
        *exchange =
            (Exchange){.options = options,
                       .connection = connection,
                       .call = {.library = options->library,
                                .agents = options->agents,
                                .live = options->live,
                                .parameters = g_array_new(false, false, sizeof(FsParameter))},
                       .body = g_string_new(NULL),
                       .allowed = g_string_new(NULL)};
        return admit(exchange, method, path, &exchange->error) ? MHD_YES : send_error(exchange);
    }
    if (*size == 0)
        return answer(exchange);
    /* No answer can be sent in mid-body, so the rest of a refused one is passed over. */
    if (!exchange->error && !take_body(exchange, data, *size, &exchange->error)) {
        fs_upload_clear(&exchange->upload);
        fs_deadline_set(connection, exchange->options->limits.request);
    }
    *size = 0;
    return MHD_YES;
}

void fs_exchange_end(void *context, struct MHD_Connection *connection, void **state,
                     enum MHD_RequestTerminationCode why G_GNUC_UNUSED)
{
    Exchange *exchange = g_steal_pointer(state);
    fs_deadline_set(connection, ((const FsServerOptions *)context)->limits.request);
    if (!exchange)
        return;
    fs_upload_clear(&exchange->upload);
    g_array_unref(exchange->call.parameters);
    g_string_free(exchange->body, true);
    g_string_free(exchange->allowed, true);
    g_clear_error(&exchange->error);
    g_free(exchange);
}
