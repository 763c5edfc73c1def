/* Two clusters of nodes with a daily wave. Node n7 has the one fault. */
#pragma once

#include <glib/gstdio.h>

#include "base/random.h"
#include "pipeline/scan.h"

enum { NODES = 24, CLUSTERS = 2, STEP = 1200, FAULTY = 7, ONSET = 300 };

#define START INT64_C(1767571200)

/* Writes the rows from `first` and before `end` to a temporary file, and returns its path. */
static inline char *write_fleet(int64_t first, int64_t end)
{
    g_autoptr(GString) text = g_string_new("timestamp,cluster,node,cpu,memory\n");
    for (int64_t row = first; row < end; row++) {
        FsRandom random = fs_random_new((uint64_t)row);
        for (int node = 0; node < NODES; node++) {
            bool fault = node == FAULTY && row >= ONSET && row < ONSET + 4;
            double cpu = 40 + 5 * sin((double)row * G_PI / 36) + fs_random_normal(&random);
            g_string_append_printf(text, "%" G_GINT64_FORMAT ",c%d,n%d,%.2f,%.2f\n",
                                   START + row * STEP, node % CLUSTERS, node, cpu + 50 * fault,
                                   20 + fs_random_normal(&random));
        }
    }
    char *path = NULL;
    g_assert_true(g_close(g_file_open_tmp("fleet-XXXXXX.csv", &path, NULL), NULL));
    g_assert_true(g_file_set_contents(path, text->str, (gssize)text->len, NULL));
    return path;
}

static inline FsScanOptions fleet_options(GTimeZone *zone, int threads)
{
    return (FsScanOptions){
        .scoring = {&fs_online_detector,
                    {.tuning = &fs_default_tuning},
                    {.until = INT64_MAX},
                    zone},
        .threshold = 0.5F,
        .from = START,
        .threads = threads,
    };
}

static inline FsInput *open_fleet(const char *path, int threads)
{
    FsInput *input =
        fs_input_open((const char *[]){path, NULL}, &(FsInputOptions){.threads = threads}, NULL);
    g_assert_nonnull(input);
    return input;
}
