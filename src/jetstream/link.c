#include "jetstream/link.h"

#include <inttypes.h>

#include "base/error.h"
#include "base/time.h"

enum { ANSWER_MS = 3000, PAUSE_MS = 100, PING_MS = 5000, USUAL_REPLICAS = 3, DELETES_AT_ONCE = 64 };

static atomic_bool is_impatient;

void fs_nats_lose_patience(void)
{
    is_impatient = true;
}

bool fs_nats_is_impatient(void)
{
    return is_impatient;
}

static natsStatus set_credentials(natsOptions *options, bool is_secure)
{
    const char *file = g_getenv("NATS_CREDS"), *token = g_getenv("NATS_TOKEN"),
               *user = g_getenv("NATS_USER"), *authority = g_getenv("NATS_CA"),
               *certificate = g_getenv("NATS_CERT");
    natsStatus status = NATS_OK;
    if (file)
        status = natsOptions_SetUserCredentialsFromFiles(options, file, NULL);
    else if (token)
        status = natsOptions_SetToken(options, token);
    else if (user)
        status = natsOptions_SetUserInfo(options, user, g_getenv("NATS_PASSWORD"));
    if (status == NATS_OK && (is_secure || authority || certificate))
        status = natsOptions_SetSecure(options, true);
    if (status == NATS_OK && authority)
        status = natsOptions_LoadCATrustedCertificates(options, authority);
    if (status == NATS_OK && certificate)
        status = natsOptions_LoadCertificatesChain(options, certificate, g_getenv("NATS_KEY"));
    return status;
}

/* Whatever fails shows in a request, and the library would print it too. */
static void ignore_error(natsConnection *connection G_GNUC_UNUSED,
                         natsSubscription *subscription G_GNUC_UNUSED,
                         natsStatus status G_GNUC_UNUSED, void *context G_GNUC_UNUSED)
{
}

static natsStatus connect_to_servers(FsNats *link)
{
    natsOptions *options = NULL;
    natsStatus status = natsOptions_Create(&options);
    if (status != NATS_OK)
        return status;
    natsOptions_SetName(options, "forestall");
    natsOptions_SetReconnectWait(options, PAUSE_MS);
    natsOptions_SetMaxReconnect(options, -1);
    natsOptions_SetPingInterval(options, PING_MS);
    natsOptions_SetSendAsap(options, true);
    natsOptions_SetErrorHandler(options, ignore_error, NULL);
    status = natsOptions_SetServers(options, (const char **)link->address.servers,
                                    (int)g_strv_length(link->address.servers));
    status = status == NATS_OK ? set_credentials(options, link->address.is_secure) : status;
    status = status == NATS_OK ? natsConnection_Connect(&link->connection, options) : status;
    natsOptions_Destroy(options);
    return status == NATS_OK ? natsConnection_JetStream(&link->js, link->connection,
                                                        &(jsOptions){.Wait = ANSWER_MS})
                             : status;
}

/* The library's own words begin with the place in its source. */
static const char *cause_of(natsStatus status)
{
    natsStatus last = NATS_OK;
    const char *text = nats_GetLastError(&last), *words = text ? strstr(text, "): ") : NULL;
    return last == status && words ? words + strlen("): ") : natsStatus_GetText(status);
}

FsNats *fs_nats_open(const char *place, GError **error)
{
    g_autoptr(FsNats) link = g_new0(FsNats, 1);
    link->subscriptions = g_async_queue_new_full((GDestroyNotify)natsSubscription_Destroy);
    link->idle_inboxes = g_async_queue_new();
    if (!fs_address_parse(&link->address, place, error))
        return NULL;
    link->place = g_strndup(place, strcspn(place, "?"));
    natsStatus status = connect_to_servers(link);
    if (status == NATS_OK)
        return g_steal_pointer(&link);
    fs_fail(error, FS_ERROR_SYSTEM, "cannot connect to %s: %s; %s", link->place, cause_of(status),
            status == NATS_CONNECTION_AUTH_FAILED
                ? "set NATS_CREDS, NATS_TOKEN, or NATS_USER and NATS_PASSWORD"
            : status == NATS_SSL_ERROR ? "check NATS_CA, NATS_CERT and NATS_KEY"
                                       : "check that its servers run, and the NATS_ variables");
    return NULL;
}

void fs_nats_close(FsNats *link)
{
    if (!link)
        return;
    jsCtx_Destroy(link->js);
    natsConnection_Destroy(link->connection);
    g_async_queue_unref(link->idle_inboxes);
    g_async_queue_unref(link->subscriptions);
    fs_address_clear(&link->address);
    g_free(link->place);
    g_free(link);
}

FsTries fs_tries_begin(const FsNats *link)
{
    return (FsTries){link, g_get_monotonic_time() + link->address.patience * G_USEC_PER_SEC,
                     NATS_OK, 0};
}

static bool may_pass(const FsTries *tries)
{
    return tries->status == NATS_TIMEOUT || tries->status == NATS_NO_RESPONDERS ||
           tries->status == NATS_CONNECTION_DISCONNECTED || tries->status == NATS_IO_ERROR ||
           tries->status == NATS_INSUFFICIENT_BUFFER || tries->code == JSClusterNotAvailErr ||
           tries->code == JSClusterNoPeersErr || tries->code == JSClusterNotLeaderErr;
}

bool fs_tries_go_on(FsTries *tries, natsStatus status)
{
    tries->status = status;
    if (status == NATS_OK || !may_pass(tries) || is_impatient ||
        g_get_monotonic_time() >= tries->until)
        return false;
    tries->code = 0;
    g_usleep(PAUSE_MS * 1000);
    return true;
}

bool fs_tries_end(const FsTries *tries, GError **error)
{
    if (tries->status == NATS_OK)
        return true;
    if (may_pass(tries))
        return fs_fail(error, FS_ERROR_SYSTEM,
                       "%s has no quorum (%s); over half of its servers must run, with JetStream",
                       tries->link->place, cause_of(tries->status));
    return fs_fail(error, FS_ERROR_SYSTEM, "cannot use %s: %s", tries->link->place,
                   cause_of(tries->status));
}

natsSubscription *fs_nats_subscribe(const FsNats *link, const char *subject, GError **error)
{
    natsSubscription *subscription = NULL;
    FsTries tries = {link, 0,
                     natsConnection_SubscribeSync(&subscription, link->connection, subject), 0};
    if (!fs_tries_end(&tries, error))
        return NULL;
    g_async_queue_push(link->subscriptions, subscription);
    return subscription;
}

bool fs_stream_find(const FsNats *link, const char *stream, jsStreamInfo **info, GError **error)
{
    FsTries tries = fs_tries_begin(link);
    *info = NULL;
    while (fs_tries_go_on(&tries, js_GetStreamInfo(info, link->js, stream, NULL, &tries.code))) {
    }
    return tries.code == JSStreamNotFoundErr || fs_tries_end(&tries, error);
}

bool fs_stream_make(const FsNats *link, const char *stream, const char *subjects,
                    const char *description, int64_t seconds, GError **error)
{
    g_autoptr(jsStreamInfo) info = NULL;
    if (!fs_stream_find(link, stream, &info, error) || info)
        return info;
    jsStreamConfig config;
    jsStreamConfig_Init(&config);
    config.Name = stream;
    config.Description = description;
    config.Subjects = &subjects;
    config.SubjectsLen = 1;
    config.Replicas = link->address.replicas ? link->address.replicas : USUAL_REPLICAS;
    config.AllowDirect = true;
    config.MaxAge = seconds * FS_NANOSECONDS;
    FsTries tries = fs_tries_begin(link);
    for (natsStatus status = NATS_TIMEOUT; true;) {
        status = js_AddStream(NULL, link->js, &config, NULL, &tries.code);
        if (tries.code == JSStreamReplicasNotSupportedErr && config.Replicas > 1 &&
            !link->address.replicas) {
            config.Replicas = 1;
            tries.code = 0;
        } else if (!fs_tries_go_on(&tries, status)) {
            return tries.code == JSStreamNameExistErr || fs_tries_end(&tries, error);
        }
    }
}

static bool found_or_none(const FsTries *tries, GError **error)
{
    return tries->code == JSNoMessageFoundErr ||
           (tries->status == NATS_NOT_FOUND && tries->code == 0) || fs_tries_end(tries, error);
}

bool fs_stream_get(const FsNats *link, const char *stream, uint64_t sequence, natsMsg **message,
                   GError **error)
{
    FsTries tries = fs_tries_begin(link);
    *message = NULL;
    while (
        fs_tries_go_on(&tries, js_GetMsg(message, link->js, stream, sequence, NULL, &tries.code))) {
    }
    return found_or_none(&tries, error);
}

bool fs_stream_get_last(const FsNats *link, const char *stream, const char *subject,
                        natsMsg **message, GError **error)
{
    FsTries tries = fs_tries_begin(link);
    *message = NULL;
    while (fs_tries_go_on(&tries,
                          js_GetLastMsg(message, link->js, stream, subject, NULL, &tries.code))) {
    }
    return found_or_none(&tries, error);
}

bool fs_stream_get_next(const FsNats *link, const char *stream, const char *subject, uint64_t after,
                        natsMsg **message, GError **error)
{
    jsDirectGetMsgOptions next = {.Sequence = after + 1, .NextBySubject = subject};
    FsTries tries = fs_tries_begin(link);
    *message = NULL;
    while (fs_tries_go_on(&tries, js_DirectGetMsg(message, link->js, stream, NULL, &next))) {
    }
    return found_or_none(&tries, error);
}

bool fs_stream_delete(const FsNats *link, const char *stream, uint64_t sequence, GError **error)
{
    FsTries tries = fs_tries_begin(link);
    while (fs_tries_go_on(&tries, js_DeleteMsg(link->js, stream, sequence, NULL, &tries.code))) {
    }
    return tries.code == JSStreamMsgDeleteFailed || tries.code == JSSequenceNotFoundErr ||
           found_or_none(&tries, error);
}

/* Only every so many wait for an answer. Any that is lost is deleted the next time. */
bool fs_stream_delete_through(const FsNats *link, const char *stream, uint64_t last, GError **error)
{
    g_autoptr(jsStreamInfo) info = NULL;
    g_autofree char *subject = g_strconcat("$JS.API.STREAM.MSG.DELETE.", stream, NULL);
    bool done = fs_stream_find(link, stream, &info, error);
    for (uint64_t sequence = info && last <= info->State.LastSeq ? MAX(info->State.FirstSeq, 1)
                                                                 : UINT64_MAX;
         done && sequence <= last; sequence++) {
        g_autofree char *request =
            g_strdup_printf("{\"seq\":%" PRIu64 ",\"no_erase\":true}", sequence);
        if (sequence == last || sequence % DELETES_AT_ONCE == 0)
            done = fs_stream_delete(link, stream, sequence, error);
        else
            natsConnection_PublishString(link->connection, subject, request);
    }
    return done;
}

natsMsg *fs_message_new(const char *subject, const char *reply, const void *data, size_t size)
{
    natsMsg *message = NULL;
    if (natsMsg_Create(&message, subject, reply, data, (int)size) != NATS_OK)
        g_error("out of memory");
    return message;
}

void fs_message_set_number(natsMsg *message, const char *header, uint64_t number)
{
    char text[24];
    g_snprintf(text, sizeof text, "%" PRIu64, number);
    if (natsMsgHeader_Set(message, header, text) != NATS_OK)
        g_error("out of memory");
}

uint64_t fs_message_number(natsMsg *message, const char *header)
{
    const char *text = NULL;
    return natsMsgHeader_Get(message, header, &text) == NATS_OK ? g_ascii_strtoull(text, NULL, 10)
                                                                : 0;
}

GBytes *fs_message_bytes(const natsMsg *message)
{
    return g_bytes_new_static(natsMsg_GetData(message), (size_t)natsMsg_GetDataLength(message));
}
