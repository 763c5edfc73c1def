#include "base/relay.h"

#include <errno.h>
#include <pthread.h>

enum { LEAST_WRITE = 1 << 16, MOST_HELD = 32 << 20 };

struct FsRelay {
    FILE *file;
    int failure; /* only the job whose turn it is touches these two */
    pthread_mutex_t lock;
    pthread_cond_t passed;
    size_t turn;
};

FsRelay *fs_relay_new(FILE *file)
{
    FsRelay *relay = g_new(FsRelay, 1);
    *relay = (FsRelay){file, 0, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER, 0};
    return relay;
}

void fs_relay_free(FsRelay *relay)
{
    g_free(relay);
}

static void write_in_turn(FsRelay *relay, size_t job, GString *text, bool wait)
{
    pthread_mutex_lock(&relay->lock);
    while (wait && relay->turn != job)
        pthread_cond_wait(&relay->passed, &relay->lock);
    bool has_turn = relay->turn == job;
    pthread_mutex_unlock(&relay->lock);
    if (!has_turn)
        return;
    if (!relay->failure && fwrite(text->str, 1, text->len, relay->file) != text->len)
        relay->failure = errno;
    g_string_truncate(text, 0);
}

void fs_relay_offer(FsRelay *relay, size_t job, GString *text)
{
    if (text->len >= LEAST_WRITE)
        write_in_turn(relay, job, text, text->len >= MOST_HELD);
}

int fs_relay_finish(FsRelay *relay, size_t job, GString *text)
{
    write_in_turn(relay, job, text, true);
    int failure = relay->failure;
    pthread_mutex_lock(&relay->lock);
    relay->turn++;
    pthread_cond_broadcast(&relay->passed);
    pthread_mutex_unlock(&relay->lock);
    return failure;
}
