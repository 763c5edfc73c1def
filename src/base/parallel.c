#include "base/parallel.h"

#include <pthread.h>

typedef struct {
    FsJob job;
    void *context;
    pthread_mutex_t lock;
    size_t next, count, failed;
    GError *error;
} Queue;

static void *work(void *data)
{
    Queue *queue = data;
    pthread_mutex_lock(&queue->lock);
    while (queue->next < queue->count && !queue->error) {
        size_t index = queue->next++;
        g_autoptr(GError) error = NULL;
        pthread_mutex_unlock(&queue->lock);
        bool done = queue->job(index, queue->context, &error);
        pthread_mutex_lock(&queue->lock);
        if (!done && index < queue->failed) {
            g_clear_error(&queue->error);
            queue->error = g_steal_pointer(&error);
            queue->failed = index;
        }
    }
    pthread_mutex_unlock(&queue->lock);
    return NULL;
}

bool fs_parallel_for(size_t count, int threads, FsJob job, void *context, GError **error)
{
    Queue queue = {job, context, PTHREAD_MUTEX_INITIALIZER, .count = count, .failed = count};
    size_t wanted = MIN(count, (size_t)threads), helpers = 0;
    g_autofree pthread_t *ids = g_new(pthread_t, wanted + 1);
    while (helpers + 1 < wanted && pthread_create(&ids[helpers], NULL, work, &queue) == 0)
        helpers++;
    work(&queue);
    while (helpers > 0)
        pthread_join(ids[--helpers], NULL);
    if (queue.error)
        g_propagate_error(error, queue.error);
    return queue.failed == count;
}

int fs_processors(void)
{
    cpu_set_t allowed;
    return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                               : (int)g_get_num_processors();
}
