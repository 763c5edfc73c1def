#include "jetstream/publish.h"

#include "base/error.h"

enum { ANSWER_MS = 4000, UNANSWERED = 64 };

bool fs_nats_publish(const FsNats *link, natsMsg *message, bool *is_stored, GError **error)
{
    FsTries tries = fs_tries_begin(link);
    while (fs_tries_go_on(&tries, js_PublishMsg(NULL, link->js, message, NULL, &tries.code))) {
    }
    *is_stored = tries.status == NATS_OK;
    return tries.code == JSStreamWrongLastSequenceErr || fs_tries_end(&tries, error);
}

/* A message gets its reply subject when it is made. */
static natsStatus send_copy(const FsNats *link, natsMsg *message, const char *reply)
{
    g_autoptr(natsMsg) copy =
        fs_message_new(natsMsg_GetSubject(message), reply, natsMsg_GetData(message),
                       (size_t)natsMsg_GetDataLength(message));
    const char **headers = NULL;
    int count = 0;
    natsMsgHeader_Keys(message, &headers, &count);
    for (int i = 0; i < count; i++)
        fs_message_set_number(copy, headers[i], fs_message_number(message, headers[i]));
    free((void *)headers);
    return natsConnection_PublishMsg(link->connection, copy);
}

/* Answers to earlier messages may still come. */
static bool await_answer(const FsNats *link, natsSubscription *answers, const char *reply,
                         GError **error)
{
    for (;;) {
        g_autoptr(natsMsg) answer = NULL;
        FsTries tries = {link, 0, natsSubscription_NextMsg(&answer, answers, ANSWER_MS), 0};
        if (!fs_tries_end(&tries, error))
            return false;
        if (g_str_equal(natsMsg_GetSubject(answer), reply))
            return !strstr(natsMsg_GetData(answer), "\"error\"") ||
                   fs_fail(error, FS_ERROR_SYSTEM, "%s refuses a message: %s", link->place,
                           natsMsg_GetData(answer));
    }
}

static bool send_all(const FsNats *link, natsMsg *const *messages, size_t count,
                     natsSubscription *answers, GError **error)
{
    static _Atomic uint64_t calls;
    const char *subject = natsSubscription_GetSubject(answers);
    g_autofree char *reply =
        g_strdup_printf("%.*s%" G_GUINT64_FORMAT, (int)strlen(subject) - 1, subject, ++calls);
    for (natsMsg *stale = NULL;
         natsSubscription_NextMsg(&stale, answers, 0) == NATS_NO_RESPONDERS || stale;)
        g_clear_pointer(&stale, natsMsg_Destroy);
    FsTries tries = {link, 0, NATS_OK, 0};
    if (natsConnection_Status(link->connection) != NATS_CONN_STATUS_CONNECTED)
        tries.status = NATS_CONNECTION_DISCONNECTED;
    for (size_t sent = 0, answered = 0; tries.status == NATS_OK && answered < count;) {
        if (sent < MIN(count, answered + UNANSWERED))
            tries.status = send_copy(link, messages[sent++], reply);
        else if (await_answer(link, answers, reply, error))
            answered++;
        else
            return false;
    }
    return fs_tries_end(&tries, error);
}

bool fs_nats_publish_all(const FsNats *link, natsMsg *const *messages, size_t count, GError **error)
{
    natsSubscription *answers = g_async_queue_try_pop(link->idle_inboxes);
    if (!answers) {
        g_autofree char *id = g_uuid_string_random(),
                        *subject = g_strconcat("_INBOX.", id, ".*", NULL);
        if (!(answers = fs_nats_subscribe(link, subject, error)))
            return false;
    }
    bool done = send_all(link, messages, count, answers, error);
    g_async_queue_push(link->idle_inboxes, answers);
    return done;
}
