#include "base/progress.h"

#include <pthread.h>
#include <stdbool.h>
#include <stdio.h>
#include <unistd.h>

enum { FIRST_DELAY_US = 500000, TERMINAL_DELAY_US = 100000, LOG_DELAY_US = 10000000 };

struct FsProgress {
    pthread_mutex_t lock;
    const char *stage;
    uint64_t done, total;
    int64_t due;
    bool terminal, drawn;
};

FsProgress *fs_progress_new(void)
{
    FsProgress *progress = g_new0(FsProgress, 1);
    pthread_mutex_init(&progress->lock, NULL);
    progress->terminal = isatty(STDERR_FILENO);
    progress->due = g_get_monotonic_time() + (progress->terminal ? FIRST_DELAY_US : LOG_DELAY_US);
    return progress;
}

void fs_progress_free(FsProgress *progress)
{
    if (!progress)
        return;
    if (progress->drawn && progress->terminal)
        fputs("\r\033[K", stderr);
    pthread_mutex_destroy(&progress->lock);
    g_free(progress);
}

void fs_progress_begin(FsProgress *progress, const char *stage, uint64_t total)
{
    if (!progress)
        return;
    pthread_mutex_lock(&progress->lock);
    progress->stage = stage;
    progress->done = 0;
    progress->total = total;
    pthread_mutex_unlock(&progress->lock);
}

static void draw(const FsProgress *progress)
{
    g_autofree char *amount =
        progress->total
            ? g_strdup_printf("%d%%",
                              (int)(MIN(progress->done, progress->total) * 100 / progress->total))
            : g_format_size(progress->done);
    fprintf(stderr, progress->terminal ? "\r%s: %s\033[K" : "%s: %s\n", progress->stage, amount);
}

void fs_progress_add(FsProgress *progress, uint64_t done)
{
    if (!progress)
        return;
    int64_t now = g_get_monotonic_time();
    pthread_mutex_lock(&progress->lock);
    progress->done += done;
    if (now >= progress->due) {
        draw(progress);
        progress->drawn = true;
        progress->due = now + (progress->terminal ? TERMINAL_DELAY_US : LOG_DELAY_US);
    }
    pthread_mutex_unlock(&progress->lock);
}
