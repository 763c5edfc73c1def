#include "server/api.h"

bool fs_api_journal(FsCall *call, GError **error)
{
    g_autoptr(GBytes) parcel = g_bytes_new_static(call->body->str, call->body->len);
    int64_t reached = 0;
    if (!call->agents)
        return fs_refuse(error, 503, "this server keeps no journals");
    if (!fs_agents_receive(call->agents, parcel, &reached, error))
        return false;
    fs_json_integer(call->json, "reached", reached);
    return true;
}
