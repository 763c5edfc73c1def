#include "server/call.h"

#include <poll.h>

#include "base/option.h"

G_DEFINE_QUARK(fs_http_error, fs_http_error)

bool fs_refuse(GError **error, int status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    g_propagate_error(error, g_error_new_valist(FS_HTTP_ERROR, status, format, arguments));
    va_end(arguments);
    return false;
}

const char *fs_call_text(const FsCall *call, const char *name)
{
    for (size_t i = 0; i < call->parameters->len; i++)
        if (g_str_equal(g_array_index(call->parameters, FsParameter, i).name, name))
            return g_array_index(call->parameters, FsParameter, i).value;
    return NULL;
}

bool fs_call_integer(const FsCall *call, const char *name, int64_t least, int64_t most,
                     int64_t *value, GError **error)
{
    return fs_option_count(name, fs_call_text(call, name), least, most, value, error);
}

bool fs_call_choice(const FsCall *call, const char *name, const char *choices, int *choice,
                    GError **error)
{
    return fs_option_choice(name, fs_call_text(call, name), choices, choice, error);
}

bool fs_call_time(const FsCall *call, const char *name, int64_t *seconds, GError **error)
{
    const char *text = fs_call_text(call, name);
    if (!text ||
        g_ascii_string_to_signed(text, 10, FS_ALL_TIME / 2, -FS_ALL_TIME / 2, seconds, NULL))
        return true;
    g_autoptr(GDateTime) time = g_date_time_new_from_iso8601(text, NULL);
    if (!time || llabs(g_date_time_to_unix(time)) > -FS_ALL_TIME / 2)
        return fs_refuse(
            error, 400,
            "%s takes whole seconds since 1970 or a time such as 2026-01-05T08:00:00Z, not \"%s\"",
            name, text);
    *seconds = g_date_time_to_unix(time);
    return true;
}

const FsStoredNode *fs_call_node(const FsCall *call, GError **error)
{
    const char *name = fs_call_text(call, "node");
    const FsStoredNode *node = NULL;
    if (!name)
        fs_refuse(error, 400, "name a node with node=");
    else if (fs_reader_find_node(&call->reader, name, &node, error) && !node)
        fs_refuse(error, 404, "there is no node \"%s\"", name);
    return node;
}

bool fs_call_is_abandoned(const FsCall *call)
{
    struct pollfd client = {call->socket, POLLRDHUP, 0};
    return poll(&client, 1, 0) > 0;
}
