#include "base/error.h"
#include "server/api.h"

/* A request of 2.0 would look empty as one of 1.0, and its samples would be lost unseen. */
static bool check_form(const FsCall *call, GError **error)
{
    g_autofree char *type = g_ascii_strdown(call->type ? call->type : "application/x-protobuf", -1);
    const char *schema = strstr(type, "proto=");
    schema = schema ? schema + strlen("proto=") : "prometheus.writerequest";
    schema += *schema == '"';
    g_autofree char *name = g_strndup(schema, strcspn(schema, "\"; \t"));
    if (!g_str_has_prefix(type, "application/x-protobuf") ||
        !g_str_equal(name, "prometheus.writerequest"))
        return fs_refuse(
            error, 415,
            "this takes remote write 1.0: application/x-protobuf;proto=prometheus.WriteRequest");
    return !call->encoding || g_ascii_strcasecmp(call->encoding, "snappy") == 0 ||
           fs_refuse(error, 415, "this takes the Content-Encoding snappy");
}

/* A sender tries again after a 5xx, and drops the samples after a 4xx. */
bool fs_api_write(FsCall *call, GError **error)
{
    g_autoptr(GError) cause = NULL;
    if (!check_form(call, error))
        return false;
    if (!call->live || fs_library_is_temporary(call->library))
        return fs_refuse(
            error, 503,
            "this server's store is temporary; start it with --db to keep what is sent");
    if (call->is_loading)
        return fs_refuse(error, 503, "this server is still loading");
    return fs_live_receive(call->live, call->body->str, call->body->len, &cause) ||
           fs_refuse(error, g_error_matches(cause, FS_ERROR, FS_ERROR_INPUT) ? 400 : 503, "%s",
                     cause->message);
}
