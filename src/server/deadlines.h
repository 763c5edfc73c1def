/* Cuts connections that take too long. libmicrohttpd's own timeout is for silence, and so never
 * ends a client that sends a byte now and then. */
#pragma once

#include <microhttpd.h>

typedef struct FsDeadlines FsDeadlines;

/* A new connection has that long to send its request. */
FsDeadlines *fs_deadlines_new(double request_seconds);
void fs_deadlines_free(FsDeadlines *deadlines);

/* An MHD_NotifyConnectionCallback, whose context is the FsDeadlines. */
void fs_deadlines_notice(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_ConnectionNotificationCode what);

/* So many seconds from now; 0 for never. */
void fs_deadline_set(struct MHD_Connection *connection, double seconds);

/* To be called every second or so. */
void fs_deadlines_enforce(FsDeadlines *deadlines);
