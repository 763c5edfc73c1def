#include "input/read_ahead.h"

#include <pthread.h>

enum { PARCELS = 16 };

struct FsReadAhead {
    FsParcelFill fill;
    void *context;
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t filled, taken;
    bool finished, cancelled;
    FsParcel parcels[PARCELS];
};

static void empty(FsParcel *parcel)
{
    g_clear_pointer(&parcel->path, g_free);
    g_clear_error(&parcel->error);
    parcel->size = 0;
}

static void *work(void *data)
{
    FsReadAhead *ahead = data;
    pthread_mutex_lock(&ahead->lock);
    while (!ahead->finished && !ahead->cancelled) {
        if (ahead->filled - ahead->taken == PARCELS - 1) { /* the last one taken is still in use */
            pthread_cond_wait(&ahead->changed, &ahead->lock);
            continue;
        }
        FsParcel *parcel = &ahead->parcels[ahead->filled % PARCELS];
        pthread_mutex_unlock(&ahead->lock);
        empty(parcel);
        bool more = ahead->fill(ahead->context, parcel);
        pthread_mutex_lock(&ahead->lock);
        ahead->filled++;
        ahead->finished = !more;
        pthread_cond_signal(&ahead->changed);
    }
    pthread_mutex_unlock(&ahead->lock);
    return NULL;
}

FsReadAhead *fs_read_ahead_new(FsParcelFill fill, void *context)
{
    FsReadAhead *ahead = g_new0(FsReadAhead, 1);
    ahead->fill = fill;
    ahead->context = context;
    pthread_mutex_init(&ahead->lock, NULL);
    pthread_cond_init(&ahead->changed, NULL);
    if (pthread_create(&ahead->thread, NULL, work, ahead) != 0)
        g_clear_pointer(&ahead, g_free);
    return ahead;
}

void fs_read_ahead_free(FsReadAhead *ahead)
{
    if (!ahead)
        return;
    pthread_mutex_lock(&ahead->lock);
    ahead->cancelled = true;
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    pthread_join(ahead->thread, NULL);
    for (int i = 0; i < PARCELS; i++)
        empty(&ahead->parcels[i]);
    g_free(ahead);
}

FsParcel *fs_read_ahead_take(FsReadAhead *ahead)
{
    pthread_mutex_lock(&ahead->lock);
    while (ahead->taken == ahead->filled && !ahead->finished)
        pthread_cond_wait(&ahead->changed, &ahead->lock);
    if (ahead->taken < ahead->filled)
        ahead->taken++;
    FsParcel *parcel = &ahead->parcels[(ahead->taken - 1) % PARCELS];
    pthread_cond_signal(&ahead->changed);
    pthread_mutex_unlock(&ahead->lock);
    return parcel;
}
