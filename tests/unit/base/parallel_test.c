#include "base/parallel.h"

#include <pthread.h>

#include "base/error.h"
#include "base/random.h"

enum { MOST_JOBS = 64, MOST_THREADS = 6, ROUNDS = 200 };

typedef struct {
    uint64_t failing; /* a bit for each job */
    int runs[MOST_JOBS];
} Jobs;

static bool count_run(size_t index, void *context, GError **error)
{
    Jobs *jobs = context;
    jobs->runs[index]++;
    g_thread_yield();
    return !(jobs->failing >> index & 1) || fs_fail(error, FS_ERROR_INPUT, "job %zu", index);
}

static int draw_threads(FsRandom *random)
{
    return 1 + (int)fs_random_below(random, MOST_THREADS);
}

static void test_each_job_runs_once(void)
{
    FsRandom random = fs_random_new(1);
    for (size_t count = 0; count <= MOST_JOBS; count++) {
        Jobs jobs = {0};
        g_assert_true(fs_parallel_for(count, draw_threads(&random), count_run, &jobs, NULL));
        for (size_t index = 0; index < MOST_JOBS; index++)
            g_assert_cmpint(jobs.runs[index], ==, index < count);
    }
}

static void test_lowest_failure_wins(void)
{
    FsRandom random = fs_random_new(2);
    for (int round = 0; round < ROUNDS; round++) {
        int lowest = (int)fs_random_below(&random, MOST_JOBS), threads = draw_threads(&random);
        Jobs jobs = {.failing = UINT64_MAX << lowest};
        g_autoptr(GError) error = NULL;
        g_assert_false(fs_parallel_for(MOST_JOBS, threads, count_run, &jobs, &error));
        g_autofree char *expected = g_strdup_printf("job %d", lowest);
        g_assert_cmpstr(error->message, ==, expected);
        for (int index = 0; index <= lowest; index++)
            g_assert_cmpint(jobs.runs[index], ==, 1);
        /* Each thread stops at its own first failure, if not before. */
        for (int index = lowest + threads; index < MOST_JOBS; index++)
            g_assert_cmpint(jobs.runs[index], ==, 0);
    }
}

static bool meet_the_others(size_t index G_GNUC_UNUSED, void *barrier, GError **error G_GNUC_UNUSED)
{
    pthread_barrier_wait(barrier);
    return true;
}

static void test_jobs_overlap(void)
{
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, MOST_THREADS);
    g_assert_true(fs_parallel_for(MOST_THREADS, MOST_THREADS, meet_the_others, &barrier, NULL));
    pthread_barrier_destroy(&barrier);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/parallel/each-job-runs-once", test_each_job_runs_once);
    g_test_add_func("/parallel/lowest-failure-wins", test_lowest_failure_wins);
    g_test_add_func("/parallel/jobs-overlap", test_jobs_overlap);
    return g_test_run();
}
