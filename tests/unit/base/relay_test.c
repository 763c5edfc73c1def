#include <errno.h>
#include <stdlib.h>

#include "base/parallel.h"
#include "base/relay.h"

enum { JOBS = 60, PIECE = 30000 };

typedef struct {
    FsRelay *relay;
    int failures[JOBS];
} Race;

static size_t pieces_of(size_t job)
{
    return job * 5 % 7;
}

static void append_piece(GString *text, size_t job, size_t piece)
{
    g_string_append_printf(text, "%*zu.%zu\n", PIECE, job, piece);
}

static bool run_job(size_t job, void *context, GError **error G_GNUC_UNUSED)
{
    Race *race = context;
    g_autoptr(GString) text = g_string_new(NULL);
    for (size_t piece = 0; piece < pieces_of(job); piece++) {
        append_piece(text, job, piece);
        fs_relay_offer(race->relay, job, text);
    }
    race->failures[job] = fs_relay_finish(race->relay, job, text);
    return true;
}

/* Closes the file, and returns what the last job was told. */
static int race_into(FILE *file, int threads)
{
    g_assert_nonnull(file);
    g_autoptr(FsRelay) relay = fs_relay_new(file);
    Race race = {.relay = relay};
    g_assert_true(fs_parallel_for(JOBS, threads, run_job, &race, NULL));
    fclose(file);
    return race.failures[JOBS - 1];
}

static void test_texts_come_in_order(void)
{
    g_autoptr(GString) expected = g_string_new(NULL);
    for (size_t job = 0; job < JOBS; job++)
        for (size_t piece = 0; piece < pieces_of(job); piece++)
            append_piece(expected, job, piece);
    for (int threads = 1; threads <= 9; threads += 4) {
        char *written = NULL;
        size_t length = 0;
        g_assert_cmpint(race_into(open_memstream(&written, &length), threads), ==, 0);
        g_assert_cmpmem(written, length, expected->str, expected->len);
        free(written);
    }
}

static void test_failure_reaches_later_jobs(void)
{
    g_assert_cmpint(race_into(fopen("/dev/full", "we"), 4), ==, ENOSPC);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/relay/order", test_texts_come_in_order);
    g_test_add_func("/relay/failure", test_failure_reaches_later_jobs);
    return g_test_run();
}
