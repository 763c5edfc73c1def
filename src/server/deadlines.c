#include "server/deadlines.h"

#include <glib.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/socket.h>

typedef struct {
    int socket;
    _Atomic int64_t due;
} Deadline;

struct FsDeadlines {
    double request_seconds;
    pthread_mutex_t lock;
    GPtrArray *all;
};

FsDeadlines *fs_deadlines_new(double request_seconds)
{
    FsDeadlines *deadlines = g_new(FsDeadlines, 1);
    *deadlines = (FsDeadlines){request_seconds, PTHREAD_MUTEX_INITIALIZER,
                               g_ptr_array_new_with_free_func(g_free)};
    return deadlines;
}

void fs_deadlines_free(FsDeadlines *deadlines)
{
    g_ptr_array_unref(deadlines->all);
    g_free(deadlines);
}

static int64_t due_in(double seconds)
{
    return seconds > 0 ? g_get_monotonic_time() + (int64_t)(seconds * G_USEC_PER_SEC) : INT64_MAX;
}

/* The notice of a close comes before the socket's number is free for another. */
void fs_deadlines_notice(void *context, struct MHD_Connection *connection, void **state,
                         enum MHD_ConnectionNotificationCode what)
{
    FsDeadlines *deadlines = context;
    pthread_mutex_lock(&deadlines->lock);
    if (what == MHD_CONNECTION_NOTIFY_STARTED) {
        Deadline *deadline = *state = g_new(Deadline, 1);
        deadline->socket =
            MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
        deadline->due = due_in(deadlines->request_seconds);
        g_ptr_array_add(deadlines->all, deadline);
    } else {
        g_ptr_array_remove_fast(deadlines->all, g_steal_pointer(state));
    }
    pthread_mutex_unlock(&deadlines->lock);
}

void fs_deadline_set(struct MHD_Connection *connection, double seconds)
{
    Deadline *deadline =
        MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
    if (deadline)
        deadline->due = due_in(seconds);
}

void fs_deadlines_enforce(FsDeadlines *deadlines)
{
    pthread_mutex_lock(&deadlines->lock);
    for (size_t i = 0; i < deadlines->all->len; i++) {
        Deadline *deadline = deadlines->all->pdata[i];
        if (deadline->due < g_get_monotonic_time())
            shutdown(deadline->socket, SHUT_RDWR);
    }
    pthread_mutex_unlock(&deadlines->lock);
}
