/* A connection to NATS JetStream. While a leader is being elected every request fails, so each is
 * tried again for as long as the address says. Thread-safe. */
#pragma once

#include <nats/nats.h>
#include <stdatomic.h>

#include "jetstream/address.h"

G_DEFINE_AUTOPTR_CLEANUP_FUNC(natsMsg, natsMsg_Destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(jsStreamInfo, jsStreamInfo_Destroy)

typedef struct {
    FsAddress address;
    char *place;
    natsConnection *connection;
    jsCtx *js;
    GAsyncQueue *subscriptions;
    GAsyncQueue *idle_inboxes; /* among those, for answers; each to a subject that ends in * */
} FsNats;

/* Credentials come from the environment. */
FsNats *fs_nats_open(const char *place, GError **error);
void fs_nats_close(FsNats *link);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FsNats, fs_nats_close)

/* From now on, no link of this process tries a request again. For a process that is ending. */
void fs_nats_lose_patience(void);
bool fs_nats_is_impatient(void);

/* It lasts as long as the link: libnats 3.4 may use one that is destroyed while a message arrives.
 */
natsSubscription *fs_nats_subscribe(const FsNats *link, const char *subject, GError **error);

/* The tries of one request. */
typedef struct {
    const FsNats *link;
    int64_t until; /* in monotonic time */
    natsStatus status;
    jsErrCode code;
} FsTries;

FsTries fs_tries_begin(const FsNats *link);

/* Takes a try's outcome, with `code` set already. If that may pass, waits a moment and returns
 * true.
 */
bool fs_tries_go_on(FsTries *tries, natsStatus status);

/* Whether the last try did what was asked. Otherwise sets the error. */
bool fs_tries_end(const FsTries *tries, GError **error);

/* Sets `info` to NULL if there is no such stream. */
bool fs_stream_find(const FsNats *link, const char *stream, jsStreamInfo **info, GError **error);

/* It keeps all on disk for so many seconds, or with 0 for ever. If another process has made it
 * first, that one stands. */
bool fs_stream_make(const FsNats *link, const char *stream, const char *subjects,
                    const char *description, int64_t seconds, GError **error);

/* These set `message` to NULL if there is none. The first two ask the leader. The third may ask a
 * replica, and so miss what is very new. */
bool fs_stream_get(const FsNats *link, const char *stream, uint64_t sequence, natsMsg **message,
                   GError **error);
bool fs_stream_get_last(const FsNats *link, const char *stream, const char *subject,
                        natsMsg **message, GError **error);
bool fs_stream_get_next(const FsNats *link, const char *stream, const char *subject, uint64_t after,
                        natsMsg **message, GError **error);

/* It may be gone already. */
bool fs_stream_delete(const FsNats *link, const char *stream, uint64_t sequence, GError **error);
/* All up to that one. This is no purge, since a server of NATS 2.9 that restarts does a purge
 * again, of all that the stream held at the time. */
bool fs_stream_delete_through(const FsNats *link, const char *stream, uint64_t sequence,
                              GError **error);

natsMsg *fs_message_new(const char *subject, const char *reply, const void *data, size_t size);
void fs_message_set_number(natsMsg *message, const char *header, uint64_t number);

/* 0 if it has no such header. */
uint64_t fs_message_number(natsMsg *message, const char *header);

/* It points into the message. */
GBytes *fs_message_bytes(const natsMsg *message);
